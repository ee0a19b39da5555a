"""Arithmetic on values that carry their claims. Whatever is built from it passes bounds and bases on by itself."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__, f"{__name__}."):  # the families add their compositions to the unit
    import_module(_module.name)

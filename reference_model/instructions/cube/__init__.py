"""The cube unit's instructions. A broken rule is fatal here, as it leaves a call with no reach or layout."""

from collections.abc import Callable

from reference_model.instructions.cube import (
    copies,
    fixpipe,
    fractals,
    images,
    mmad,
    setters,
    tiled,
    to_ub,
    unzip,
    windows,
)
from reference_model.machine.site import Site


def _load_data(site: Site) -> None:
    (fractals.load_2d if site.call.overload == "2d" else windows.load_3d)(site)


EXECUTORS: dict[str, Callable[[Site], None]] = {"LoadData": _load_data}
for _family in (copies, fixpipe, fractals, images, mmad, setters, tiled, to_ub, unzip):
    EXECUTORS.update(_family.EXECUTORS)

"""Cases for the cube unit. Each is a whole kernel from GM to GM."""

from collections.abc import Callable

from conformance.strategies.choices import Chooser
from conformance.strategies.cube import compute, images, loads, output, windows
from conformance.strategies.cube.stage import CubeStage
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant

_BUILDERS: dict[str, Callable[[CubeStage], None]] = {}
for _family in (compute, images, loads, output, windows):
    _BUILDERS.update(_family.BUILDERS)


def draw_template(choose: Chooser, variant: Variant) -> Template:
    stage = CubeStage(choose, variant)
    _BUILDERS[variant.api.name](stage)
    return stage.finish()

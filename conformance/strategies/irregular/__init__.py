"""Cases for the APIs whose operands do not all follow the lanes. A short function sketches each call."""

from conformance.strategies.choices import Chooser
from conformance.strategies.irregular import computing, moving
from conformance.strategies.irregular.sketch import Sketch
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant

_SKETCHES = computing.SKETCHES | moving.SKETCHES


def draw_sketch(choose: Chooser, variant: Variant) -> Sketch:
    _SKETCHES[variant.api.name](sketch := Sketch(choose, variant))
    return sketch


def draw_template(choose: Chooser, variant: Variant) -> Template:
    return draw_sketch(choose, variant).assemble()

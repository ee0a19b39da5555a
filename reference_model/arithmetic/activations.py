"""The activations that work element by element, as the vendor's sequences of basic calls. `v` is the vector unit."""

from collections.abc import Callable

from reference_model.arithmetic.sequences import Composition, means, widened
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values


def _one_plus_exp(v: Unit, x: Values, factor: Values | float) -> Values:
    return v.Add(v.Exp(v.Mul(x, factor)), 1)


@means("Sigmoid")
def _sigmoid(v: Unit, x: Values) -> Values:
    return v.Div(1, _one_plus_exp(v, x, -1))


@means("Silu")
def _silu(v: Unit, x: Values) -> Values:
    return v.Div(x, _one_plus_exp(v, x, -1))


@means("Swish")
def _swish(v: Unit, x: Values, beta: Values) -> Values:
    return v.Div(x, _one_plus_exp(v, x, v.Mul(beta, -1)))


@means("SwiGLU")
@widened
def _swiglu(v: Unit, x: Values, gate: Values, beta: Values) -> Values:
    return v.Mul(x, _swish(v, gate, beta))


@means("GeGLU")
@widened
def _geglu(v: Unit, x: Values, gate: Values) -> Values:
    cubic = v.Mul(v.Add(v.Mul(gate, gate), 22.363860002236), gate)
    return v.Mul(x, v.Div(gate, _one_plus_exp(v, cubic, -0.0713548162726)))


@means("ReGlu")
@widened
def _reglu(v: Unit, x: Values, gate: Values) -> Values:
    return v.Mul(x, v.Max(gate, 0))


def _with_switches(steps: Callable[[Unit, Values, Composition], Values]) -> Composition:
    """The steps of a Gelu get the way to divide."""

    def switched(v: Unit, x: Values, *, highPrecision: bool = False, highPerformance: bool = False) -> Values:
        def run(v: Unit, x: Values) -> Values:
            return steps(v, x, (lambda a, b: v.Mul(a, v.Reciprocal(b))) if highPerformance else v.Div)

        return (widened(run) if highPrecision else run)(v, x)

    return switched


@means("Gelu")
@_with_switches
def _gelu(v: Unit, x: Values, divide: Composition) -> Values:
    """x times the sigmoid of a cubic, with no Exp of a positive number."""
    cubic = v.Mul(v.Add(x, v.Mul(v.Mul(x, v.Mul(x, x)), 0.044715)), 1.5957691216057308)
    return v.Mul(divide(x, _one_plus_exp(v, v.Abs(cubic), -1)), v.Exp(v.Min(cubic, 0)))


@means("FasterGelu")
@_with_switches
def _faster_gelu(v: Unit, x: Values, divide: Composition) -> Values:
    return divide(x, _one_plus_exp(v, x, -1.702))


@means("FasterGeluV2")
@_with_switches
def _faster_gelu_v2(v: Unit, x: Values, divide: Composition) -> Values:
    gap = v.Add(v.Min(v.Abs(v.Mul(x, 0.7071)), 1.769), -1.769)
    sign = divide(nudged := v.Add(x, 1e-12), v.Abs(nudged))
    return v.Mul(x, v.Add(v.Mul(v.Add(v.Mul(v.Mul(gap, gap), -0.1444), 0.5), sign), 0.5))

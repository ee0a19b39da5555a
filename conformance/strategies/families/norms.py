"""The norms. Each has the tiling that the host makes for its shape and its space."""

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT
from conformance.strategies.rows import along, begin, hold, on_host, rows_and_length, sometimes_over, tile
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar
from specs.host import HostNames

_MOST_SPACE = 1 << 15


def _begin(draft: Draft, *flags: str) -> None:
    choose = draft.choose
    begin(draft, *flags)
    if "isReuseSource" in draft.names and draft.variant.slot() == FLOAT:
        draft.set(isReuseSource=choose.one_in(3) != draft.aims_at(*draft.api.axis_of))  # the simplest takes least space
    if "epsilon" in draft.names:
        epsilon = choose.pick((1e-5, 1e-3, 0.5))
        draft.set(epsilon=to_scalar(epsilon, draft.variant.slot(draft.api.parameters["epsilon"].type)))
    centre, reach = choose.pick(((0, 4), (0, 100), (20, 2), (0, 0.01)))
    hold(draft, "src", centre - reach, centre + reach, cancels=True)
    for name in ("gamma", "beta", "gx", "dy", "normalised", "mean", "inMean", "variance", "inSquares", "counts"):
        if name in draft.operands and draft.api.operands[name].access == "read":
            hold(draft, name, *{"variance": (0.25, 9), "inSquares": (0, 9), "counts": (1, 9)}.get(name, (-2, 2)))


def _shape(draft: Draft, most_blocks: int = 120) -> tuple[int, int, int]:
    """The rows, their padded length, and their own."""
    choose = draft.choose
    if "isBasicBlock" in draft.names:
        draft.set(isBasicBlock=choose.one_in(6) and not draft.aims_at(*draft.api.axis_of))
    if draft.values.get("isBasicBlock") and not draft.aims_at(*draft.api.axis_of):
        return 8 * (1 + choose.one_in(8)), (columns := 64 * (1 + choose.one_in(4))), columns
    return rows_and_length(draft, padded="summed_padding" not in draft.api.derived, most_blocks=most_blocks)


def _tile(draft: Draft, host: HostNames) -> None:
    least, most = host["least_space"], host["most_space"]
    tile(draft, host, round_up(draft.choose.between(least, max(least, min(most, _MOST_SPACE))), BLOCK_BYTES))


def _begin_in_place(draft: Draft) -> None:
    """Of a call that may either reuse its source or write over it. With many rows, the second saves more room."""
    _begin(draft)
    if draft.is_tightest and along(draft, "rows"):
        draft.set(isReuseSource=False)


def _over_hidden(draft: Draft) -> None:
    _begin_in_place(draft)
    rows, columns, length = _shape(draft)
    batches = draft.choose.pick([it for it in (1, 2, 3) if rows % it == 0])
    shape = (batches, rows // batches, columns)
    host = on_host(draft, srcShape=(*shape, length), originSrcShape=(*shape[:2], length))
    _tile(draft, host)
    if "alpha" in draft.names:
        draft.set(alpha=to_scalar(draft.choose.pick((1.0, 0.3, 2.5)), draft.variant.slot()))
    if not draft.values.get("isReuseSource"):
        sometimes_over(draft, "dst", "gx" if "gx" in draft.names else "src")


def _gradient(draft: Draft) -> None:
    """Its tiler takes whole blocks of rows, which the vendor's own sizes may not hold."""
    _begin_in_place(draft)
    rows, columns, _ = _shape(draft, most_blocks=6)
    host = on_host(draft, srcShape=(1, rows, columns, columns))
    pass_rows = draft.variant.slot().elements_in(BLOCK_BYTES) * draft.choose.between(1, 2)
    tile(draft, host, max(4 * host["buffers"] * pass_rows * columns, host["least_space"]))
    if not draft.values.get("isReuseSource"):
        sometimes_over(draft, "dst", "dy")
        sometimes_over(draft, "normalised", "src")


def _batch_norm(draft: Draft) -> None:
    _begin(draft)
    rows, columns, _ = _shape(draft)
    _tile(draft, on_host(draft, srcShape=(rows, 2, columns // 2)))
    sometimes_over(draft, "dst", "src")


def _group_norm(draft: Draft) -> None:
    """In one pass: over several, the vendor's work space may overlap itself."""
    _begin(draft)
    choose = draft.choose
    groups, height, width = choose.between(1, 3), choose.between(1, 3), choose.between(*choose.pick(((2, 8), (9, 30))))
    images, channels = choose.between(1, 2), along(draft, "channels", choose.between(1, 2))
    if draft.aims_at(*draft.api.axis_of):
        images, groups, height = 1, along(draft, "groups", min(groups, 2)), 1
        width = along(draft, "columns", min(width, 8))
    host = on_host(draft, srcShape=(images, groups * channels, height, width), groupNum=groups)
    hold(draft, "src", -3, 5, row=(host["hw"], host["hwAlignSize"]))
    tile(draft, host, host["most_space"])


def _with_rstd(draft: Draft) -> None:
    _begin(draft, "isNoGamma", "isNoBeta")
    rows, columns, length = _shape(draft)
    draft.set(aLength=rows, rLength=length, rLengthWithPadding=columns)
    if "constantA" in draft.names and rows > 1 and (along(draft, "rows") or draft.choose.one_in(4)):
        draft.set(constantA=rows)
    for it in (draft.operands["gamma"], draft.operands["beta"], draft.operands["src"]):
        it.least = it.dtype.size_of(columns * (rows if it is draft.operands["src"] else 1))
    if draft.api.tilings:
        _tile(draft, on_host(draft))


def _welford_step(draft: Draft) -> None:
    _begin(draft, "isInplace")
    _, columns, length = _shape(draft)
    share = to_scalar(1 / draft.choose.between(1, 9), FLOAT)
    length = along(draft, "columns", draft.choose.between(1, length))
    draft.set(rnLength=1, abLength=columns, abComputeLength=length, nRec=share)
    for name, it in draft.operands.items():
        it.least = it.dtype.size_of(columns) * (name != "sharedTmpBuffer")


def _welford_totals(draft: Draft) -> None:
    _begin(draft)
    (_, lanes, _), choose = _shape(draft), draft.choose
    steps = draft.pick("rnLength", choose.between(2, 9))
    # Only a call without a tail reads rnLength.
    tail = draft.pick("tailCountLength", choose.below(lanes) * (choose.one_in(2) and not draft.aims_at("rnLength")))
    lanes = draft.pick("abLength", round_up(tail + 1, 8) if tail >= lanes else lanes)
    draft.set(rnLength=steps, abLength=lanes, headCount=steps, headCountLength=lanes - tail)
    draft.set(tailCount=(steps - 1) * bool(tail), tailCountLength=tail)
    draft.set(abRec=to_scalar(1 / lanes, FLOAT), rRec=to_scalar(1 / (steps * lanes - tail), FLOAT))


SKETCHES = {
    **dict.fromkeys(("RmsNorm", "LayerNorm", "DeepNorm", "LayerNormGradBeta"), _over_hidden),
    **dict.fromkeys(("LayerNormRstd", "Normalize"), _with_rstd),
    "LayerNormGrad": _gradient,
    "BatchNorm": _batch_norm,
    "GroupNorm": _group_norm,
    "WelfordUpdate": _welford_step,
    "WelfordFinalize": _welford_totals,
}

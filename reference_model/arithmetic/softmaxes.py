"""What the softmaxes compute: the vendor's sequences of basic calls. `v` is the vector unit."""

import numpy as np

from reference_model.arithmetic.rows import Results, means_in_float, open_from, repeated, row_maxima, row_sums
from reference_model.arithmetic.sequences import beyond
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values

_BLOCK_LANES = 8
_LOG10_E = 0.4342944819
_LOG_REACH = 2.0**31
_PARTS = 8  # of a row of SoftmaxFlashV3


def _along(blocks: Values, x: Values) -> Values:
    """Each block of a row of x meets the same block of float."""
    return blocks if blocks.data.shape[1] == 1 else repeated(blocks[:, :_BLOCK_LANES], x.data.shape[1])


def _exponentials(v: Unit, x: Values, maxima: Values) -> Values:
    return v.Exp(v.Sub(x, _along(maxima, x)))


def _first_tile(v: Unit, x: Values, reduced: int, real_rows: int) -> tuple[Values, Values, Values]:
    """The exponentials, their sums, and the maxima."""
    x = open_from(v, x, real_rows, axis=0)
    maxima = row_maxima(v, x[:, :reduced])
    powers = _exponentials(v, x, maxima)
    return powers, row_sums(v, powers[:, :reduced]), maxima


@means_in_float("SoftMax")
def _softmax(v: Unit, x: Values, *, reduced: int, real_rows: int) -> Results:
    powers, sums, maxima = _first_tile(v, x, reduced, real_rows)
    return {"dst": v.Div(powers, sums), "sums": sums, "maxima": maxima}


@means_in_float("SimpleSoftMax")
def _simple(v: Unit, sums: Values, maxima: Values, x: Values, *, real_rows: int) -> Results:
    return {"dst": v.Div(_exponentials(v, open_from(v, x, real_rows, axis=0), maxima), _along(sums, x))}


@means_in_float("LogSoftMax")
def _logarithm(v: Unit, x: Values, *, reduced: int, real_rows: int) -> Results:
    made = _softmax(v, v.noted(x, "past-stated-range", beyond(x, _LOG_REACH)), reduced=reduced, real_rows=real_rows)
    return made | {"dst": v.Mul(v.Ln(made["dst"]), _LOG10_E)}


@means_in_float("SoftmaxFlash")
def _flash(v: Unit, x: Values, *earlier: Values, reduced: int, real_rows: int, blocks: bool) -> Results:
    if not earlier:
        return _softmax(v, x, reduced=reduced, real_rows=real_rows)
    (powers, own_sums, own_maxima), (old_sums, old_maxima) = _first_tile(v, x, reduced, real_rows), earlier
    maxima = v.Max(old_maxima, own_maxima)
    scale, kept = v.Exp(v.Sub(own_maxima, maxima)), v.Mul(v.Exp(v.Sub(old_maxima, maxima)), old_sums)
    sums = v.Add(kept, added := v.Mul(scale, own_sums))
    shares, weights = (v.Div(powers, own_sums), added) if blocks else (powers, scale)
    dst = v.Mul(shares, _along(v.Div(weights, sums), x))
    return {"dst": dst, "sums": sums, "maxima": maxima, "expMax": v.Div(kept, sums)}


@means_in_float("SoftmaxFlashV2")
def _flash_v2(v: Unit, x: Values, *earlier: Values, reduced: int, real_rows: int) -> Results:
    if not earlier:
        return dict(zip(("dst", "sums", "maxima"), _first_tile(v, x, reduced, real_rows), strict=True))
    x, (old_sums, old_maxima) = open_from(v, x, real_rows, axis=0), earlier
    maxima = v.Max(old_maxima, own_maxima := row_maxima(v, x[:, :reduced]))
    powers, scale = _exponentials(v, x, maxima), v.Exp(v.Sub(old_maxima, maxima))
    sums = v.Add(v.Mul(scale, old_sums), row_sums(v, powers[:, :reduced]))
    return {"dst": powers, "tileMax": own_maxima, "sums": sums, "maxima": maxima, "expMax": scale}


def _part_means(v: Unit, x: Values) -> Values:
    """Part j sums the j-th repeat of the row, and the j-th block of each repeat after the eighth."""
    columns = np.arange(x.data.shape[1])
    parts = np.where(columns < 64 * _PARTS, columns // 64, columns // _BLOCK_LANES % _PARTS)
    terms = x[:, np.argsort(parts, kind="stable").reshape(_PARTS, -1)]
    return v.Mul(row_sums(v, terms, depth=columns.size // 64 - 2)[..., 0], _PARTS / columns.size)


@means_in_float("SoftmaxFlashV3")
def _flash_v3(v: Unit, x: Values, *others: Values, loopCnt: int, overwrites_early: bool) -> Results:
    *earlier, alpha = others
    gain, parts = v.Div(alpha, v.Sub(1, alpha)), _part_means(v, x)
    mean = own_mean = v.Mul(row_sums(v, parts), 1 / _PARTS)
    x = v.Sub(x, v.Mul(v.Sub(own_mean, parts), gain).arranged(lambda it: it.repeat(x.data.shape[1] // _PARTS, axis=1)))
    maxima = row_maxima(v, x)
    if not earlier:
        powers = _exponentials(v, x, maxima)
        return {"dst": powers, "mean": mean, "sums": row_sums(v, powers), "maxima": maxima}
    old_mean, old_sums, old_maxima = earlier
    mean = v.Mul(v.Add(v.Mul(old_mean, loopCnt - 1), own_mean), 1 / loopCnt)
    shift, old_shift = (v.Mul(v.Sub(it, mean), gain) for it in (own_mean, old_mean))
    maxima = v.Max(v.Add(maxima, shift), v.Add(old_maxima, old_shift))
    maxima = v.noted(maxima, "not-described") if overwrites_early else maxima
    powers, scale = _exponentials(v, x, v.Sub(maxima, shift)), v.Exp(v.Add(old_shift, v.Sub(old_maxima, maxima)))
    sums = v.Add(v.Mul(scale, old_sums), row_sums(v, powers))
    return {"dst": powers, "mean": mean, "sums": sums, "maxima": maxima, "expMax": scale}


@means_in_float("SoftmaxGrad", "SoftmaxGradFront")
def _gradient(v: Unit, grad: Values, x: Values, *, reduced: int, real_rows: int, isFront: bool) -> Results:
    sums = row_sums(v, v.Mul(open_from(v, x, real_rows, axis=0), grad)[:, :reduced])
    return {"dst": sums if isFront else v.Mul(v.Sub(grad, sums), x)}

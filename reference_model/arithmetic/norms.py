"""What the norms compute: the vendor's sequences of basic calls. `v` is the vector unit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reference_model.arithmetic.rows import Results, column_sums, means_in_float, open_from, repeated, row_sums
from reference_model.arithmetic.sequences import beyond
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values, joined

_GROUP_REACH = 100.0  # of gamma and beta


def _inverse_root(v: Unit, x: Values) -> Values:
    return v.Div(1, v.Sqrt(x))


def _inverse_root_by_logarithm(v: Unit, x: Values) -> Values:
    return v.Exp(v.Mul(v.Ln(x), -0.5))


def _moments(v: Unit, x: Values, share: Values, summed: Callable[[Values], Values]) -> tuple[Values, Values, Values]:
    """The mean, the distances from it, and the variance. Each term is scaled before it is added."""
    mean = summed(v.Mul(x, share))
    centred = v.Sub(x, mean)
    return mean, centred, summed(v.Mul(v.Mul(centred, centred), share))


@means_in_float("RmsNorm")
def _rms_norm(v: Unit, x: Values, gamma: Values, epsilon: Values, share: Values, *, reduced: int) -> Results:
    squares = row_sums(v, v.Mul(x, x)[:, :reduced])
    return {"dst": v.Mul(v.Mul(x, _inverse_root_by_logarithm(v, v.Add(v.Mul(squares, share), epsilon))), gamma)}


@means_in_float("LayerNorm")
def _layer_norm(
    v: Unit, x: Values, gamma: Values, beta: Values, epsilon: Values, share: Values, *, columns: int
) -> Results:
    mean, centred, variance = _moments(v, x, share, lambda it: row_sums(v, it[:, :columns]))
    dst = v.Add(v.Mul(v.Mul(centred, _inverse_root(v, v.Add(variance, epsilon))), gamma), beta)
    return {"dst": dst, "mean": mean[:, 0], "variance": variance[:, 0]}


@means_in_float("DeepNorm")
def _deep_norm(
    v: Unit, x: Values, gx: Values, beta: Values, gamma: Values, alpha: Values, *scalars: Values, originalHLength: int
) -> Results:
    return _layer_norm(v, v.Add(gx, v.Mul(x, alpha)), gamma, beta, *scalars, columns=originalHLength)


@means_in_float("BatchNorm")
def _batch_norm(v: Unit, x: Values, gamma: Values, beta: Values, epsilon: Values, share: Values) -> Results:
    mean, centred, variance = _moments(v, x, share, partial(column_sums, v))
    normalised = v.Mul(centred, _inverse_root_by_logarithm(v, v.Add(variance, epsilon)))
    return {"dst": v.Add(beta[:, None], v.Mul(gamma[:, None], normalised)), "mean": mean, "variance": variance}


@means_in_float("GroupNorm")
def _group_norm(
    v: Unit, padded: Values, gamma: Values, beta: Values, epsilon: Values, share: Values, *, hw: int
) -> Results:
    groups, channels, length = padded.data.shape
    depth = -(-channels * length // 64) + 6
    x = v.following(padded[..., :hw], v.along_rows(padded.reshape(groups, -1)).reshape(-1, 1, 1))
    has_dirty_padding = np.asarray(beyond(padded[..., hw:], 0).any(axis=(1, 2)))
    x = v.noted(x.reshape(groups, -1), "not-described", has_dirty_padding[:, None])
    mean = v.Mul(row_sums(v, x, depth), share)
    centred = v.Sub(x, mean)
    variance = v.Mul(row_sums(v, v.Mul(centred, centred), depth), share)
    normalised = v.Mul(centred, _inverse_root(v, v.Add(variance, epsilon))).reshape(-1, len(gamma.data), hw)
    gamma, beta = (v.noted(it, "past-stated-range", beyond(it, _GROUP_REACH))[:, None] for it in (gamma, beta))
    dst = open_from(v, repeated(v.Add(v.Mul(normalised, gamma), beta), length), hw, axis=2)
    return {"dst": dst.reshape(groups, -1), "mean": mean[:, 0], "variance": variance[:, 0]}


@means_in_float("Normalize")
def _normalize(
    v: Unit, mean: Values, variance: Values, x: Values, *others: Values, isNoGamma: bool, columns: int, typeSize: int
) -> Results:
    *weights, epsilon = others
    rstd = _inverse_root(v, v.Add(variance, epsilon))
    dst = v.Mul(v.Sub(v.Add(x, 0) if typeSize == 4 else x, mean[:, None]), rstd[:, None])
    for step, weight in zip([v.Add] if isNoGamma else [v.Mul, v.Add], weights, strict=False):
        dst = step(dst, weight)
    dst = v.Add(dst, 0) if typeSize == 4 else dst  # float is copied by adding 0
    return {"dst": open_from(v, repeated(dst, columns), x.data.shape[1], axis=1), "rstd": rstd}


@means_in_float("LayerNormRstd")
def _layer_norm_rstd(v: Unit, padded: Values, *others: Values, isNoGamma: bool, rLength: int, typeSize: int) -> Results:
    *weights, epsilon, _, _, share = others
    x, padding = padded[:, :rLength], padded[:, rLength:]
    mean, _, variance = _moments(v, x, share, lambda it: row_sums(v, joined(np.hstack, [it, padding])))
    made = _normalize(
        v,
        mean[:, 0],
        variance[:, 0],
        x,
        *weights,
        epsilon,
        isNoGamma=isNoGamma,
        columns=padded.data.shape[1],
        typeSize=typeSize,
    )
    return made | {"mean": mean[:, 0]}


@means_in_float("LayerNormGrad")
def _gradient(
    v: Unit, dy: Values, x: Values, variance: Values, mean: Values, gamma: Values, epsilon: Values,
    *, lastDimValueBack: int, lastDimValueBackMulTwo: int,
) -> Results:  # fmt: skip
    words = np.array([[lastDimValueBack], [lastDimValueBackMulTwo]], np.uint32)
    share, two_shares = (Values(x.dtype, it) for it in words.view(np.float32))
    weighted, centred, spread = v.Mul(dy, gamma), v.Sub(x, mean[:, None]), v.Add(variance[:, None], epsilon)
    rstd, rstd_cubed = _inverse_root(v, spread), _inverse_root(v, v.Mul(v.Mul(spread, spread), spread))
    direct = v.Mul(weighted, rstd)
    by_variance = row_sums(v, v.Mul(v.Mul(weighted, v.Mul(centred, rstd_cubed)), -0.5))
    by_mean = v.Add(row_sums(v, v.Mul(direct, -1)), v.Mul(by_variance, v.Mul(row_sums(v, v.Mul(centred, -2)), share)))
    indirect = v.Add(v.Mul(v.Mul(by_variance, two_shares), centred), v.Mul(by_mean, share))
    return {"dst": v.Add(indirect, direct), "normalised": v.Mul(centred, rstd)}


@means_in_float("LayerNormGradBeta")
def _weight_gradients(v: Unit, normalised: Values, dy: Values) -> Results:
    # The first row is copied by adding 0, which changes a sum of -0 alone.
    return {"dGamma": v.Add(column_sums(v, v.Mul(dy, normalised)), 0), "dBeta": v.Add(column_sums(v, dy), 0)}


@means_in_float("WelfordUpdate")
def _welford_step(v: Unit, old_mean: Values, old_squares: Values, x: Values, share: Values) -> Results:
    count = len(x.data)
    distance = v.Sub(x, old_mean[:count])
    mean = v.Add(v.Mul(distance, share), old_mean[:count])
    squares = v.Add(v.Mul(distance, v.Sub(x, mean)), old_squares[:count])
    return {
        "mean": joined(np.concatenate, [mean, old_mean[count:]]),
        "squares": joined(np.concatenate, [squares, old_squares[count:]]),
    }


@means_in_float("WelfordFinalize")
def _welford_totals(
    v: Unit, means: Values, squares: Values, *others: Values,
    rnLength: int, headCount: int, headCountLength: int, tailCount: int, tailCountLength: int,
) -> Results:  # fmt: skip
    *counts, lane_share, share = others

    def counted(x: Values) -> Values:
        if counts or not tailCountLength:
            return v.Mul(x, counts[0] if counts else rnLength)
        return of_head(v.Mul(x, tailCount))

    def of_head(x: Values) -> Values:
        return joined(np.concatenate, [v.Mul(x, headCount / tailCount)[:headCountLength], x[headCountLength:]])

    if counts:
        mean = row_sums(v, v.Mul(counted(means), share))
    else:
        mean = row_sums(
            v, of_head(v.Mul(v.Mul(means, tailCount), share)) if tailCountLength else v.Mul(means, lane_share)
        )
    distance = v.Sub(means, mean)
    variance = row_sums(v, v.Mul(v.Add(counted(v.Mul(distance, distance)), squares), share))
    zeros = constant(np.zeros(7), means.dtype)
    return {
        name: joined(np.concatenate, [v.Add(it, 0), zeros]) for name, it in {"mean": mean, "variance": variance}.items()
    }

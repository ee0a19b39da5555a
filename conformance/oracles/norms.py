"""The norms, by the formulas on their pages. Of a tiling they take the shape alone."""

from dataclasses import replace

import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import UNKNOWN, Array
from conformance.oracles.rough import Rough, cells, load, rough, store


def _moments(x: Rough, axis: int = -1) -> tuple[Rough, Rough]:
    mean = x.mean(axis)
    return mean, ((x - mean) * (x - mean)).mean(axis)


def _normalised(call: Step, x: Rough, mean: Rough, variance: Rough) -> Rough:
    return (x - mean) * (variance + rough(call.epsilon)).power(-0.5)


def _store_moments(call: Step, mean: Rough, variance: Rough) -> None:
    for view, result in ((call.mean, mean), (call.variance, variance)):
        store(view, np.arange(result.value.size).reshape(result.value.shape), result)


def _hidden(call: Step) -> Array:
    return cells(call.bLength * call.sLength, call.hLength)


def _rms_norm(core: Core, call: Step) -> None:
    x = load(call.src, at := _hidden(call))
    squares = (x * x)[:, : call.originalHLength].mean()
    store(call.dst, at, x * (squares + rough(call.epsilon)).power(-0.5) * load(call.gamma, at[0]))


def _layer_norm(core: Core, call: Step) -> None:
    x = load(call.src, at := _hidden(call))
    x = x * rough(call.alpha) + load(call.gx, at) if "gx" in call else x
    mean, variance = _moments(x[:, : call.originalHLength])
    store(call.dst, at, _normalised(call, x, mean, variance) * load(call.gamma, at[0]) + load(call.beta, at[0]))
    _store_moments(call, mean, variance)


def _batch_norm(core: Core, call: Step) -> None:
    x, by_row = load(call.src, at := cells(call.originalBLength, call.meanVarSize)), cells(call.originalBLength, 1)
    mean, variance = _moments(x, axis=0)
    store(call.dst, at, _normalised(call, x, mean, variance) * load(call.gamma, by_row) + load(call.beta, by_row))
    _store_moments(call, mean, variance)


def _group_norm(core: Core, call: Step) -> None:
    padded = cells(call.n * call.c, call.hwAlignSize)
    at = padded[:, : call.hw].reshape(call.n * call.g, -1)
    mean, variance = _moments(x := load(call.src, at))
    gamma, beta = (load(it, at // call.hwAlignSize % call.c).within(100) for it in (call.gamma, call.beta))
    store(call.dst, padded, rough(0), undefined=True)
    store(call.dst, at, _normalised(call, x, mean, variance) * gamma + beta)
    _store_moments(call, mean, variance)


def _with_rstd(core: Core, call: Step) -> None:
    padded, by_row = cells(call.aLength, call.rLengthWithPadding), cells(call.aLength, 1)
    x = load(call.src, at := padded[:, : call.rLength])
    if "variance" in call:
        mean, variance = load(call.mean, by_row), load(call.variance, by_row)
    else:
        mean, variance = _moments(x)
        store(call.mean, by_row, mean)
        # The source changes the padding in place, and call.src is a copy that was kept aside.
        replace(call.src, memory=call.dst.memory).put(padded[:, call.rLength :], UNKNOWN)
    y = _normalised(call, x, mean, variance)
    y = y if call.isNoGamma else y * load(call.gamma, at[0])
    store(call.dst, padded, rough(0), undefined=True)
    store(call.dst, at, y if call.isNoBeta else y + load(call.beta, at[0]))
    store(call.rstd, by_row, (variance + rough(call.epsilon)).power(-0.5))


def _gradient(core: Core, call: Step) -> None:
    at, by_row = _hidden(call), cells(call.bLength * call.sLength, 1)
    weighted, centred = load(call.dy, at) * load(call.gamma, at[0]), load(call.src, at) - load(call.mean, by_row)
    spread = load(call.variance, by_row) + rough(call.epsilon)
    rstd = spread.power(-0.5)
    by_variance = (weighted * -0.5 * centred * spread.power(-1.5)).sum()
    by_mean = (weighted * -1 * rstd).sum() + by_variance * (centred * -2).mean()
    store(call.dst, at, weighted * rstd + by_variance * (2 / call.hLength) * centred + by_mean / call.hLength)
    store(call.normalised, at, centred * rstd)


def _weight_gradients(core: Core, call: Step) -> None:
    at = _hidden(call)[:, : call.originalHLength]
    dy, normalised = load(call.dy, at), load(call.normalised, at)
    store(call.dGamma, at[:1], (dy * normalised).sum(axis=0))
    store(call.dBeta, at[:1], dy.sum(axis=0))


def _welford_step(core: Core, call: Step) -> None:
    at, rest = np.arange(call.abComputeLength), np.arange(call.abComputeLength, call.abLength * call.isInplace)
    x, old = load(call.src, at), load(call.inMean, at)
    store(call.mean, at, mean := old + (x - old) * rough(call.nRec))
    store(call.squares, at, load(call.inSquares, at) + (x - old) * (x - mean))
    call.mean.copy(rest, call.inMean, rest)
    call.squares.copy(rest, call.inSquares, rest)


def _welford_totals(core: Core, call: Step) -> None:
    at, share = np.arange(call.abLength), rough(call.rRec)
    if "counts" in call:
        counts = load(call.counts, at)
    else:
        counts = rough(np.where(at < call.headCountLength, call.headCount, call.tailCount))
    means = load(call.inMean, at)
    is_even = "counts" not in call and not call.tailCountLength
    mean = means.sum() * rough(call.abRec) if is_even else (means * counts).sum() * share
    variance = (load(call.inSquares, at) + (means - mean) * (means - mean) * counts).sum() * share
    for view, result in ((call.mean, mean), (call.variance, variance)):
        view.put(np.arange(8), 0)
        store(view, at[:1], result)


STEPS: Steps = {
    "RmsNorm": _rms_norm,
    "LayerNorm": _layer_norm,
    "DeepNorm": _layer_norm,
    "BatchNorm": _batch_norm,
    "GroupNorm": _group_norm,
    "LayerNormRstd": _with_rstd,
    "Normalize": _with_rstd,
    "LayerNormGrad": _gradient,
    "LayerNormGradBeta": _weight_gradients,
    "WelfordUpdate": _welford_step,
    "WelfordFinalize": _welford_totals,
}

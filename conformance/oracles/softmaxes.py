"""The softmaxes, by the formulas on their pages."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import Array, doubt
from conformance.oracles.rough import Rough, cells, load, rough, store

Results = dict[str, Rough]
Formula = Callable[[Step, Callable[[str], Rough], int], Results]  # of the call, a reader of its tensors, and oriSrcK


def _softmax(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    x = read("src")
    powers = (x - (maxima := x[:, :length].max())).exp()
    sums = powers[:, :length].sum()
    return {"dst": powers / sums, "sums": sums, "maxima": maxima}


def _simple(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    return {"dst": (read("src") - read("maxima")).exp() / read("sums")}


def _logarithm(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    made = _softmax(call, lambda name: read(name).within(2**31), length)
    return made | {"dst": made["dst"].log() / math.log(10)}


def _flash_v2(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    x = read("src")
    own = x[:, :length].max()
    maxima = own.max(read("inMax")) if call.isUpdate else own
    powers = (x - maxima).exp()
    made = {"dst": powers, "sums": powers[:, :length].sum(), "maxima": maxima}
    if call.isUpdate:
        scale = (read("inMax") - maxima).exp()
        made |= {"sums": scale * read("inSum") + made["sums"], "expMax": scale, "tileMax": own}
    return made


def _flash(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    made = _flash_v2(call, read, length)
    shares = {"expMax": made["expMax"] * read("inSum") / made["sums"]} if call.isUpdate else {}
    return made | shares | {"dst": made["dst"] / made["sums"]}


def _flash_v3(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    x, alpha = read("src"), rough(call.alpha)
    gain = alpha / (rough(1) - alpha)
    later = np.arange(512, length).reshape(-1, 8, 8).swapaxes(0, 1).reshape(8, -1)
    local = x[:, np.hstack([cells(8, 64), later])].mean()[..., 0]
    mean = own = x.mean()
    x = x - ((own - local) * gain)[:, np.arange(length) * 8 // length]
    if not call.isUpdate:
        powers = (x - x.max()).exp()
        return {"dst": powers, "mean": mean, "sums": powers.sum(), "maxima": x.max()}
    mean = (own + read("inMean") * (call.loopCnt - 1)) / call.loopCnt
    shift, old_shift = (own - mean) * gain, (read("inMean") - mean) * gain
    maxima = (shift + x.max()).max(old_shift + read("inMax"))
    powers, scale = (x - (maxima - shift)).exp(), (read("inMax") - maxima + old_shift).exp()
    return {
        "dst": powers,
        "mean": mean,
        "sums": scale * read("inSum") + powers.sum(),
        "maxima": maxima,
        "expMax": scale,
    }


def _gradient(call: Step, read: Callable[[str], Rough], length: int) -> Results:
    sums = (read("grad") * read("src"))[:, :length].sum()
    return {"dst": sums if _is_front(call) else (read("grad") - sums) * read("src")}


def _is_front(call: Step) -> bool:
    return bool(call.get("isFront", call.api.facts.get("isFront")))


def _along_rows(formula: Formula, core: Core, call: Step) -> None:
    rows, columns = (call.srcM, call.srcK) if call.srcM else (math.prod(call.src.shape[:-1]), call.src.shape[-1])
    is_flat = call.get("mode") == "SOFTMAX_OUTPUT_WITHOUT_BRC" and formula is _flash_v2  # the others have no such mode

    def index(name: str) -> Array:
        is_whole = name in ("src", "grad") or (name == "dst" and not _is_front(call))
        return cells(rows, columns if is_whole else 1 if is_flat else call[name].c0)

    def read(name: str) -> Rough:
        return load(call[name], index(name) if name in ("src", "grad") else index(name)[:, :1])

    for name, result in formula(call, read, call.oriSrcK or columns).items():
        if name in call:
            store(call[name], index(name), result, undefined=np.arange(rows)[:, None] >= (call.oriSrcM or rows))


def _adjust(core: Core, call: Step) -> None:
    maxima = call.maxima.get(np.arange(call.srcM) * (1 if call.stepSizeMode else call.maxima.c0))
    for row, bits in zip(cells(call.srcM, call.srcK), maxima, strict=True):
        if doubt(bits) or bits == call.fromBits % (1 << call.maxima.dtype.bits):
            call.dst.put(row, doubt(bits) or call.to.element)


_FORMULAS: dict[str, Formula] = {
    "SoftMax": _softmax,
    "SimpleSoftMax": _simple,
    "LogSoftMax": _logarithm,
    "SoftmaxFlash": _flash,
    "SoftmaxFlashV2": _flash_v2,
    "SoftmaxFlashV3": _flash_v3,
    "SoftmaxGrad": _gradient,
    "SoftmaxGradFront": _gradient,
}
STEPS: Steps = {**{api: partial(_along_rows, it) for api, it in _FORMULAS.items()}, "AdjustSoftMaxRes": _adjust}

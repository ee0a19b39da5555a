"""A page's formula in float64, with a running bound on how far any careful float evaluation of it may be."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.oracles.core import Typed
from conformance.oracles.elements import UNDEFINED, UNKNOWN, Array, Open, decode
from conformance.oracles.memory import View

_STEP = 2.0**-22  # two units in the last place of float, which also covers a regrouped product
_TINY = 2.0**-147
_LARGEST = 2.0**40  # so that no cube overflows float


@dataclass(frozen=True)
class Rough:
    """NaN stands for a number of which nothing can be told."""

    value: Array
    error: Array

    def __getitem__(self, index: Any) -> "Rough":
        return Rough(self.value[index], self.error[index])

    def __add__(self, given: "Rough | float") -> "Rough":
        other = rough(given)
        return _step(self.value + other.value, self.error + other.error, abs(self.value) + abs(other.value))

    def __sub__(self, given: "Rough | float") -> "Rough":
        other = rough(given)
        return self + Rough(-other.value, other.error)

    def __mul__(self, given: "Rough | float") -> "Rough":
        other = rough(given)
        return _step(
            self.value * other.value, self.error * (abs(other.value) + other.error) + abs(self.value) * other.error
        )

    def __truediv__(self, given: "Rough | float") -> "Rough":
        other = rough(given)
        quotient = self.value / other.value
        return _step(quotient, (self.error + abs(quotient) * other.error) / _least(other))

    def exp(self) -> "Rough":
        return _step(np.exp(self.value), np.exp(self.value + self.error) - np.exp(self.value))

    def log(self) -> "Rough":
        return _step(np.log(self.value), self.error / _least(self))

    def power(self, exponent: float) -> "Rough":
        return (self.log() * exponent).exp()

    def max(self, other: "Rough | None" = None) -> "Rough":
        """Along each row, or else of the two."""
        if other is None:
            return Rough(self.value.max(-1, keepdims=True), self.error.max(-1, keepdims=True))
        return Rough(np.maximum(self.value, other.value), np.maximum(self.error, other.error))

    def sum(self, axis: int = -1) -> "Rough":
        """A row is added by repeats of 64, and a column one by one."""
        value, error, size = (it.sum(axis, keepdims=True) for it in (self.value, self.error, abs(self.value)))
        return _step(value, error, size * (2 + self.value.shape[axis] / (256 if axis else 4)))

    def mean(self, axis: int = -1) -> "Rough":
        return (self / int(self.value.shape[axis])).sum(axis)

    def within(self, limit: float) -> "Rough":
        return Rough(np.where(abs(self.value) <= limit, self.value, np.nan), self.error)


def _least(divisor: Rough) -> Array:
    return np.where(abs(divisor.value) > 2 * divisor.error, abs(divisor.value) - divisor.error, np.nan)


def _step(value: Array, inherited: Array, size: Array | None = None) -> Rough:
    return Rough(value, inherited + _STEP * (abs(value) if size is None else size) + _TINY).within(_LARGEST)


def rough(given: Rough | Typed | float | Array) -> Rough:
    if isinstance(given, Rough):
        return given
    value = np.asarray(float(decode(*given)) if isinstance(given, Typed) else given, np.float64)
    return Rough(value, np.zeros_like(value)).within(_LARGEST)


def cells(rows: int, columns: int, pitch: int = 0) -> Array:
    """The indices of a matrix."""
    return np.arange(rows)[:, None] * (pitch or columns) + np.arange(columns)


def load(view: View, index: Array) -> Rough:
    numbers = [np.nan if isinstance(it, Open) else float(decode(it, view.dtype)) for it in view.get(index).ravel()]
    return rough(np.reshape(numbers, index.shape))


def store(view: View, index: Array, result: Rough, undefined: Any = False) -> None:
    """Each element becomes the range between its ends, as the tensor's type rounds them."""
    ends = (result.value - result.error, result.value + result.error)
    low, high = (np.broadcast_to(it, index.shape).astype(view.dtype.numpy).ravel().tolist() for it in ends)
    ranges = [
        Open(f"{a:.9g} to {b:.9g}", (a, b)) if np.isfinite(b - a) else UNKNOWN for a, b in zip(low, high, strict=True)
    ]
    view.put(index, np.where(undefined, np.array(UNDEFINED), np.array(ranges, object).reshape(index.shape)))

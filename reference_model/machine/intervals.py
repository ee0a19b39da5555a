"""A map from byte ranges to the newest item that covers them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Generic, TypeVar

Item = TypeVar("Item")


class IntervalMap(Generic[Item]):
    """Its size depends on how finely the bytes are cut, and not on how often they are assigned."""

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._stops: list[int] = []
        self._items: list[Item] = []

    def __len__(self) -> int:
        return len(self._items)

    def items_in(self, start: int, stop: int) -> list[Item]:
        return self._items[bisect_right(self._stops, start) : bisect_left(self._starts, stop)]

    def overlapping(self, start: int, stop: int) -> Iterator[tuple[int, int, Item]]:
        """Each item in the range, with the part of the range that it covers."""
        for at in range(bisect_right(self._stops, start), bisect_left(self._starts, stop)):
            yield max(start, self._starts[at]), min(stop, self._stops[at]), self._items[at]

    def assign(self, start: int, stop: int, item: Item) -> None:
        if not self._stops or self._stops[-1] <= start:  # the rows of a matrix come so
            self._starts.append(start)
            self._stops.append(stop)
            self._items.append(item)
            return
        first, end = bisect_right(self._stops, start), bisect_left(self._starts, stop)
        if end == first + 1 and self._starts[first] == start and self._stops[first] == stop:
            self._items[first] = item
            return
        starts, stops, items = [start], [stop], [item]
        if first < end:
            if self._starts[first] < start:
                starts, stops, items = [self._starts[first], start], [start, stop], [self._items[first], item]
            if self._stops[end - 1] > stop:
                starts.append(stop)
                stops.append(self._stops[end - 1])
                items.append(self._items[end - 1])
        self._starts[first:end], self._stops[first:end], self._items[first:end] = starts, stops, items

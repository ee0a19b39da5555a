"""Each core's cache of GM. The model writes through it, and reports where a device would not have."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from reference_model.errors import Diagnostics, Origin
from reference_model.machine.hazards import AccessKind, Knowledge
from reference_model.machine.memory import Memory, Region
from specs.catalog import get_rule

LINE_BYTES = 64


@dataclass(slots=True)
class _Written:
    core: int
    origin: Origin
    dirty: int = 0  # a bit for each byte
    flushed_at: int = 0  # on the core's scalar clock


def _lines(start: int, stop: int) -> range:
    return range(start // LINE_BYTES, -(-stop // LINE_BYTES))


def _bytes_in(line: int, start: int, stop: int) -> int:
    first, end = max(start - line * LINE_BYTES, 0), min(stop - line * LINE_BYTES, LINE_BYTES)
    return (1 << end) - (1 << first)


class ScalarCaches:
    """A buffer is taken to start on a line, as the runtime's allocations do."""

    def __init__(self) -> None:
        self.written: dict[Memory, dict[int, _Written]] = {}
        self._dirty: dict[int, list[_Written]] = defaultdict(list)
        self.posted: dict[tuple[Memory, int], Knowledge] = {}  # what the writer of each element knew
        self._polling: dict[int, set[tuple[Memory, int] | None]] = defaultdict(set)
        self._seen: dict[int, dict[tuple[Memory, int], bytearray]] = defaultdict(dict)

    def write(self, core: int, known: Knowledge, element: Region, origin: Origin, diagnostics: Diagnostics) -> None:
        lines = self.written.setdefault(element.memory, {})
        for line in _lines(element.start, element.stop):
            last = lines.get(line)
            if last and last.core != core and (last.dirty or known.get(last.core, (0,))[0] < last.flushed_at):
                where = f"{element.memory.name}[{line * LINE_BYTES}:{(line + 1) * LINE_BYTES}]"
                detail = f"core {core} writes in the line {where}, as core {last.core} does in {last.origin}"
                diagnostics.report(get_rule("cache-line-shared"), detail, origin)
            if not last or last.core != core or not last.dirty:
                last = lines[line] = _Written(core, origin)
                self._dirty[core].append(last)
            last.dirty |= _bytes_in(line, element.start, element.stop)

    def unflushed(self, core: int, pipe: str, region: Region, kind: AccessKind) -> Iterator[str]:
        """The scalar writes that this access may miss, or be undone by."""
        lines = self.written.get(region.memory)
        if not lines or (pipe == "S" and kind != "read"):
            return
        for start, stop in region.spans():
            for line in lines.keys() & _lines(start, stop):
                it = lines[line]
                clashes = it.dirty and (kind != "read" or it.dirty & _bytes_in(line, start, stop))
                if clashes and (pipe != "S" or it.core != core):
                    yield f"core {it.core} wrote the line at {region.memory.name}[{line * LINE_BYTES}] in {it.origin}"

    def is_stale(self, core: int, element: Region, *, own_write: bool) -> bool:
        """Keeps the line as this core first saw it, and tells whether the element has since changed behind it."""
        line, first = divmod(element.start, LINE_BYTES)
        now = element.memory.data[line * LINE_BYTES : (line + 1) * LINE_BYTES].tobytes()
        seen, part = (
            self._seen[core].setdefault((element.memory, line), bytearray(now)),
            slice(first, first + element.size),
        )
        stale, seen[part] = seen[part] != now[part], now[part]
        return stale and not own_write

    def flush(self, core: int, scalar_clock: int, at: tuple[Memory, int] | None) -> None:
        """The line with this byte, or every line."""
        self._polling[core].add(at and (at[0], at[1] // LINE_BYTES))
        if at is None:
            lines = self._dirty.pop(core, [])
        else:
            lines = [it] if (it := self.written.get(at[0], {}).get(at[1] // LINE_BYTES)) else []
        for it in lines:
            if it.core == core and it.dirty:
                it.dirty, it.flushed_at = 0, scalar_clock

    def polls(self, core: int, element: Region) -> bool:
        """Whether the core has dropped this line on purpose, as one does that waits for a flag in GM."""
        return not self._polling[core].isdisjoint((None, (element.memory, element.start // LINE_BYTES)))

    def drop(self, core: int, at: tuple[Memory, int] | None) -> None:
        if at is None:
            self._seen.pop(core, None)
        else:
            self._seen[core].pop((at[0], at[1] // LINE_BYTES), None)

    def drop_all(self) -> None:
        self._seen.clear()

"""Each core's cache of GM. The model writes through it, and reports where a device would not have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from reference_model.errors import Diagnostics, Origin
from reference_model.machine.hazards import AccessKind, Knowledge
from reference_model.machine.memory import Memory, Region
from specs.catalog import get_rule

LINE_BYTES = 64

_Line = tuple[Memory, int]


@dataclass(slots=True)
class _Written:
    core: int
    origin: Origin
    dirty: int = 0  # a bit for each byte
    flushed_at: int = 0  # on the core's scalar clock


@dataclass(slots=True)
class _Copy:
    """A line in one core's cache. A store makes the cache write all of it back, old bytes included."""

    outdated: int = 0  # a bit for each byte that something else has written since
    rewritten_by: Origin | None = None
    stored_by: Origin | None = None  # the first store after that


def _lines(start: int, stop: int) -> range:
    return range(start // LINE_BYTES, -(-stop // LINE_BYTES))


def _bytes_in(line: int, start: int, stop: int) -> int:
    first, end = max(start - line * LINE_BYTES, 0), min(stop - line * LINE_BYTES, LINE_BYTES)
    return (1 << end) - (1 << first)


def _touched(lines: Mapping[int, object], region: Region) -> Iterator[tuple[int, int]]:
    """Each of these lines that the region reaches, with a bit for each byte reached."""
    for start, stop in region.spans() if lines else ():
        for line in lines.keys() & _lines(start, stop):
            yield line, _bytes_in(line, start, stop)


def _name(memory: Memory, line: int) -> str:
    return f"{memory.name}[{line * LINE_BYTES}:{(line + 1) * LINE_BYTES}]"


def line_of(element: Region) -> Region:
    start = element.start - element.start % LINE_BYTES
    return Region(element.memory, slice(start, min(start + LINE_BYTES, element.memory.size)))


class ScalarCaches:
    """A buffer is taken to start on a line, as the runtime's allocations do."""

    def __init__(self, diagnostics: Diagnostics) -> None:
        self.diagnostics = diagnostics
        self.posted: dict[tuple[Memory, int], Knowledge] = {}  # what the writer of each element knew
        # The lines of a kernel that reach GM through a raw pointer. Release 0.1 ran such kernels, so these rules warn.
        self.pointer_lines: set[str] = set()
        self._written: dict[Memory, dict[int, _Written]] = defaultdict(dict)
        self._holders: dict[Memory, dict[int, dict[int, _Copy]]] = defaultdict(dict)  # by line, then by core
        self._held: dict[int, dict[_Line, _Copy]] = defaultdict(dict)  # the same copies, by core
        self._polling: dict[int, set[_Line | None]] = defaultdict(set)
        self._seen: dict[int, dict[_Line, bytearray]] = defaultdict(dict)

    def _report(self, name: str, detail: str, origin: Origin, *others: Origin) -> None:
        rule = get_rule(name)
        if any(it.where in self.pointer_lines for it in (origin, *others)):
            rule = replace(rule, severity="warning")
        self.diagnostics.report(rule, detail, origin)

    def holds(self, core: int, element: Region) -> bool:
        return (element.memory, element.start // LINE_BYTES) in self._held[core]

    def fetch(self, core: int, element: Region, under_way: Iterable[tuple[Origin, int, int]]) -> None:
        """Takes the element's line. The writes that are `under_way` may reach GM after that."""
        line = element.start // LINE_BYTES
        copy = self._held[core][element.memory, line] = _Copy()
        self._holders[element.memory].setdefault(line, {})[core] = copy
        for copy.rewritten_by, start, stop in under_way:
            copy.outdated |= _bytes_in(line, start, stop)

    def store(self, core: int, known: Knowledge, element: Region, origin: Origin) -> None:
        """A write through the cache, into a line that it holds."""
        lines, line = self._written[element.memory], element.start // LINE_BYTES
        last, copy = lines.get(line), self._held[core][element.memory, line]
        if last and last.core != core and _may_be_dirty(last, known):
            where = _name(element.memory, line)
            detail = f"core {core} writes in the line {where}, as core {last.core} does in {last.origin}"
            self._report("cache-line-shared", detail, origin, last.origin)
        if not last or last.core != core or not last.dirty:
            last = lines[line] = _Written(core, origin)
        last.dirty |= (stored := _bytes_in(line, element.start, element.stop))
        self._outdate(element, origin, but=core)
        copy.outdated &= ~stored
        if copy.outdated and not copy.stored_by:
            copy.stored_by = origin

    def store_beside(self, core: int, element: Region, origin: Origin, other: Origin) -> None:
        """Reports a store into a line where another write may be under way."""
        where = _name(element.memory, element.start // LINE_BYTES)
        detail = f"scalar code on core {core} writes in the line {where}, where {other} may still be writing"
        self._report("cache-line-shared", detail, origin)
        self._held[core][element.memory, element.start // LINE_BYTES].stored_by = None  # one fault, told once

    def access(
        self, core: int, known: Knowledge, region: Region, kind: AccessKind, origin: Origin, *, cached: bool
    ) -> None:
        """Reports the stores that any other access to GM may miss, or be undone by."""
        if not (self._written or self._holders):  # most kernels use no cache
            return
        lines = self._written[region.memory]
        for line, reached in _touched(lines, region):
            it = lines[line]
            wrote = f"core {it.core} wrote the line at {region.memory.name}[{line * LINE_BYTES}] in {it.origin}"
            if it.dirty and (kind != "read" or it.dirty & reached) and not (cached and it.core == core):
                self._report("cache-not-flushed", f"{wrote}, and has not flushed it", origin, it.origin)
                break
            if kind != "read" and it.core != core and _may_be_dirty(it, known):
                detail = f"{wrote}, and core {core} has not waited for its flush"
                self._report("cache-line-shared", detail, origin, it.origin)
                break
        if kind != "read":
            self._outdate(region, origin)

    def _outdate(self, region: Region, origin: Origin, but: int | None = None) -> None:
        holders = self._holders[region.memory]
        for line, reached in _touched(holders, region):
            for core, copy in holders[line].items():
                if core != but:
                    copy.outdated, copy.rewritten_by = copy.outdated | reached, origin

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
        self._polling[core].add(only := at and (at[0], at[1] // LINE_BYTES))
        for memory, line in [only] if only else self._held[core]:
            if (it := self._written[memory].get(line)) and it.core == core and it.dirty:
                it.dirty, it.flushed_at = 0, scalar_clock
        self.give_up(core, only)

    def give_up(self, core: int, only: _Line | None = None) -> None:
        """The lines leave the cache, at a flush or when the kernel ends. Those with a store are written back."""
        held = self._held[core]
        for memory, line in held.keys() & {only} if only else list(held):
            copy, holders = held.pop((memory, line)), self._holders[memory]
            del holders[line][core]
            if not holders[line]:
                del holders[line]
            if copy.stored_by and copy.outdated:
                detail = (
                    f"core {core} stores into the line {_name(memory, line)}, which its cache took before "
                    f"{copy.rewritten_by} wrote there; the write-back undoes {copy.outdated.bit_count()} bytes of that"
                )
                self._report("cache-stale-store", detail, copy.stored_by)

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


def _may_be_dirty(line: _Written, known: Knowledge) -> bool:
    """As far as another core knows."""
    return bool(line.dirty) or known.get(line.core, (0,))[0] < line.flushed_at

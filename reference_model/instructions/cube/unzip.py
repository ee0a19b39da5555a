"""Compressed weights. What a call touches depends on the bytes in GM, so they are read when it is checked."""

from collections.abc import Callable

import numpy as np

from reference_model.cube.zipping import ENTRY_BYTES, Entry, StreamError, decompress
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import leave_open, pipe_of, span
from reference_model.machine.memory import Region
from reference_model.machine.site import Site
from specs import UsageError

_TABLE_STEP, _LARGEST_TABLE = 512, 32768


def _contents(site: Site, region: Region) -> tuple[bytes, Callable[[], None]]:
    """The bytes now, and a step that makes sure that the call really sees them."""
    site.core.device.reads_data_early = True
    contents = region.memory.data[region.index].tobytes()

    def confirm() -> None:
        if region.memory.data[region.index].tobytes() != contents:
            raise UsageError(f"{site.origin}: compressed data that the same kernel writes is not modelled")

    return contents, confirm


def _load_index(site: Site) -> None:
    src, count = site.places["src"], site.number("numOfIndexTabEntry")
    tensor = site.tensor("src")
    if tensor.size is not None and (tensor.size % _TABLE_STEP or tensor.size > _LARGEST_TABLE):
        raise site.fatal("unzip-table", f"src has {tensor.size} bytes")
    table = span(site, src, count * ENTRY_BYTES)
    contents, confirm = _contents(site, table)
    entries = (contents[at : at + ENTRY_BYTES] for at in range(0, len(contents), ENTRY_BYTES))
    site.core.registers.cube.unzip_entries.extend(entries)
    site.issue(confirm, (table, "read"))


def _unzip(site: Site) -> None:
    pipe, dst, entries = pipe_of(site), site.places["dst"], site.core.registers.cube.unzip_entries
    if not entries:
        raise site.fatal("register-set", "no index entry is left; call LoadUnzipIndex first")
    entry = entries.popleft()
    if Entry.parse(entry).offset:
        why = "the entry has an offset, and no source says whether it is added to src"
        return leave_open(site, span(site, dst, dst.size), why, pipe)
    stream = span(site, site.places["src"], Entry.parse(entry).size)
    contents, confirm = _contents(site, stream)
    try:
        values = np.frombuffer(decompress(entry, contents), np.int8).astype(np.int64)
    except StreamError as error:
        raise site.fatal("unzip-stream", str(error)) from None
    to, ledger = span(site, dst, values.size), site.core.device.ledger
    block = Tracked(values, np.ones(values.size, np.bool_), np.zeros(values.size, np.uint64))

    def expand() -> None:
        confirm()
        block.write(to, dst.dtype, ledger, site.notes("unzip-format"))

    return site.issue(expand, (stream, "read"), (to, "write"), pipe=pipe)


EXECUTORS = {"LoadUnzipIndex": _load_index, "LoadDataUnzip": _unzip}

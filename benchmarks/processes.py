"""The memory of a command that starts other processes. It needs the extra `dask`, which brings psutil."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
from generation import Cost, measure


def _memory_of_children() -> float:
    total = 0
    for it in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += it.memory_full_info().pss  # a library that they share counts once
    return total / 2**20


def measure_all(*command: str, status: int = 0) -> Cost:
    """Its peak is that of all its processes together."""
    with ThreadPoolExecutor() as threads:
        running, peak = threads.submit(measure, *command, status=status), 0.0
        while wait([running], 0.1).not_done:
            peak = max(peak, _memory_of_children())
    return (cost := running.result())._replace(peak_mib=max(peak, cost.peak_mib))

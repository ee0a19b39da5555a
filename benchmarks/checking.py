"""Whether the race checker stays linear in time and bounded in memory.

Run: python benchmarks/checking.py
"""

import time
import tracemalloc

import numpy as np

from reference_model import ascendc as ac

TILE = 128
CALLS_PER_TILE = 11


def kernel(x, y, tiles, step):
    x_global, y_global = ac.GlobalTensor[ac.half](), ac.GlobalTensor[ac.half]()
    x_global.SetGlobalBuffer(x)
    y_global.SetGlobalBuffer(y)
    pipe, incoming, outgoing = ac.TPipe(), ac.TQue[ac.TPosition.VECIN, 1](), ac.TQue[ac.TPosition.VECOUT, 1]()
    pipe.InitBuffer(incoming, 2, TILE * 2)
    pipe.InitBuffer(outgoing, 2, TILE * 2)
    for tile in range(tiles):
        # Two places in turn: each belongs to one block, whose flags order the copies to it.
        start = tile * TILE if step else tile % 2 * TILE
        a = incoming.AllocTensor[ac.half]()
        ac.DataCopy(a, x_global[start], TILE)
        incoming.EnQue(a)
        a, b = incoming.DeQue[ac.half](), outgoing.AllocTensor[ac.half]()
        ac.Abs(b, a, TILE)
        outgoing.EnQue(b)
        incoming.FreeTensor(a)
        b = outgoing.DeQue[ac.half]()
        ac.DataCopy(y_global[start], b, TILE)
        outgoing.FreeTensor(b)


def seconds(calls: int, *, streams: bool) -> float:
    tiles = calls // CALLS_PER_TILE
    x = np.ones(TILE * (tiles if streams else 2), np.float16)
    start = time.perf_counter()
    ac.launch(kernel, x, np.zeros_like(x), tiles, streams)
    return time.perf_counter() - start


def peak_kib(calls: int) -> float:
    tracemalloc.start()
    seconds(calls, streams=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1024


if __name__ == "__main__":
    seconds(1000, streams=True)
    for streams, name in ((True, "streaming through GM"), (False, "reusing its buffers")):
        short, long = (min(seconds(calls, streams=streams) for _ in range(3)) for calls in (10_000, 100_000))
        print(f"{name}: 100,000 calls take {long / short:.1f} times as long as 10,000 ({100_000 / long:.0f} calls/s)")
    print(
        f"peak memory when reusing: {peak_kib(10_000):.0f} KiB at 10,000 calls, {peak_kib(100_000):.0f} KiB at 100,000"
    )

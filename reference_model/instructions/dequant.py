"""CastDequant. From int32_t it is a Cast; from int16_t it writes half of each block."""

from functools import partial

import numpy as np

from reference_model.instructions import vector
from reference_model.instructions.elementwise import MEANINGS
from reference_model.instructions.lanes import decode_lanes
from reference_model.instructions.overlap import Stream
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.site import Site
from reference_model.numerics.alu import Alu
from specs import UsageError


def _cast(site: Site) -> None:
    dst, src, word = site.places["dst"], site.places["src"], site.core.registers.deq_word
    if src.dtype.bits == 32:
        vector.execute(site)
        return
    if site.number("isVecDeq"):
        raise UsageError(f"{site.origin}: a table of scales (isVecDeq) is not modelled; one scale is")
    if word is None:
        raise site.fatal("deq-scale-set", "no scale, offset and sign have been set")
    if not (lanes := decode_lanes(site, src.dtype)).total:
        site.report("empty-call", "no lane is enabled")
        return
    source, strides = (
        vector.stream_of(site, src, src.dtype, src.dtype, lanes),
        vector.strides_of(site, dst, src.dtype, src.dtype),
    )
    as_wide = lanes.offsets(src.dtype, strides)
    wide = (np.arange(as_wide.stop) if isinstance(as_wide, slice) else as_wide)[::2]
    offsets = wide - wide % BLOCK_BYTES + wide % BLOCK_BYTES // 2 + BLOCK_BYTES // 2 * site.number("halfBlock")
    site.require_extent(dst, int(offsets.max()) + 1)
    to = Stream("dst", dst.address, dst.dtype, strides, dst.region(offsets), lanes.enabled.size)
    alu = Alu(site.target, site.core.registers.saturation, src.dtype, dst.dtype)
    call = vector.VectorCall(lanes, to, [source], [word], alu, in_order=False, bases=())
    work = partial(vector.calculate, MEANINGS[site.api.name], call, site.core.device.ledger)
    site.issue(work, (source.region, "read"), (to.region, "write"))


EXECUTORS = {"CastDequant": _cast}

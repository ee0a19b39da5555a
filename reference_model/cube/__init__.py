"""Host-side helpers that prepare data for the cube unit, and read its results."""

from reference_model.cube.layouts import pack, unpack
from reference_model.cube.sparse import sparsify
from reference_model.cube.words import quant_word
from reference_model.cube.zipping import compress, decompress

__all__ = ["compress", "decompress", "pack", "quant_word", "sparsify", "unpack"]

"""The parts of Ascend C that few kernels use. A source gets those that it names, and pays nothing for the rest."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from reference_model.native import intrinsics
from reference_model.native.scopes import head_of, is_in_a_namespace
from reference_model.native.toolchain import OWN_FOLDER
from specs.catalog import enums

PLACE = "namespace ascheck_extras {}"  # in kernel_operator.h
_FOLDER = OWN_FOLDER / "include" / "ascheck" / "extras"
# These files join text that is already preprocessed, so they have no directive. Each such line starts a part.
_PART = re.compile(r"^// For (.+):\n", re.MULTILINE)
_TYPE_AT_THE_END = re.compile(r"(?<![\w.])(?!return\b|else\b|case\b|do\b)(?:\w+|>)\s+\Z")
_AFTER_A_DECLARED_NAME = r"\s*(?:=(?!=)|\([^;(){}]*\)[\s\w]*\{)"
_FURTHEST_TYPE = 1000  # characters before its name, which leaves room for a blanked line marker
# Kernels have a template of this name for two values of one type, and count on the vendor's for the rest.
_BESIDE_TEMPLATES = ("CeilDiv",)
_CONSTANTS: dict[str, dict[str, object]] = {
    "uint8_t": {
        "B8_BYTE_SIZE": 1, "B16_BYTE_SIZE": 2, "B32_BYTE_SIZE": 4, "B64_BYTE_SIZE": 8, "B16_DATA_NUM_PER_BLOCK": 16,
        "B32_DATA_NUM_PER_BLOCK": 8, "ONE_FOURTH_DEFAULT_REPEAT_STRIDE": 2, "DEFAULT_DATA_COPY_NBURST": 1,
        "DEFAULT_DATA_COPY_STRIDE": 0, "PAD_SIZE": 4, "MRG_SORT_ELEMENT_LEN": 4,
    },
    "uint16_t": {"SYNC_AIC_FLAG": 11, "SYNC_AIV_FLAG": 12, "SYNC_AIC_AIV_FLAG": 13, "SYNC_AIV_ONLY_ALL": 14},
    "int32_t": {
        "B16_DATA_NUM_PER_REPEAT": 128, "B32_DATA_NUM_PER_REPEAT": 64, "FULL_MASK_LEN": 128, "HALF_MASK_LEN": 64,
        "DEFAULT_BLOCK_SIZE": 256, "CUBE_MAX_SIZE": 256, "BYTE_PER_FRACTAL": 512, "HALF_FACTOR": 2, "MIN_BLOCK_LEN": 1,
        "TOTAL_VEC_LOCAL_SIZE": "TOTAL_UB_SIZE - 8192",
    },
    "uint32_t": {
        "F32_INF": "0x7F800000", "F32_NEG_INF": "0xFF800000", "F32_NAN": "0x7FC00000", "FLOAT_REPEAT_SIZE": 64,
        "HALF_REPEAT_SIZE": 128, "ONE_REPEAT_FLOAT_SIZE": 64, "ONE_REPEAT_HALF_SIZE": 128,
        "MAX_REPEAT_FLOAT_SIZE": "64 * 255", "MAX_REPEAT_HALF_SIZE": "128 * 255", "ONE_BLK_FLOAT_NUM": 8,
        "ONE_BLK_HALF_NUM": 16, "BRCB_BROADCAST_NUMBER": 8, "TMP_UB_SIZE": 8192, "CACHE_LINE_SIZE": 64,
        "TMP_UB_OFFSET": "TOTAL_UB_SIZE - 8192", "TOTAL_L0A_SIZE": "64 << 10", "TOTAL_L0B_SIZE": "64 << 10",
        "TOTAL_L0C_SIZE": "(ascheck::kHasSplitCores ? 128 : 256) << 10",
        "TOTAL_L1_SIZE": "ascheck::kHasSplitCores ? (512 << 10) - 128 : 1 << 20",
    },
}  # fmt: skip


@cache
def _parts() -> list[tuple[list[str], str]]:
    """Each with the names that call for it."""

    def of(path: str, text: str) -> Iterator[tuple[list[str], str]]:
        starts = list(_PART.finditer(text))
        for part, end in zip(starts, [*(it.start() for it in starts[1:]), len(text)], strict=True):
            line = text.count("\n", 0, part.end()) + 1
            yield part[1].split(", "), f'\n# {line} "{path}"\n{text[part.end() : end]}'

    numbers = [
        ([name], f"namespace AscendC {{ constexpr {kind} {name} = {value}; }}")
        for kind, values in _CONSTANTS.items()
        for name, value in values.items()
    ]
    # The vendor's enum has no scope.
    numbers += [([it], f"constexpr auto {it} = QuantMode_t::{it};") for it in enums()["QuantMode_t"]]
    return numbers + [
        it for path in sorted(_FOLDER.glob("*.h")) for it in of(str(path), path.read_text(encoding="utf-8"))
    ]


@cache
def _intrinsics() -> dict[str, str]:
    return dict(intrinsics.declarations())


def _declared_at(code: str, name: str) -> Iterator[int]:
    """Where a variable, function or class of this name is declared. A search that starts with a literal is quick."""
    for it in re.finditer(name + _AFTER_A_DECLARED_NAME, code):
        if type_name := _TYPE_AT_THE_END.search(code, max(it.start() - _FURTHEST_TYPE, 0), it.start()):
            yield type_name.start()
    for keyword in ("struct", "class"):
        yield from (it.start() for it in re.finditer(rf"{keyword}(?<!\w{keyword})\s+{name}\b", code))


def declarations_for(code: str, words: Collection[str]) -> str:
    """`words` are those of the code. A name that the source declares in a namespace stays its own."""

    def is_wanted(name: str) -> bool:
        if name not in words:
            return False
        if name in _intrinsics() and not re.search(rf"{name}(?<!\w{name})\s*\(", code):
            return False
        own = (
            at
            for at in _declared_at(code, name)
            if name not in _BESIDE_TEMPLATES or "template" not in head_of(code, at)
        )
        return not any(is_in_a_namespace(code, at) for at in own) or bool(
            re.search(rf"\bAscendC\s*::\s*{name}\b", code)
        )

    spelled = [text for name, text in _intrinsics().items() if is_wanted(name)]
    words = {*words, *["ascheck_intrinsics"] * bool(spelled)}
    return "".join([*(text for names, text in _parts() if any(map(is_wanted, names))), *spelled, "\n"])

"""The Matmul object. It collects settings, and gives the model all of them with each product.

A Python kernel has cores of one kind, so its Matmul is the one that runs on the cube core itself.
"""

from dataclasses import dataclass, replace
from operator import index as integer
from typing import Any
from weakref import WeakKeyDictionary

from reference_model.ascendc.context import caller, current_core, issue
from reference_model.ascendc.templates import Template, Templated, element_type
from reference_model.ascendc.tensors import AnyTensor
from reference_model.errors import Finding, Origin, RuleError
from reference_model.machine.core import Core
from reference_model.record import Value
from specs.catalog import get_rule

_in_l0c: "WeakKeyDictionary[Core, Matmul]" = WeakKeyDictionary()  # the object whose tile waits there


@dataclass(slots=True, kw_only=True)
class TCubeTiling:
    """The fields that a result or a rule depends on. A core's share is the whole by default."""

    M: int
    N: int
    Ka: int
    Kb: int = 0
    singleCoreM: int = 0
    singleCoreN: int = 0
    singleCoreK: int = 0
    baseM: int = 64
    baseN: int = 64
    baseK: int = 64
    depthA1: int = 1
    depthB1: int = 1
    stepM: int = 1
    stepN: int = 1
    isBias: int = 0
    iterateOrder: int = 0
    dbL0A: int = 1
    dbL0B: int = 1
    dbL0C: int = 1

    def __post_init__(self) -> None:
        self.Kb, self.singleCoreK = self.Kb or self.Ka, self.singleCoreK or self.Ka
        self.singleCoreM, self.singleCoreN = self.singleCoreM or self.M, self.singleCoreN or self.N


@dataclass(frozen=True, kw_only=True)
class MatmulConfig:
    """The fields that a result or a rule depends on."""

    intrinsicsCheck: bool = False
    isEnableChannelSplit: bool = False


class MatmulType(metaclass=Templated):
    """`MatmulType[position, format, element, isTrans]`, which stands for a type and is not called."""

    def __init__(self, position: str, layout: str, element: Any, isTrans: bool = False) -> None:
        self.format, self.dtype, self.isTrans = str(layout), element_type(element).dtype, bool(isTrans)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise RuleError(Finding(get_rule("matmul-call-order"), otherwise, Origin(None, caller())))


class Matmul(metaclass=Templated):
    """`Matmul[AType, BType, CType, BiasType, config]()`."""

    def __init__(self, a: Any, b: Any, c: Any, bias: Any = None, config: MatmulConfig | None = None) -> None:
        self._a, self._b, self._c, self._bias = (it() for it in (a, b, c, bias or c))
        self._config = config or MatmulConfig()
        self._tiling: TCubeTiling | None = None
        self._inputs: dict[str, Value] = {}
        self._transposes = {"isTransposeA": False, "isTransposeB": False}
        self._scales: dict[str, Value] = {}
        self._org_kc = 0
        self._tiles_done: int | None = None  # None: new operands start the tiles anew

    def Init(self, tiling: TCubeTiling, pipe: object = None) -> None:
        self._tiling, self._org_kc = replace(tiling), 0

    def _tiled(self) -> TCubeTiling:
        _require(self._tiling, "this Matmul has no tiling; give one to REGIST_MATMUL_OBJ or Init")
        assert self._tiling is not None
        return self._tiling

    def SetOrgShape(self, orgM: int, orgN: int, orgKa: int, orgKb: int | None = None, orgKc: int = 0) -> None:
        self._tiling = replace(self._tiled(), M=orgM, N=orgN, Ka=orgKa, Kb=orgKa if orgKb is None else orgKb)
        self._org_kc = orgKc

    def SetTail(self, tailM: int = -1, tailN: int = -1, tailK: int = -1) -> None:
        for axis, size in zip("MNK", (tailM, tailN, tailK), strict=True):
            if size != -1:
                setattr(self._tiled(), f"singleCore{axis}", size)

    SetSingleShape = SetTail

    def SetTensorA(self, a: AnyTensor, isTransposeA: bool = False) -> None:
        self._inputs["a"], self._transposes["isTransposeA"], self._tiles_done = a.record(), bool(isTransposeA), None

    def SetTensorB(self, b: AnyTensor, isTransposeB: bool = False) -> None:
        self._inputs["b"], self._transposes["isTransposeB"], self._tiles_done = b.record(), bool(isTransposeB), None

    def SetBias(self, bias: AnyTensor) -> None:
        self._inputs["bias"], self._tiles_done = bias.record(), None

    def DisableBias(self) -> None:
        self._inputs.pop("bias", None)

    ClearBias = DisableBias

    def SetQuantScalar(self, quantScalar: int) -> None:
        self._scales = {"hasQuantScalar": True, "quantScalar": integer(quantScalar)}

    def SetQuantVector(self, quantTensor: AnyTensor) -> None:
        self._scales = {"quantTensor": quantTensor.record()}

    def SetHF32(self, enableHF32: bool = False, transMode: int = 0) -> None:
        issue("SetHF32Mode", "bool", hf32Mode=bool(enableHF32))
        issue("SetHF32TransMode", "bool", hf32TransMode=transMode == 1)

    def End(self) -> None:
        """It gives back buffers that the model has no need of."""

    def _tiles(self) -> int:
        it = self._tiled()
        return -(-it.singleCoreM // max(it.baseM, 1)) * -(-it.singleCoreN // max(it.baseN, 1))

    def _issue(self, api: str, **args: Value) -> None:
        _require({"a", "b"} <= self._inputs.keys(), "a product needs SetTensorA and SetTensorB")
        sizes = {name: integer(getattr(self._tiled(), name)) for name in TCubeTiling.__slots__}
        settings: dict[str, Value] = {
            f"org{name}" if name in ("M", "N", "Ka", "Kb") else name.replace("Core", ""): it
            for name, it in sizes.items()
        }
        sums = "float" if self._a.dtype.is_float else "int32_t"
        parts = {"localCmatrix": "own", "bias": "bias", "quantTensor": "columns"}
        issue(
            api, "-".join(part for name, part in parts.items() if name in args) or "plain", **args, **settings,
            U=self._a.dtype.name, S=self._bias.dtype.name if "bias" in self._inputs else sums, T=self._c.dtype.name,
            aFormat=self._a.format, bFormat=self._b.format, cFormat=self._c.format, aIsTrans=self._a.isTrans,
            bIsTrans=self._b.isTrans, orgKc=integer(self._org_kc), **self._transposes, **vars(self._config),
        )  # fmt: skip

    def _iterate_all(self, sync: object, c: AnyTensor, enAtomic: int = 0) -> None:
        _require(self._tiles_done is None, "IterateAll needs SetTensorA or SetTensorB since the last product")
        self._issue("IterateAll", c=c.record(), enAtomic=integer(enAtomic), **self._inputs, **self._scales)
        self._tiles_done = self._tiles()
        _in_l0c.pop(current_core(), None)

    def _iterate(self, sync: object, enPartialSum: bool = False, localCmatrix: AnyTensor | None = None) -> bool:
        if self._tiles_done == self._tiles():
            return False
        tile, own = self._tiles_done or 0, {"localCmatrix": localCmatrix.record()} if localCmatrix else {}
        self._issue("Iterate", tile=tile, enPartialSum=bool(enPartialSum), **self._inputs, **own)
        self._tiles_done, _in_l0c[current_core()] = tile + 1, self
        if own:
            del _in_l0c[current_core()]
        return True

    def _get_tensor_c(self, sync: object, c: AnyTensor, enAtomic: int = 0, enSequentialWrite: bool = False) -> None:
        _require(_in_l0c.pop(current_core(), None) is self and self._tiles_done, "no tile of this Matmul waits in L0C")
        output: dict[str, Value] = {"enAtomic": integer(enAtomic), "enSequentialWrite": bool(enSequentialWrite)}
        self._issue("GetTensorC", c=c.record(), tile=(self._tiles_done or 1) - 1, **output, **self._scales)

    IterateAll, Iterate, GetTensorC = Template(_iterate_all), Template(_iterate), Template(_get_tensor_c)


MatmulImpl = Matmul


def REGIST_MATMUL_OBJ(pipe: object, workspace: object, *objects_and_tilings: Any) -> None:
    for matmul, tiling in zip(objects_and_tilings[::2], objects_and_tilings[1::2], strict=False):
        matmul.Init(tiling, pipe)

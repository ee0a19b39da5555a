"""Matmul calls as Ascend C. A record holds all the settings of its object, and these become the object's setters."""

from collections.abc import Callable, Sequence
from typing import Any

from reference_model.record import Call, Tensor
from specs import UsageError, get_api, get_dtype

_TILING_FIELDS = (
    "baseM", "baseN", "baseK", "stepM", "stepN", "depthA1", "depthB1", "dbL0A", "dbL0B", "dbL0C", "isBias",
    "iterateOrder",
)  # fmt: skip
_SHAPE = {"M": "orgM", "N": "orgN", "Ka": "orgKa", "Kb": "orgKb"} | {f"singleCore{it}": f"single{it}" for it in "MNK"}


def _arguments(call: Call) -> dict[str, Any]:
    parameters = get_api(call.api).parameters
    return {name: it.default for name, it in parameters.items()} | call.args


class MatmulPrinter:
    """For one cube core. Calls with the same types and tiles share an object."""

    def __init__(
        self, calls: Sequence[Call], number: Callable[[int], str], tensor: Callable[[Tensor], str],
        is_in_gm: Callable[[Tensor], bool],
    ) -> None:  # fmt: skip
        self._left = [it for it in calls if get_api(it.api).member_of == "Matmul"]
        self._number, self._tensor, self._is_in_gm = number, tensor, is_in_gm
        self._objects: dict[tuple[object, ...], str] = {}
        self._current = ""

    def statement(self, call: Call) -> str:
        self._left.pop(0)
        args, lines = _arguments(call), []
        computes, delivers = "a" in args, "c" in args
        if computes and (delivers or not args["tile"]):
            output = next((it for it in (call, *self._left) if "c" in it.args), call)
            lines = [*self._object(args), *self._setters(args, _arguments(output))]
        elif not self._current:
            raise UsageError(f"{call.api} goes on with a product that no call has begun")
        if not delivers:
            own = [self._tensor(args["localCmatrix"])] if "localCmatrix" in args else []
            given = [str(bool(args["enPartialSum"])).lower(), *own]
        else:
            given = [self._tensor(args["c"]), f"uint8_t({self._number(args['enAtomic'])})"]
            given += [str(bool(args["enSequentialWrite"])).lower()] * (not computes)
        lines.append(f"{self._current}.{call.api}({', '.join(given)});")
        following = self._left[0] if self._left else None
        goes_on = following and (following.args.get("tile") or following.args.get("enPartialSum"))
        if not (goes_on or (following and "a" not in following.args)):
            lines.append(f"{self._current}.End();")
        return "\n    ".join(lines)

    def _type(self, args: dict[str, Any], position: str, layout: str, slot: str, transposes: object = False) -> str:
        if layout not in get_api("IterateAll").parameters["aFormat"].choices:
            raise UsageError(f"{layout!r} is no CubeFormat")
        parts = f"TPosition::{position}, CubeFormat::{layout}, {get_dtype(args[slot]).name}"
        return f"matmul::MatmulType<{parts}, {str(bool(transposes)).lower()}>"

    def _object(self, args: dict[str, Any]) -> list[str]:
        is_own = "localCmatrix" in args
        types = [
            self._type(
                args, "GM" if self._is_in_gm(args[it]) else "TSCM", args[f"{it}Format"], "U", args[f"{it}IsTrans"]
            )
            for it in "ab"
        ]
        types += [self._type(args, "CO1" if is_own else "GM", args["cFormat"], "T"), self._type(args, "GM", "ND", "S")]
        flags = (args["intrinsicsCheck"], args["isEnableChannelSplit"], not is_own)
        types.append(f"kMatmulConfig<{', '.join(str(bool(it)).lower() for it in flags)}>")
        key = (*types, *(args[it] for it in _TILING_FIELDS))
        if key in self._objects:
            self._current = self._objects[key]
            return []
        self._current = self._objects[key] = name = f"mm{len(self._objects)}"
        fields = _SHAPE | {it: it for it in _TILING_FIELDS}
        values = " ".join(f"{name}Tiling.{field} = {self._number(args[it])};" for field, it in fields.items())
        return [
            f"TCubeTiling {name}Tiling = OneCoreTiling(); {values}",
            f"matmul::MatmulImpl<{', '.join(types)}> {name};",
            f"{name}.SetSubBlockIdx(0); {name}.Init(&{name}Tiling, &pipe);",
        ]

    def _setters(self, args: dict[str, Any], output: dict[str, Any]) -> list[str]:
        def numbers(*names: str) -> str:
            return ", ".join(f"int({self._number(args[it])})" for it in names)

        calls = [f"SetOrgShape({numbers('orgM', 'orgN', 'orgKa', 'orgKb', 'orgKc')})"]
        calls.append(f"SetSingleShape({numbers('singleM', 'singleN', 'singleK')})")
        for it in "AB":
            calls.append(f"SetTensor{it}({self._tensor(args[it.lower()])}, bool({numbers(f'isTranspose{it}')}))")
        calls.append(f"SetBias({self._tensor(args['bias'])})" if "bias" in args else "ClearBias()")
        if "quantTensor" in output:
            calls.append(f"SetQuantVector({self._tensor(output['quantTensor'])})")
        elif output["hasQuantScalar"]:
            calls.append(f"SetQuantScalar({self._number(output['quantScalar'])})")
        return [f"{self._current}.{it};" for it in calls]

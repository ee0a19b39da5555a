"""One core's calls as Ascend C. Every number is read from a table in GM, so cases of one shape share their text."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from golden.export.matmul import MatmulPrinter
from reference_model.record import Call, Case, CoreProgram, Scalar, Tensor, Value
from specs import UsageError, get_api, get_dtype
from specs.schema import Api

_TILINGS = {"GemmTiling": "GetGemmTiling<{U}>({m}, {k}, {n})", "Conv2dTilling": "GetConv2dTiling<{U}>(pConv2dParams)"}
_LINES_SHOWN = 40


def needs_newer_cann(case: Case) -> bool:
    """Whether some call does not compile against the headers of CANN 8.1."""
    return any(_is_newer(call, case.target) for core in case.cores for call in core.calls)


def newer_arguments(case: Case) -> frozenset[tuple[str, object]]:
    """Those that CANN 8.1 lacks. A later release may lack one too, and yet have the rest."""
    own = ((call, it.args) for core in case.cores for call in core.calls for it in get_api(call.api).after_cann_8)
    return frozenset(it for call, args in own if args.items() <= call.args.items() for it in args.items())


def _is_newer(call: Call, target: str) -> bool:
    api, tensors = get_api(call.api), [it for it in call.args.values() if isinstance(it, Tensor)]
    return (api.traits == "newer" and any(it.trait for it in tensors)) or any(
        call.overload in (newer.overloads or api.overloads)
        and target in (newer.targets or api.targets)
        and (not newer.types or any(it.dtype in newer.types for it in tensors))
        and newer.args.items() <= call.args.items()
        for newer in api.after_cann_8
    )


def print_core(program: CoreProgram, offsets: Mapping[str, int]) -> tuple[str, list[int]]:
    """The body of a function of `data` and `n`, and what `n` must hold. `offsets` places each buffer in `data`."""
    printer = _Printer(program, offsets)
    lines = [line for call in program.calls if (line := printer.statement(call))]
    tensors = [f"LocalTensor<{printer.types.get(name, 'uint8_t')}> {it};" for name, it in printer.tensors.items()]
    # A TPipe sets flags of M_MTE1 on a cube core, so it makes way for a kernel that had none and uses them itself.
    has_pipe = any("opens_pipe" in get_api(it.api).facts for it in program.calls)
    clashes = not has_pipe and any(it.args.get("event") == "M_MTE1" for it in program.calls)
    return "\n".join(
        f"    {it}" for it in ["TPipe pipe;" + " pipe.Destroy();" * clashes, *tensors, *lines]
    ), printer.numbers


def calls_under_test(case: Case) -> list[str]:
    """For a reader: statements with their numbers in place, and without those that only stage the data."""
    lines = []
    for number, core in enumerate(case.cores):
        printer = _Literal(core, {it.name: 0 for it in case.buffers})
        statements = [(it, printer.statement(it)) for it in core.calls]
        shown = [text for call, text in statements if not call.staging] or [text for _, text in statements]
        lines += [f"// core {number}"] * (len(case.cores) > 1)
        lines += [
            line
            for it in filter(None, shown)
            for line in re.split(r"(?<=;) ", it.removeprefix("{ ").removesuffix(" }"))
        ]
    return (
        lines
        if len(lines) <= _LINES_SHOWN
        else [*lines[:_LINES_SHOWN], f"// and {len(lines) - _LINES_SHOWN} more lines"]
    )


def _word(text: object) -> str:
    """A name from a golden file, which must not be able to turn into other code."""
    if not re.fullmatch(r"\w+", str(text), re.ASCII):
        raise UsageError(f"{text!r} is no name in Ascend C")
    return str(text)


def _element(tensor: Tensor) -> str:
    name = get_dtype(tensor.dtype).name
    return f"TensorTrait<{name}>" if tensor.trait else name


class _Printer:
    def __init__(self, program: CoreProgram, offsets: Mapping[str, int]) -> None:
        self.offsets = offsets
        self.numbers: list[int] = []
        self.tensors: dict[str, str] = {}
        self._variables: dict[str, str] = {}
        self._renamed: dict[Tensor, str] = {}  # by Concat, for the next call that names the tensor
        self._serials = count()
        self._destroyed = False
        self._matmul = MatmulPrinter(program.calls, self._number, self._tensor, lambda it: it.base in offsets)
        used = (it for call in reversed(program.calls) for it in call.args.values() if isinstance(it, Tensor))
        self.types = {it.base: _element(it) for it in used}  # a queue's tensor has the type of its first use

    def _number(self, value: int) -> str:
        self.numbers.append(int(value) % (1 << 64))
        return f"n[{len(self.numbers) - 1}]"

    def _declared(self, name: str, prefix: str) -> str:
        self._variables[name] = f"{prefix}{next(self._serials)}"
        return self._variables[name]

    def _bound(self, name: str) -> str:
        return self.tensors.setdefault(name, f"t{len(self.tensors)}")

    def _tensor(self, tensor: Tensor) -> str:
        element, dtype = _element(tensor), get_dtype(tensor.dtype)
        if tensor.base in self.offsets:
            length = "0" if tensor.size is None else self._number(dtype.elements_in(tensor.size))
            text = f"Gm<{element}>(data + {self._number(self.offsets[tensor.base] + tensor.offset)}, {length})"
        elif tensor.base in self.tensors:
            text = self.tensors[tensor.base]
            if self.types[tensor.base] != element:
                text += f".ReinterpretCast<{element}>()"
            text += f"[{self._number(dtype.elements_in(tensor.offset))}]"
            if tensor.size is not None:
                text = f"Sized({text}, {self._number(dtype.elements_in(tensor.size))})"
        else:
            place = f"{self._number(tensor.offset)}, {self._number(tensor.size or 0)}"
            text = f"At<{element}>(TPosition::{_word(tensor.base)}, {place})"
        if tensor.shape:
            first = len(self.numbers)
            self.numbers += tensor.shape
            text = f"Shaped({text}, n + {first}, {len(tensor.shape)})"
        return text

    def _value(self, api: Api, name: str, value: Value) -> str:
        if isinstance(value, Tensor):
            return self._tensor(value)
        if isinstance(value, Scalar):
            return f"FromBits<{get_dtype(value.dtype).name}>({self._number(value.bits)})"
        parameter = api.parameters[name]
        if parameter.tags_in:
            return f"{parameter.tags_in}::{_word(value)}"
        if parameter.choices or parameter.type == "TPosition":
            return (
                _word(value) if parameter.type in ("FixpipeConfig", "pipe_t") else f"{parameter.type}::{_word(value)}"
            )
        if isinstance(value, str):
            return get_dtype(value).name if parameter.type == "typename" else self._variables[value]
        assert isinstance(value, int)
        if parameter.compile_time:
            return str(value).lower()
        return f"{parameter.type}({self._number(value)})"

    def statement(self, call: Call) -> str:
        api = get_api(call.api)
        args: dict[str, Any] = dict(call.args)
        if api.member_of == "Matmul":
            return self._matmul.statement(call)
        if api.member_of:
            return self._member(api, call.overload, args)
        template, setup, given = api.template_parameters(call.overload), [], []
        slots = {api.operands[name].type: it for name, it in args.items() if name in api.operands}
        types = {
            slot: get_dtype(slots[slot].dtype if slot in slots else args.get(slot) or "half").name for slot in api.slots
        }
        renamed: dict[Tensor, str] = {}
        kept = ""  # variables that outlast the call
        for name in api.ordinary_parameters(call.overload):
            if name in _TILINGS:
                sizes = {it: self._number(args[f"{it}Num"]) for it in "mkn"}
                setup.append(f"auto p{name} = {_TILINGS[name].format(**sizes, **types)};")
            elif name in api.structs:
                typed = f"<{types[slot]}>" if (slot := api.element_slot(name)) else ""
                setup += [f"{name}{typed} p{name};", *self._fields(api, name, f"p{name}", args)]
            elif name in api.parameters and api.parameters[name].unit == "UB addresses":
                # In the vendor's CPU mode an address is a pointer, and only a tensor knows it.
                places = (f"At<uint8_t>(TPosition::VECCALC, {self._number(it)}, 32)" for it in args[name])
                setup.append(f"uint64_t p{name}[] = {{{', '.join(f'(uint64_t){it}.GetPhyAddr()' for it in places)}}};")
            elif name in api.results(call.overload):
                declared = api.parameters[name].type.rstrip("&")
                given.append(self._declared(f"{args.get('result')}.{name}", "v"))
                kept += f"{types.get(declared, declared)} {given[-1]} = 0; "
                continue
            elif isinstance(args.get(name), tuple):
                setup.append(self._array(api.parameters[name].type.partition("[")[0], f"p{name}", args[name]))
            elif name in api.operands and api.operands[name].becomes:
                given.append(self._declared(name, "v"))
                kept += f"auto {given[-1]} = {self._tensor(args[name])}; "
                renamed[args[api.operands[name].becomes]] = given[-1]
                continue
            elif name in api.operands:
                tensor = self._renamed.pop(args[name], "") or self._tensor(args[name])
                tensor += f".ReinterpretCast<{spelled}>()" if (spelled := api.operands[name].spelled) else ""
                pointer = f"(__gm__ {_element(args[name])}*){tensor}.GetPhyAddr()"
                setup.append(f"auto p{name} = {pointer if name == 'address' else tensor};")
            else:
                default: Any = api.parameters[name].default
                given.append(self._value(api, name, args.get(name, default)))
                continue
            given.append(f"p{name}")
        self._renamed |= renamed
        if configs := list(self._configs(api, template, args)):
            setup += configs
        else:
            template = tuple(it for it in template if it not in api.configs)
        angled = self._template(api, template, args, slots)
        text = f"{api.written_as or api.in_cann_8 or api.name}{angled}({', '.join(given)});"
        if api.returns and args.get("result"):
            text = f"auto {self._declared(args['result'], 'v')} = {text}"
        return kept + (f"{{ {' '.join(setup)} {text} }}" if setup else text)

    def _template(self, api: Api, names: tuple[str, ...], args: dict[str, Any], slots: dict[str, Tensor]) -> str:
        """The template arguments, unless the compiler can work them out."""
        values: dict[str, Any] = {it: args.get(it, api.parameters[it].default) for it in names if it in api.parameters}
        fixed = {it: f"p{it}" for it in names if it in api.configs}
        is_deduced = not fixed and not (slots.keys() & set(api.slots)) - set(names)
        if is_deduced and all(value == api.parameters[name].default for name, value in values.items()):
            return ""
        fixed |= {slot: _element(it) for slot, it in slots.items()}
        texts = [fixed.get(it) or self._value(api, it, values[it]) for it in names]
        if "isSetFMatrix" in values:
            texts[1:] = [f"kResets{int(values['isSetFMatrix'])}{int(values['isSetPadding'])}"]
        return f"<{', '.join(texts)}>"

    def _configs(self, api: Api, template: tuple[str, ...], args: dict[str, Any]) -> Iterator[str]:
        """Each that is not the default. A constructor may need all of its fields, but CANN 8.1 lacks the newer ones."""
        newer = {name for it in api.after_cann_8 for name in it.args}
        for name in (it for it in template if it in api.configs):
            values: dict[str, Any] = {it: args.get(it, api.parameters[it].default) for it in api.structs[name]}
            if values != api.default_config(name):
                fields = [it for it in values if it not in newer or values[it] != api.parameters[it].default]
                texts = (self._value(api, it, values[it]) for it in fields)
                yield f"static constexpr {name} p{name} = {{{', '.join(texts)}}};"

    def _array(self, element: str, name: str, values: tuple[int, ...]) -> str:
        items = [f"{'uint32_t' if element == 'SliceInfo' else element}({self._number(it)})" for it in values]
        if element == "SliceInfo":
            items = [f"{{{', '.join(items[at : at + 5])}}}" for at in range(0, len(items), 5)]
        return f"{element} {name}[] = {{{', '.join(items)}}};"

    def _fields(self, api: Api, struct: str, path: str, args: dict[str, Any]) -> Iterator[str]:
        for field in api.structs[struct]:
            member = f"{path}.{api.member_name(field)}"
            if field in api.members:
                yield from self._fields(api, api.members[field], member, args)
            elif isinstance(args.get(field), tuple):
                yield from (f"{member}[{at}] = {self._number(it)};" for at, it in enumerate(args[field]))
            elif field in args:
                yield f"{member} = {self._value(api, field, args[field])};"
            elif isinstance(default := api.parameters[field].default, int) and default and api.parameters[field].limits:
                # The vendor's defaults differ between its structs, and between its releases.
                yield f"{member} = {default:d};"

    def _member(self, api: Api, overload: str, args: dict[str, Any]) -> str:
        """A constructor, or a call on its first argument. With no such argument it is the TPipe's."""
        if "opens_pipe" in api.facts:
            return "pipe.Init();" if self._destroyed else ""
        self._destroyed |= "ends_pipe" in api.facts
        template = [self._value(api, it, args[it]) for it in api.template_parameters(overload) if it in args]
        name = f"{api.name}<{', '.join(template)}>" if template else api.name
        if "name" in args:
            given = [self._given(api, it, args[it]) for it in api.ordinary_parameters(overload) if it != "name"]
            return f"{name} {self._declared(args['name'], 'q')}" + f"({', '.join(given)})" * bool(given) + ";"
        if "que" in args and args.keys() & {"tensor", "result"}:
            return self._queue_call(api.name, overload, args, self._variables[args["que"]], template)
        names = [it for it in api.ordinary_parameters(overload) if it != "result" and args.get(it, "") != ""]
        given = [self._value(api, it, args[it]) for it in names]
        has_receiver = names and (names[0] == "owner" or api.member_of != "TPipe")
        receiver = given.pop(0) if has_receiver else "pipe"
        kept = f"auto {self._declared(args['result'], 'v')} = " if args.get("result") else ""
        return f"{kept}{receiver}.{name}({', '.join(given)});"

    def _given(self, api: Api, name: str, value: Value) -> str:
        """A constructor takes GM by its address."""
        text = self._value(api, name, value)
        return f"(__gm__ uint8_t*){text}.GetPhyAddr()" if isinstance(value, Tensor) else text

    def _queue_call(self, name: str, overload: str, args: dict[str, Any], que: str, ends: list[str]) -> str:
        bound = args.get("result") or args["tensor"]
        tensor, element = self._bound(bound), self.types.get(bound, "uint8_t")
        angled = f"<{', '.join([*ends, element])}>"
        if overload == "part":
            size = get_dtype(element.removeprefix("TensorTrait<").rstrip(">")).elements_in(args["len"])
            length = self._number(size)  # given twice: the vendor's code gets the size of a TensorTrait part wrong
            return f"{tensor} = Sized({que}.GetWithOffset{angled}({length}, {self._number(args['offset'])}), {length});"
        if "result" in args and overload != "in-place":
            return f"{tensor} = {que}.{name}{angled}();"
        return f"{que}.{name}{angled}({tensor});"


class _Literal(_Printer):
    def _number(self, value: int) -> str:
        return str(int(value))

    def _tensor(self, tensor: Tensor) -> str:
        if tensor.base not in self.offsets:
            return super()._tensor(tensor)
        return f"{_word(tensor.base)}Gm[{get_dtype(tensor.dtype).elements_in(tensor.offset)}]"

"""The C++ enums, structs and functions that follow from the specs."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from msgspec.structs import replace

from reference_model.execution.binding import by_route
from specs.catalog import enums, get_api, shipped
from specs.schema import Api, Parameter, Target

_GLOBAL_ENUMS = {"pipe_t": "enum", "QuantMode_t": "enum class"}
_FIELD_ALIASES = {"DataCopyParams": {"srcStride": "srcGap", "dstStride": "dstGap"}}
# The vendor's constructor ends with a padding. Only PAD_NONE is declared, so its value is of no use.
_OTHER_CONSTRUCTORS = {
    "DataCopyEnhancedParams": (
        "DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t value, uint8_t store, bool relu, pad_t, "
        "uint64_t) : DataCopyEnhancedParams(mode, scale, value, store, relu) {}"
    )
}
# The vendor's other choices. Shared headers name them in branches that few kernels take.
_NOT_MODELLED = {
    "FmatrixMode": ("FMATRIX_RIGHT",),
    "TPosition": ("SPM", "SHM", "C2PIPE2LOCAL", "MAX"),
    "DataFormat": ("NCDHW", "NDC1HWC0", "FRACTAL_Z_3D"),
    "BlockMode": ("BLOCK_MODE_SMALL_CHANNEL", "BLOCK_MODE_DEPTHWISE"),
}
# Template arguments that are references to structs: the declaration, and the value of the parameter.
_LOAD_CONFIG = "const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG"
_BY_REFERENCE = {
    ("Fixpipe", "config"): (
        "const FixpipeConfig& config = CFG_ROW_MAJOR",
        'call.Text("config", config.format == CO2Layout::NZ ? "CFG_NZ" : "CFG_ROW_MAJOR");',
    ),
    ("LoadData", "isSetFMatrix"): (_LOAD_CONFIG, 'call.Flag("isSetFMatrix", config.isSetFMatrix);'),
    ("LoadData", "isSetPadding"): (_LOAD_CONFIG, 'call.Flag("isSetPadding", config.isSetPadding);'),
}
# The vendor's other headers. All that the model has of them is in kernel_operator.h.
_OTHER_HEADERS = (
    "ascendc/host_api/tiling/template_argument.h", "template_argument.h", "utils/tiling/template_argument.h",
    "kernel_operator_list_tensor_intf.h", "kernel_basic_intf.h",
    "basic_api/kernel_basic_intf.h", "basic_api/kernel_operator_list_tensor_intf.h", "kernel_vec_intf.h",
    "kernel_cube_intf.h", "kernel_operator_intf.h", "kernel_common.h", "kernel_utils.h", "kernel_log.h",
    "kernel_type.h", "kernel_tpipe.h", "kernel_tensor.h", "cpu_debug_launch.h",
    "utils/debug/asc_printf.h", "utils/debug/asc_assert.h", "graph/c_types.h",
)  # fmt: skip
_MATMUL_HEADERS = {
    "registration": ("matmul_intf.h", "matmul/matmul_intf.h"),
    "matmul": ("matmul/matmul.h", "matmul/matmul_client.h", "matrix/matmul/matmul.h", "matrix/matmul/matmul_client.h"),
    "config": ("matmul/tiling.h", "matmul/matmul_config.h", "matmul/constant_tiling.h", "matrix/matmul/tiling.h"),
    "tiler": tuple(
        f"matmul/{it}.h" for it in ("matmul_tiling", "matmul_tiling_base", "matmul_tilingdata", "bmm_tiling")
    ),
}


@cache
def headers() -> dict[str, str]:
    """The text of each generated header, by its include path."""
    apis = [it for it in shipped().apis.values() if not it.member_of and not it.facts.get("built_in")]
    structs = {name: _struct(api, name) for api in apis for name in api.structs}
    named = dict.fromkeys(name for api in apis for name in api.tilings)
    tilings = [declared_in("AscendC::tiling", it, structs.pop(it)) for it in named]
    aliases = [f"using {alias} = {name};" for api in apis for alias, name in api.struct_aliases.items()]
    lines = [*structs.values(), *aliases, *functions_of([it for it in apis if not it.header])]
    return {
        **dict.fromkeys(_OTHER_HEADERS, '#include "kernel_operator.h"\nnamespace matmul {}\n'),
        **{
            f"{top}/{path}": f'#include "ascheck/matmul/{ours}.h"\n'
            for ours, paths in _MATMUL_HEADERS.items()
            for path in paths
            for top in ("lib", "adv_api", "tiling")[: 2 + (ours == "tiler")]
        },
        "adv_api/kernel_tiling.h": '#include "ascheck/matmul/config.h"\n',
        "ascheck/chip.h": "\n".join(["#pragma once", *map(_chip, shipped().targets.values()), ""]),
        "ascheck/enums.h": "\n".join(["#pragma once", *_enums(), ""]),
        "ascheck/tilings.h": "\n".join(["#pragma once", "#include <cstdint>", *tilings, ""]),
        "ascheck/apis.h": "\n".join(["#pragma once", "namespace AscendC {", *lines, "}", ""]),
    }


def declared_in(namespace: str, name: str, struct: str) -> str:
    """A struct that is defined under its full name, so that nothing takes it for a kernel's own."""
    return f"namespace {namespace} {{ struct {name}; }}\n{struct.replace(name, f'{namespace}::{name}', 1)}"


def functions_of(apis: list[Api]) -> list[str]:
    functions: dict[str, str] = {}
    for api in apis:
        for name, overload in product(api.spellings, api.overloads):
            functions.setdefault(*_function(api, overload, name))
            if api.facts.get("counted_by"):
                functions.setdefault(*_function(api, overload, name, api.counts(overload)))
    lines = [f"{head} {{\n{body}\n}}" for head, body in functions.items()]
    return lines + [text for api in apis for text in _addressable(api)]


def _chip(target: Target) -> str:
    """What host code can ask of the platform."""
    sizes = dict.fromkeys(("BT", "FB"), 0) | {name: it.size for name, it in target.memories.items()}
    facts = {f"{name}Bytes": size for name, size in (sizes | {"UB": target.host_ub_size}).items()}
    facts |= {f"{kind.title()}Cores": count for kind, count in target.cores.items()}
    listed = ", ".join(f"k{name} = {value}" for name, value in facts.items())
    return f"#if __NPU_ARCH__ == {target.npu_arch}\nnamespace ascheck::chip {{ constexpr unsigned {listed}; }}\n#endif"


def _enums() -> Iterator[str]:
    yield "namespace ascheck { [[noreturn]] void RefuseChoice(const char* detail); }"  # host code has no bridge.h
    for name, choices in enums().items():
        if name in ("FixpipeConfig", "CubeFormat"):  # a struct with two constants, and an enum of Matmul's headers
            continue
        full = name if name in _GLOBAL_ENUMS else f"AscendC::{name}"
        others = [it for it in _NOT_MODELLED.get(name, ()) if it not in choices]
        declaration = f"{_GLOBAL_ENUMS.get(name, 'enum class')} {name} {{ {', '.join([*choices, *others])} }};"
        refusals = "".join(
            f'if (value == {full}::{it}) RefuseChoice("{name}::{it} is not modelled"); ' for it in others
        )
        yield declaration if name in _GLOBAL_ENUMS else f"namespace AscendC {{ {declaration} }}"
        texts = ", ".join(f'"{it}"' for it in choices)
        yield (
            f"namespace ascheck {{ inline const char* Name({full} value) {{ static const char* names[] = {{{texts}}}; "
            f'{refusals}return unsigned(value) < {len(choices)} ? names[int(value)] : "?"; }} }}'
        )
    waits = " || ".join(f"event == AscendC::HardEvent::{it}" for it in enums()["HardEvent"] if it.endswith("_S"))
    yield f"namespace ascheck {{ constexpr bool IsWaitedForByScalar(AscendC::HardEvent event) {{ return {waits}; }} }}"


def _default(parameter: Parameter) -> str:
    value = parameter.default
    if parameter.choices:
        return f"{parameter.type}::{value}"
    return "{}" if parameter.length else str(value + 0 if isinstance(value, int | float) else 0)


def _declarator(name: str, parameter: Parameter) -> str:
    base, bracket, length = parameter.type.partition("[")
    return f"{base} {name}{bracket}{length}"


def _struct(api: Api, name: str) -> str:
    slot, names = api.element_slot(name), api.structs[name]
    lines = [f"{f'template <typename {slot}> ' if slot else ''}struct {name} {{"]
    for field in names:
        if inner := api.members.get(field):
            lines.append(f"    {inner}{f'<{slot}>' if api.element_slot(inner) else ''} {field};")
            continue
        if field in api.operands:
            lines.append(f"    LocalTensor<{api.operands[field].type}> {field};")
            continue
        parameter, alias = api.parameters[field], _FIELD_ALIASES.get(name, {}).get(field)
        member = f"{_declarator(api.member_name(field), parameter)} = {_default(parameter)};"
        lines.append(f"    union {{ {member} {parameter.type} {alias}; }};" if alias else f"    {member}")
    if name in api.configs:  # an aggregate, so that it can be a constant
        values = (_default(replace(api.parameters[it], default=to)) for it, to in api.default_config(name).items())
        return "\n".join([*lines, "};", f"inline constexpr {name} {api.configs[name].name}{{{', '.join(values)}}};"])
    if not api.members and name not in api.tilings and api.constructors.get(name) != ():
        lines.append(f"    {name}() {{}}")
        # The vendor's longer constructors leave out up to three fields that were added later.
        prefixes = (names[:count] for count in range(len(names) - 3 * (len(names) > 8), len(names) + 1))
        lines += [_constructor(api, name, it) for it in api.constructors.get(name, prefixes)]
    return "\n".join([*lines, _OTHER_CONSTRUCTORS.get(name, "") + "};"])


def _constructor(api: Api, struct: str, fields: tuple[str, ...]) -> str:
    tensors = {name: Parameter(type=f"LocalTensor<{it.type}>&") for name, it in api.operands.items()}
    parameters = {it: tensors.get(it) or api.parameters[it] for it in fields}
    steps = (
        f"for (int at = 0; at < {it.length}; ++at) {name}[at] = {name}In[at];" if it.length else f"{name} = {name}In;"
        for name, it in parameters.items()
    )
    given = ", ".join(f"const {_declarator(f'{name}In', it)}" for name, it in parameters.items())
    return f"    {struct}({given}) {{ {' '.join(steps)} }}"


def _send(api: Api, name: str, value: str) -> Iterator[str]:
    """The statements that put one argument into the call."""
    if name in api.operands:
        if origin := api.operands[name].becomes:
            yield f"{value} = {origin};"
        yield f"if ({value}.window.position) " * bool(api.operands[name].used_if) + f'{value}.Put(call, "{name}");'
    elif fields := api.structs.get(api.members.get(name, name)):
        if name in api.optional_structs and (tensor := api.facts.get("shaped_by")):
            value = f"ascheck::OrShapeOf({value}, {tensor}.window)"
        yield from (it for field in fields for it in _send(api, field, f"{value}.{api.member_name(field)}"))
    elif (api.name, name) in _BY_REFERENCE:
        yield _BY_REFERENCE[api.name, name][1]
    elif (parameter := api.parameters[name]).type == "typename":
        yield f'call.Text("{name}", ascheck::TypeName<{value}>());'
    elif parameter.is_result or parameter.filled_if:
        return
    elif parameter.choices:
        yield f'call.Text("{name}", ascheck::Name({value}{"::kChoice" * bool(parameter.tags_in)}));'
    elif parameter.type == "SliceInfo[]":
        yield f'ascheck::PutSlices(call, "{name}", {value}, dimValue);'
    elif parameter.extent:
        window = ", ascheck::kUbWindow" * (parameter.unit == "UB addresses")
        yield f'call.Array<{parameter.extent}>("{name}", {value}{window});'
    else:
        yield f'call.{"Scalar" if parameter.type in (*api.slots, "half", "float") else "Number"}("{name}", {value});'


def _template_parameter(api: Api, name: str) -> str:
    if (api.name, name) in _BY_REFERENCE:
        return _BY_REFERENCE[api.name, name][0]
    if name in api.configs:
        return f"const {name}& given{name} = {api.configs[name].name}"
    parameter = api.parameters.get(name)
    if parameter is None or parameter.type == "typename" or parameter.tags_in:
        return f"typename {name}{' = void' if parameter and parameter.default is not None else ''}"
    return f"{parameter.type} {name}{f' = {_default(parameter)}' if parameter.default is not None else ''}"


def _parameter(api: Api, name: str, typed: set[str], *, with_default: bool) -> str:
    def element(slot: str) -> str:
        # A tensor fixes the type, so that a literal beside it converts.
        return f"PrimT<{slot}>" if slot in typed else slot

    if operand := api.operands.get(name):
        return f"{'const ' * (not operand.becomes)}ascheck::Tensor<{operand.spelled or operand.type}>& {name}"
    if name in api.tilings:
        return f"const tiling::{name}& given{name}"
    if name in api.structs:
        slot = api.element_slot(name)
        return f"const {name}{f'<{element(slot)}>' if slot else ''}& given{name}{' = {}' * with_default}"
    parameter = api.parameters[name]
    if parameter.is_result or parameter.filled_if:
        return _declarator(name, parameter)
    declared = f"{element(parameter.type)} {name}" if parameter.type in api.slots else _declarator(name, parameter)
    return f"const {declared}{f' = {_default(parameter)}' if with_default else ''}"


def _addressable(api: Api) -> Iterator[str]:
    """Kernels pass the likes of Add by address, which needs the vendor's very parameters, with no place among them.

    A call prefers the first of this pair, as the more special, and so keeps its line.
    """
    arguments = api.overloads.get("framework-space" if api.header else "count", ("",))
    *tensors, count = (it for it in arguments if it != "isReuseSource")
    if count != "count" or not tensors or set(tensors) - set(api.operands) or len(api.slots) > 1:
        return
    if api.executor != "vector" and not api.header:
        return
    reuse, given = (", bool reuse = false", "<T, reuse>") if "isReuseSource" in arguments else ("", "")
    counted = "uint32_t count" if api.header else "const int32_t& count"
    parameters = ", ".join([*(f"const L<T>& {it}" for it in tensors), counted])
    call = f"{api.name}{given}({', '.join(f'(const ascheck::Tensor<T>&){it}' for it in tensors)}, count"
    for name in (api.name, *api.aliases):
        yield (
            f"template <typename T{reuse}> void {name}({parameters.replace('L<', 'LocalTensor<')}, "
            f"ascheck::Where at = ascheck::Here()) {{ {call}, at); }}\n"
            f"template <typename T{reuse}, template <typename> class L = LocalTensor, "
            f"typename = std::enable_if_t<std::is_same_v<L<T>, LocalTensor<T>>>> void {name}({parameters}) "
            f'{{ {call}, ascheck::Here("a call through a pointer", 0)); }}'
        )


def _function(api: Api, overload: str, name: str, counts: dict[str, str] | None = None) -> tuple[str, str]:
    """`counts` are the arguments that this form leaves out, each with the tensor whose size it takes."""
    counts = counts or {}
    template, arguments = api.template_parameters(overload), api.overloads[overload]
    arguments = tuple(it for it in arguments if it != "result")
    ordinary = [it for it in arguments if it not in template and it not in counts]
    required = [at for at, it in enumerate(ordinary) if not api.is_optional(it)]
    typed = {api.operands[it].type for it in arguments if it in api.operands}
    last = max(required, default=-1)
    parameters = [_parameter(api, it, typed, with_default=at > last) for at, it in enumerate(ordinary)]
    angled = ", ".join(dict.fromkeys(_template_parameter(api, it) for it in template + api.deduced_slots(overload)))
    # Where another overload has a tensor in the place of a scalar, that scalar's type must not take the tensor.
    for slot in sorted({it.type for it in api.operands.values()} & {*template} - typed):
        angled += f", std::enable_if_t<std::is_constructible_v<float, {slot}>, int> = 0" * (slot in api.parameters)
    head = f"{f'template <{angled}>' if angled else 'inline'} {api.returns or 'void'} {name}("
    head += ", ".join([*parameters, "ascheck::Where at = ascheck::Here()"]) + ")"
    # The model tells the plain forms of DataCopy apart by their memories.
    shared = api.written_as and overload in get_api(api.written_as).overloads
    sent_as = api.written_as if shared and api in by_route(api.written_as, overload).values() else api.name
    steps = [f'ascheck::Call call("{sent_as}", "{overload}", at);']
    steps = [f"const uint32_t {it} = {tensor}.GetSize();" for it, tensor in counts.items()] + steps
    steps += [step for it in arguments for step in _send(api, it, f"given{it}" if it in api.structs else it)]
    for tiling, field, origin in api.changed_fields(overload):
        given = f"given{tiling}"
        steps.append(f"if ({given}.{origin}) const_cast<tiling::{tiling}&>({given}).{field} = {given}.{origin};")
    if api.facts.get("waits_for_cores"):
        steps = ["for (;; ascheck::LetOthersRun()) {", *steps, "if (!call.Ask()) return;", "}"]
    elif results := api.results(overload):
        steps.append(f"call.AskInto({', '.join(results)});")
    elif array := api.filled_array(overload):
        filled = api.parameters[array]
        steps.append(f"if ({filled.filled_if}) call.AskIntoArray({array}, {filled.length}); else call.Send();")
    elif api.returns:
        steps.append(f"return call.AskFor<{api.returns}>();")
    elif holds := api.facts.get("holds_scalar_code"):
        # Scalar code may then look at GM through a raw pointer, so the model must have caught up.
        steps.append(f"if ({holds}) call.Ask(); else call.Send();")
    else:
        steps.append("call.Send();")
    return head, "\n".join(f"    {it}" for it in steps)

"""The history of one element, in words."""

from collections.abc import Iterator

from golden.describe import value_text
from reference_model.tracing import Element


def explanation(element: Element, depth: int = 0) -> Iterator[str]:
    """A line for the element, and below it those that it was made from."""
    value, memory, indent = element.value, element.memory, "  " * depth
    place = ""
    if memory:
        index = element.address // value.dtype.size_of(1)
        place = f"{memory.name}[{index}]" if memory.space == "GM" else f"{memory.name}+{element.address}"
    name = ": ".join(filter(None, (element.role, place)))
    yield f"{indent}{name} = {value_text(value.data, 0, value.dtype)}{_writer(element)}"
    for source in element.sources or ():
        yield from explanation(source, depth + 1)
    yield from (f"{indent}  and more of {it}" for it in element.more_of)


def _writer(element: Element) -> str:
    if (step := element.step) is None:
        return "" if element.value.is_written.all() else ", which nothing wrote"
    by = f"{step.origin}, core {step.core}"
    if step.work is None:
        return f", from scalar code: {by}"
    if step.result is None:
        return f", left as scratch by {by}"
    return f", from {by}{' (not followed further)' * (element.sources is None)}"

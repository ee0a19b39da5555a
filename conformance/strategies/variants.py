"""The combinations of types, rounding mode and call form that an API has on a target."""

from dataclasses import dataclass
from functools import cache, cached_property

from specs import get_api, get_dtype, get_target
from specs.schema import Api, DType, Form, Signature, Target


@dataclass(frozen=True, eq=False)
class Variant:
    """Each is made once, so it is its own key."""

    api: Api
    target: Target
    signature: Signature | None
    mode: str
    form_name: str

    @cached_property
    def form(self) -> Form:
        return self.api.forms[self.form_name]

    def slot(self, name: str = "T") -> DType:
        """The type in a slot. A fixed type stands for itself."""
        return get_dtype(self.signature.types.get(name, name) if self.signature else name)

    @property
    def source(self) -> DType:
        """The type of the first operand that is read; of dst, if there is none."""
        return self.dtype(next((name for name, it in self.api.operands.items() if it.access == "read"), "dst"))

    @cached_property
    def _dtypes(self) -> dict[str, DType]:
        return {}

    def dtype(self, operand: str) -> DType:
        """The type that a tensor is declared with."""
        return self._dtypes.get(operand) or self._dtypes.setdefault(operand, self.slot(self.api.operands[operand].type))

    def lane_type(self, operand: str) -> DType:
        """The type that counts and masks refer to."""
        runs_as = self.signature and self.signature.runs_as
        return get_dtype(runs_as) if runs_as else self.dtype(operand)

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.api.name, self.signature, self.mode, self.form_name) if part)


@cache
def variants_by_type(api: str, target: str) -> tuple[tuple[Variant, ...], ...]:
    """One group for each row of types and each mode, holding its call forms."""
    spec, chip = get_api(api, target), get_target(target)
    rows: tuple[Signature | None, ...] = spec.signatures.get(chip.name, (None,))
    return tuple(
        tuple(Variant(spec, chip, row, mode, form) for form in spec.forms_on(chip.name, row))
        for row in rows
        if spec.forms_on(chip.name, row) or not spec.forms
        for mode in (row.modes if row and row.modes else ("",))
    )


@cache
def variants(api: str, target: str) -> tuple[Variant, ...]:
    return tuple(variant for group in variants_by_type(api, target) for variant in group)

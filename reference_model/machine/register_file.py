"""Registers outlast a kernel, so each holds an unknown value until this kernel sets it."""

from dataclasses import dataclass, field

from reference_model.errors import Origin


@dataclass
class RegisterFile:
    """Assigning to a register makes it known. An unknown one holds the value that the model goes on with."""

    # By name: the call that left it unknown, or None if it is as the kernel before left it.
    unknown: dict[str, Origin | None] = field(default_factory=dict)

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        self.unknown.pop(name, None)

    def forget(self, name: str, left_by: Origin | None = None) -> None:
        self.unknown[name] = left_by

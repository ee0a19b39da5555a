"""The ranges of UB that CheckLocalMemoryIA watches."""

from dataclasses import dataclass

from reference_model.errors import Origin
from reference_model.machine.hazards import AccessKind
from reference_model.machine.memory import Region

_UNITS = {"S": "Scalar", "V": "Vector"}


@dataclass(frozen=True, slots=True)
class Watch:
    region: Region
    flags: frozenset[str]  # the fields that are set, such as isMteRead
    origin: Origin

    def trips(self, pipe: str, region: Region, kind: AccessKind) -> bool:
        flag = f"is{_UNITS.get(pipe, 'Mte')}{'Read' if kind == 'read' else 'Write'}"
        return flag in self.flags and self.region.overlaps(region)

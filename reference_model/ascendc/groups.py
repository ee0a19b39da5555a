"""A barrier between two groups of vector cores."""

from operator import index as integer

from reference_model.ascendc.context import fresh_name, issue
from reference_model.ascendc.templates import Templated
from reference_model.ascendc.tensors import GmAddress
from reference_model.record import Tensor


class GroupBarrier(metaclass=Templated):
    """`GroupBarrier[PipeMode.MTE3_MODE](workspace, arriveSize, waitSize)`."""

    def __init__(self, pipeMode: str, groupWorkspace: GmAddress, arriveSize: int, waitSize: int) -> None:
        self.name = fresh_name("GroupBarrier")
        workspace = Tensor(groupWorkspace.buffer, "uint8_t", groupWorkspace.offset)
        sizes = {"arriveSize": integer(arriveSize), "waitSize": integer(waitSize)}
        issue("GroupBarrier", name=self.name, groupWorkspace=workspace, pipeMode=str(pipeMode), **sizes)

    def Arrive(self, arriveIndex: int) -> None:
        issue("Arrive", barrier=self.name, index=integer(arriveIndex))

    def Wait(self, waitIndex: int) -> None:
        issue("Wait", barrier=self.name, index=integer(waitIndex))

    def GetWorkspaceLen(self) -> int:
        return issue("GetWorkspaceLen", barrier=self.name)

"""The ways to pass a tile from one pipe to the next. Each gives the calls for one step of a tile's life."""

from dataclasses import dataclass

from conformance.strategies.kernel import call
from reference_model.record import Call


def flag(api: str, event: str, event_id: int | str) -> Call:
    return call(api, eventID=event_id, event=event)


@dataclass
class Channel:
    """Barriers alone order the pipes. `forward` is the event from the filling pipe to the draining one."""

    name: str
    forward: str
    buffers: int

    @property
    def position(self) -> str:
        return "VECIN" if self.forward.startswith("MTE2") else "VECOUT"

    @property
    def backward(self) -> str:
        return "_".join(reversed(self.forward.split("_")))

    def tensor(self, tile: int) -> str:
        return f"{self.name}_{tile % self.buffers}"

    def open(self, owner: str, size: int) -> list[Call]:
        calls = []
        for slot in range(self.buffers):
            name = f"{self.name}_buf{slot}"
            calls += [
                call("TBuf", name=name, position=self.position),
                call("InitBuffer", "buffer", owner=owner, que=name, len=size),
                call("Get", "whole", que=name, result=self.tensor(slot)),
            ]
        return calls

    def acquire(self, tile: int) -> list[Call]:
        return []

    def publish(self, tile: int) -> list[Call]:
        return []

    def receive(self, tile: int) -> list[Call]:
        return self._order(self.forward)

    def release(self, tile: int) -> list[Call]:
        return self._order(self.backward)

    def close(self, *, frees_events: bool) -> list[Call]:
        return []

    def _order(self, event: str) -> list[Call]:
        return [call("PipeBarrier", pipe="PIPE_ALL")]


class FetchChannel(Channel):
    """A flag set and waited for at once, with an ID that is only borrowed."""

    def _order(self, event: str) -> list[Call]:
        fetch = call("FetchEventID", result="fetched", event=event)
        return [fetch, flag("SetFlag", event, "fetched"), flag("WaitFlag", event, "fetched")]


@dataclass
class FlagChannel(Channel):
    """Ping-pong by hand. Each buffer has a flag in each direction, and the backward one starts raised."""

    first_id: int | None = None  # None: the IDs come from AllocEventID

    def _id(self, event: str, tile: int) -> int | str:
        slot = tile % self.buffers
        return f"{self.name}_{event}_{slot}" if self.first_id is None else self.first_id + slot

    def _flags(self) -> list[tuple[str, int | str]]:
        return [
            (event, self._id(event, slot)) for slot in range(self.buffers) for event in (self.forward, self.backward)
        ]

    def open(self, owner: str, size: int) -> list[Call]:
        taken = [call("AllocEventID", result=it, event=event) for event, it in self._flags() if isinstance(it, str)]
        return [*super().open(owner, size), *taken, *(it for slot in range(self.buffers) for it in self.release(slot))]

    def acquire(self, tile: int) -> list[Call]:
        return [flag("WaitFlag", self.backward, self._id(self.backward, tile))]

    def publish(self, tile: int) -> list[Call]:
        return [flag("SetFlag", self.forward, self._id(self.forward, tile))]

    def receive(self, tile: int) -> list[Call]:
        return [flag("WaitFlag", self.forward, self._id(self.forward, tile))]

    def release(self, tile: int) -> list[Call]:
        return [flag("SetFlag", self.backward, self._id(self.backward, tile))]

    def close(self, *, frees_events: bool) -> list[Call]:
        given_back = [flag("ReleaseEventID", event, it) for event, it in self._flags() if isinstance(it, str)]
        return [*(it for slot in range(self.buffers) for it in self.acquire(slot)), *given_back]


@dataclass
class QueueChannel(Channel):
    depth: int = 1

    def _declaration(self) -> Call:
        return call("TQue", name=self.name, position=self.position, depth=self.depth)

    def open(self, owner: str, size: int) -> list[Call]:
        return [
            self._declaration(),
            call("InitBuffer", "queue", owner=owner, que=self.name, num=self.buffers, len=size),
        ]

    def acquire(self, tile: int) -> list[Call]:
        return [call("AllocTensor", "returning" if self.depth else "in-place", que=self.name, result=self.tensor(tile))]

    def publish(self, tile: int) -> list[Call]:
        return [call("EnQue", que=self.name, tensor=self.tensor(tile))]

    def receive(self, tile: int) -> list[Call]:
        if self.depth:
            return [call("DeQue", "returning", que=self.name, result=self.tensor(tile))]
        return [call("DeQue", "in-place", que=self.name, tensor=self.tensor(tile))]

    def release(self, tile: int) -> list[Call]:
        return [call("FreeTensor", que=self.name, tensor=self.tensor(tile))]

    def close(self, *, frees_events: bool) -> list[Call]:
        return [call("FreeAllEvent", que=self.name)] if frees_events and self.depth else []


class BindChannel(QueueChannel):
    """One block serves the copy in and the copy out. To compute between them, each hand-over names its positions."""

    def _declaration(self) -> Call:
        return call("TQueBind", name=self.name, srcPosition="VECIN", dstPosition="VECOUT", depth=self.depth)

    def hand_over(self, tile: int, src: str, dst: str) -> list[Call]:
        return [
            call("EnQue", "positions", que=self.name, tensor=self.tensor(tile), srcPosition=src, dstPosition=dst),
            call("DeQue", "positions", que=self.name, result=self.tensor(tile), srcPosition=src, dstPosition=dst),
        ]

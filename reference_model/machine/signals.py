"""Flags between cores. A signal carries what its senders knew to be finished, so races are found across it."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from reference_model.errors import Finding, Origin, RuleError
from reference_model.machine.hazards import Knowledge
from specs.catalog import get_rule

_MOST_PENDING = 15


class Blocked(Exception):
    """The core must wait for others. Whoever runs it makes the same call again later."""

    def __init__(self, origin: Origin, what: str, may_go_on: Callable[[], bool]) -> None:
        super().__init__(f"{origin} waits for {what}")
        self.origin, self.may_go_on = origin, may_go_on


def deadlock(blocked: Sequence[Blocked]) -> RuleError:
    """For when every core that has not ended is blocked."""
    detail = f"no core is left to end the wait of {len(blocked)}: {'; '.join(dict.fromkeys(map(str, blocked[:4])))}"
    return RuleError(Finding(get_rule("deadlock"), detail, blocked[0].origin))


def merged(parts: Iterable[Knowledge]) -> Knowledge:
    total: Knowledge = {}
    for part in parts:
        for core, clock in part.items() - total.items():
            total[core] = tuple(map(max, total[core], clock)) if core in total else clock
    return total


@dataclass
class Group:
    """One core's GroupBarrier. The two lists are shared: each has what a core knew when it arrived, or had waited."""

    arrivals: list[Knowledge]
    waits: list[Knowledge]
    arrive_size: int
    wait_size: int
    round: int = 1
    has_arrived: bool = False


class _Counter:
    def __init__(self) -> None:
        self.ready: deque[Knowledge] = deque()
        self.taken_at: list[int] = []  # the scalar pipe's clock at each wait


class Signals:
    def __init__(self) -> None:
        self.tallies: dict[object, list[Knowledge]] = defaultdict(list)  # counters in GM that only ever rise
        self._sent: dict[object, dict[int, deque[Knowledge]]] = {}
        self._counters: dict[tuple[int, object], _Counter] = defaultdict(_Counter)

    def send(
        self, flag: object, senders: tuple[int, ...], receivers: tuple[int, ...], core: int, origin: Origin,
        known: Knowledge,
    ) -> None:  # fmt: skip
        """The receivers get one signal when each of the senders has sent one."""
        queues = self._sent.setdefault((flag, senders, receivers), {it: deque() for it in senders})
        queues[core].append(known)
        if not all(queues.values()):
            return
        known = merged([it.popleft() for it in queues.values()])
        for receiver in receivers:
            counter = self._counters[receiver, flag]
            counter.ready.append(known)
            surely_taken = bisect_right(counter.taken_at, known.get(receiver, (0,))[0])
            pending = len(counter.ready) + len(counter.taken_at) - surely_taken
            if pending > _MOST_PENDING and isinstance(flag, int):  # the others are kept by software
                detail = f"core {receiver} may have {pending} signals of flag {flag} waiting; allowed: {_MOST_PENDING}"
                raise RuleError(Finding(get_rule("cross-flag-count"), detail, origin))

    def is_ready(self, flag: object, core: int) -> bool:
        return bool(self._counters[core, flag].ready)

    def take(self, flag: object, core: int, scalar_clock: int) -> Knowledge:
        counter = self._counters[core, flag]
        counter.taken_at.append(scalar_clock)
        return counter.ready.popleft()

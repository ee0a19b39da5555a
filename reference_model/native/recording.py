"""A core's calls as a saved run holds them: with the order that the vendor's compiler would have added."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from reference_model.errors import Origin
from reference_model.record import Call
from specs import get_api


def with_orders(calls: Sequence[Call], orders: Sequence[tuple[Origin, str, str]]) -> Iterator[Call]:
    """Each order names the call that waits, the pipe that it waits for, and its own pipe."""
    # Equal calls repeat in a loop. A call is known by its arguments, which it keeps if the model renames it.
    before: dict[int, dict[tuple[str, str], None]] = defaultdict(dict)
    for origin, earlier, later in orders:
        if origin.call:
            before[id(origin.call.args)][earlier, later] = None
    raised: Counter[tuple[object, object]] = Counter()
    for call in calls:
        for earlier, later in before.get(id(call.args), ()):
            if earlier == later:
                yield Call("PipeBarrier", "plain", {"pipe": f"PIPE_{later}"})
                continue
            event = f"{earlier}_{later}"
            free = next(it for it in count() if not raised[event, it])
            yield from (Call(api, "plain", {"event": event, "eventID": free}) for api in ("SetFlag", "WaitFlag"))
        if step := int(get_api(call.api).facts.get("flag_step", 0)):
            raised[call.args["event"], call.args["eventID"]] += step
        yield call

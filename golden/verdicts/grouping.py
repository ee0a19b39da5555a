"""Groups mismatches by likely cause: what the failing cases share, and the passing ones lack.

Each API's failures start as one group. A *rule* for a group is a few traits that all its cases have. Its cost is the
information that it takes to name those traits, and then to pick the failures from the cases that have them. Two groups
join when one rule for both costs less than a rule for each (minimum description length).
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from golden.store.encoding import Golden
from golden.verdicts.signs import TELLING, Signs, calls_trait, shared_bases, traits_of

_TRAIT_COST = 5.0  # in nats, as are the others
_LEAST_GAIN = 3.0
_MOST_TRAITS = 4


@dataclass(frozen=True)
class Group:
    """`passing` counts the cases that have all of `shared`, and still pass. The cases go from small to large."""

    title: str
    apis: dict[str, int]
    shared: list[str]
    passing: int
    symptoms: list[str]
    rests_on: list[str]
    cases: list[str]
    assumption: str = ""  # the one that the run speaks against, if that is the cause


@dataclass(frozen=True, slots=True)
class _Failure:
    number: int
    id: str
    api: str
    size: int
    signs: Signs


@dataclass(frozen=True)
class _Cluster:
    failures: list[_Failure]
    traits: frozenset[str]  # of all its cases, as are the symptoms and the bases
    symptoms: frozenset[str]
    bases: dict[str, float]
    rule: tuple[str, ...]
    passing: int
    cost: float

    @property
    def telling_bases(self) -> set[str]:
        return {name for name, surprise in self.bases.items() if surprise > TELLING}


class Grouper:
    """Hears of each case that passed or mismatched. A set of cases is an integer with a bit for each."""

    def __init__(self) -> None:
        self._count = 0
        self._numbers: dict[str, array[int]] = defaultdict(lambda: array("I"))  # of the cases with each trait
        self._failures: list[_Failure] = []
        self._having: dict[str, int] = {}
        self._passed = self._failed = 0

    def add(self, golden: Golden, signs: Signs | None) -> None:
        """A case that passed has no signs."""
        for trait in traits_of(golden):
            self._numbers[trait].append(self._count)
        if signs:
            size = sum(it.size for it in golden.case.buffers)
            self._failures.append(_Failure(self._count, golden.id, golden.case.api, size, signs))
        self._count += 1

    def groups(self, false_assumptions: Collection[str]) -> list[Group]:
        """Largest first. A case whose wrong elements all rest on false assumptions is put down to one of those."""
        if not self._failures:
            return []
        by_assumption, by_api = defaultdict[str, list[_Failure]](list), defaultdict[str, list[_Failure]](list)
        for it in self._failures:
            blamed = [[name for name in names if name in false_assumptions] for names in it.signs.assumptions]
            if all(blamed):
                by_assumption[min(blamed, key=lambda names: (len(names), names))[0]].append(it)
            else:
                by_api[it.api].append(it)
        self._having = {trait: self._set_of(numbers) for trait, numbers in sorted(self._numbers.items())}
        self._passed = (1 << self._count) - 1 ^ self._set_of([it.number for it in self._failures])
        self._failed = self._set_of([it.number for failures in by_api.values() for it in failures])
        found = [_group(it, [], 0, [], [name], name) for name, it in by_assumption.items()]
        for it in self._joined([self._first_cluster(it) for it in by_api.values()]):
            shared = [trait for trait in it.rule if not trait.startswith("the API is ")]
            found.append(_group(it.failures, shared, it.passing, sorted(it.symptoms), sorted(it.telling_bases)))
        return sorted(found, key=lambda it: -len(it.cases))

    def _set_of(self, numbers: Collection[int]) -> int:
        members = np.zeros(self._count, np.bool_)
        members[np.asarray(numbers, np.int64)] = True
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    def _first_cluster(self, failures: list[_Failure]) -> _Cluster:
        cases = self._set_of([it.number for it in failures])
        traits = frozenset(trait for trait, having in self._having.items() if having & cases == cases)
        symptoms = frozenset.intersection(*(it.signs.symptoms for it in failures))
        return self._cluster(failures, traits, symptoms, shared_bases(it.signs.bases for it in failures))

    def _cluster(
        self, failures: list[_Failure], traits: frozenset[str], symptoms: frozenset[str], bases: dict[str, float]
    ) -> _Cluster:
        """With the cheapest rule that adding one trait at a time finds."""

        def cost(cases: int) -> float:
            failed, passed = (cases & self._failed).bit_count(), (cases & self._passed).bit_count()
            choices = math.lgamma(failed + passed + 1) - math.lgamma(failed + 1) - math.lgamma(passed + 1)
            return choices * len(failures) / failed

        rule, cases = list[str](), self._failed | self._passed
        in_order = sorted(traits, key=lambda it: (not it.startswith("the API is "), it))  # of equals, the plainest
        while in_order and len(rule) < _MOST_TRAITS:
            trait = min(in_order, key=lambda it: cost(cases & self._having[it]))
            if cost(cases) - cost(cases & self._having[trait]) <= _TRAIT_COST:
                break
            rule.append(trait)
            cases &= self._having[trait]
        passing, total = (cases & self._passed).bit_count(), cost(cases) + _TRAIT_COST * len(rule)
        return _Cluster(failures, traits, symptoms, bases, tuple(rule), passing, total)

    def _joined(self, clusters: list[_Cluster]) -> list[_Cluster]:
        """Each joins the one before it with which it gains most, again and again until none does."""
        while True:
            kept: list[_Cluster] = []
            for cluster in sorted(clusters, key=lambda it: -len(it.failures)):
                offers = [(*self._union(it, cluster), at) for at, it in enumerate(kept)]
                gain, union, at = max(offers, key=lambda it: it[0], default=(0, cluster, 0))
                if gain >= _LEAST_GAIN:
                    kept[at] = union
                else:
                    kept.append(cluster)
            if len(kept) == len(clusters):
                return kept
            clusters = kept

    def _union(self, one: _Cluster, other: _Cluster) -> tuple[float, _Cluster]:
        """What joining them gains, and their union."""
        shared = one.traits & other.traits, one.symptoms & other.symptoms, shared_bases([one.bases, other.bases])
        union = self._cluster(one.failures + other.failures, *shared)
        gain = one.cost + other.cost - union.cost
        if one.telling_bases & other.telling_bases or _leans_on(one, other) or _leans_on(other, one):
            return max(gain, _LEAST_GAIN), union
        if one.symptoms and other.symptoms and not union.symptoms:
            return 0, union
        return max(gain, _LEAST_GAIN * (one.rule == other.rule)), union


def _leans_on(one: _Cluster, other: _Cluster) -> bool:
    """Whether every case of one calls the API that most of the other's are about."""
    return calls_trait(Counter(it.api for it in other.failures).most_common(1)[0][0]) in one.traits


def _group(
    failures: list[_Failure],
    shared: list[str],
    passing: int,
    symptoms: list[str],
    rests_on: list[str],
    blamed: str = "",
) -> Group:
    apis = dict(Counter(it.api for it in failures).most_common())
    names = [it or "the kernel" for it in apis]
    title = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} other APIs"
    cases = [it.id for it in sorted(failures, key=lambda it: (it.size, it.number))]
    return Group(
        f"the assumption {blamed}" if blamed else title, apis, shared, passing, symptoms, rests_on, cases, blamed
    )

"""Groups mismatches by likely cause: what the failing cases share, and the passing ones lack.

Each API's failures start as one group. A *rule* for a group is a few traits that all its cases have, with or without a
list of its APIs. Its cost is the information that it takes to name those, and then to pick the failures from the cases
that fit. Two groups join when one rule for both costs less than a rule for each (minimum description length).
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from golden.store.encoding import Golden
from golden.verdicts.signs import TELLING, Signs, api_trait, calls_trait, shared_bases, traits_of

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
    size: tuple[int, int]  # calls under test, and bytes
    signs: Signs


@dataclass(frozen=True)
class _Rule:
    traits: tuple[str, ...]
    lists_apis: bool
    passing: int
    cost: float


@dataclass(frozen=True)
class _Cluster:
    failures: list[_Failure]
    apis: frozenset[str]
    smallest: _Failure
    traits: frozenset[str]  # of all its cases, as are the symptoms and the bases
    symptoms: frozenset[str]
    bases: dict[str, float]
    rule: _Rule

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
            calls = sum(not it.staging for core in golden.case.cores for it in core.calls)
            size = calls, sum(it.size for it in golden.case.buffers)
            self._failures.append(_Failure(self._count, golden.id, golden.case.api, size, signs))
        self._count += 1

    def groups(self, false_assumptions: Collection[str]) -> list[Group]:
        """Largest first. A case whose wrong elements all rest on false assumptions is put down to one of those."""
        if not self._failures:
            return []
        by_assumption, by_api = defaultdict[str, list[_Failure]](list), defaultdict[str, list[_Failure]](list)
        for failure in self._failures:
            blamed = [[it for it in names if it in false_assumptions] for names in failure.signs.assumptions]
            if all(blamed):
                by_assumption[min(blamed, key=lambda names: (len(names), names))[0]].append(failure)
            else:
                by_api[failure.api].append(failure)
        self._having = {trait: self._set_of(numbers) for trait, numbers in sorted(self._numbers.items())}
        self._passed = (1 << self._count) - 1 ^ self._set_of([it.number for it in self._failures])
        self._failed = self._set_of([it.number for failures in by_api.values() for it in failures])
        found = [_group(it, [], 0, [], [name], name) for name, it in by_assumption.items()]
        for it in self._joined([self._first_cluster(it) for it in by_api.values()]):
            signs = sorted(it.symptoms), sorted(it.telling_bases)
            found.append(_group(it.failures, list(it.rule.traits), it.rule.passing, *signs))
        return sorted(found, key=lambda it: -len(it.cases))

    def _set_of(self, numbers: Collection[int]) -> int:
        members = np.zeros(self._count, np.bool_)
        members[np.asarray(numbers, np.int64)] = True
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    def _first_cluster(self, failures: list[_Failure]) -> _Cluster:
        cases, api = self._set_of([it.number for it in failures]), failures[0].api
        traits = frozenset(it for it, having in self._having.items() if having & cases == cases) - {api_trait(api)}
        symptoms = frozenset.intersection(*(it.signs.symptoms for it in failures))
        bases, apis = shared_bases(it.signs.bases for it in failures), frozenset([api])
        rule = self._best_rule(len(failures), apis, traits)
        return _Cluster(failures, apis, min(failures, key=_size), traits, symptoms, bases, rule)

    def _best_rule(self, failures: int, apis: frozenset[str], traits: frozenset[str]) -> _Rule:
        return min((self._rule(failures, it, sorted(traits)) for it in (apis, ())), key=lambda it: it.cost)

    def _rule(self, failures: int, apis: Collection[str], traits: list[str]) -> _Rule:
        """Takes one trait at a time, for as long as that pays."""

        def cost(cases: int) -> float:
            failed, passed = (cases & self._failed).bit_count(), (cases & self._passed).bit_count()
            choices = math.lgamma(failed + passed + 1) - math.lgamma(failed + 1) - math.lgamma(passed + 1)
            return choices * failures / failed

        taken = list[str]()
        cases = sum(self._having[api_trait(it)] for it in apis) or self._failed | self._passed
        while traits and len(taken) < _MOST_TRAITS and cost(cases) > _TRAIT_COST:
            trait = min(traits, key=lambda it: cost(cases & self._having[it]))
            if cost(cases) - cost(cases & self._having[trait]) <= _TRAIT_COST:
                break
            taken.append(trait)
            cases &= self._having[trait]
        total = cost(cases) + _TRAIT_COST * (len(taken) + len(apis))
        return _Rule(tuple(taken), bool(apis), (cases & self._passed).bit_count(), total)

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
        failures, apis, traits = one.failures + other.failures, one.apis | other.apis, one.traits & other.traits
        symptoms, bases = one.symptoms & other.symptoms, shared_bases([one.bases, other.bases])
        rule = self._best_rule(len(failures), apis, traits)
        union = _Cluster(failures, apis, min(one.smallest, other.smallest, key=_size), traits, symptoms, bases, rule)
        gain = one.rule.cost + other.rule.cost - rule.cost
        if one.telling_bases & other.telling_bases or _leans_on(one, other) or _leans_on(other, one):
            return max(gain, _LEAST_GAIN), union
        if one.symptoms and other.symptoms and not symptoms:
            return 0, union
        if rule.lists_apis:  # one trait is often shared by chance, so it takes a symptom too, or a second trait
            return gain - _TRAIT_COST * (not symptoms), union
        is_same_rule = one.rule.traits == other.rule.traits and not (one.rule.lists_apis or other.rule.lists_apis)
        return max(gain, _LEAST_GAIN * is_same_rule), union


def _size(failure: _Failure) -> tuple[int, ...]:
    return *failure.size, failure.number


def _leans_on(one: _Cluster, other: _Cluster) -> bool:
    """Whether every case of one calls the API of the other's smallest."""
    return calls_trait(other.smallest.api) in one.traits


def _group(
    failures: list[_Failure],
    shared: list[str],
    passing: int,
    symptoms: list[str],
    rests_on: list[str],
    blamed: str = "",
) -> Group:
    failures = sorted(failures, key=_size)
    apis = dict(Counter(it.api for it in failures).most_common())
    names = [it or "the kernel" for it in dict.fromkeys([failures[0].api, *apis])]
    title = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} other APIs"
    cases = [it.id for it in failures]
    return Group(
        f"the assumption {blamed}" if blamed else title, apis, shared, passing, symptoms, rests_on, cases, blamed
    )

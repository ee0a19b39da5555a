"""Runs many legal programs, and many with a planted mistake. The suite runs a small share of the same.

Run: python benchmarks/programs.py [LEGAL [ILLEGAL]]
"""

import sys
from collections import Counter

from conformance.strategies.seeded import seeded_cases
from reference_model import RuleError, run_case
from reference_model.runner import broken_rules
from specs import list_apis
from specs.catalog import shipped


def main(legal: int = 10_000, illegal: int = 5_000) -> int:
    apis = [
        (target, it.name)
        for target in shipped().targets
        for it in list_apis(target)
        if it.executor == "program" and it.forms
    ]
    tally, rules = Counter(), set()
    for target, api in apis:
        for case in seeded_cases(api, target, 1, range(-(-legal // len(apis)))):
            for auto_sync in (True, False):
                try:
                    run_case(case, auto_sync=auto_sync)
                except RuleError as error:
                    tally["legal but refused"] += 1
                    print(error, repr(case), sep="\n")
            tally["legal"] += 1
        for case in seeded_cases(api, target, 1, range(-(-illegal // len(apis))), illegal=True):
            rules.add(case.broken_rule)
            tally["planted"] += 1
            if (found := broken_rules(case)) != {case.broken_rule}:
                tally["planted but misreported"] += 1
                print(found, repr(case), sep="\n")
    print(dict(tally), f"over {len(rules)} rules")
    return len(tally) > 2


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

"""`ascheck generate`, `show` and `verify`."""

import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from conformance.cli import options
from conformance.cli.options import EXIT_FINDING, FILE, json_option, print_json, progress, target_option
from specs import UsageError, get_target
from specs.release import VERSION

if TYPE_CHECKING:
    from golden import Golden

_MAX_CASES_PER_API = 1_000_000
# The default cases of the slowest API take as long as those of 32 others, and the last tasks are the shortest.
_PACE_BY_API = {"backlog": 32, "horizon": 128}
_DIFFERENCES_SHOWN = 10
_VALUES_SHOWN = 4


@click.command()
@target_option
@options.api_option
@click.option("--cases", type=click.IntRange(1, _MAX_CASES_PER_API), metavar="N",
              help="Draw N cases freely for each API, in place of those that aim at its goals.")  # fmt: skip
@click.option("--illegal", type=click.IntRange(0, _MAX_CASES_PER_API), default=0, metavar="N",
              help="Also N cases for each API that break one rule.")  # fmt: skip
@options.seed_option
@click.option("--probes", is_flag=True, help="Only the cases that settle the assumptions. A default file has them too.")
@click.option("--exhaustive", is_flag=True, help="Also every input of the casts and one-operand APIs, up to 16 bits.")
@options.profile_option
@options.jobs_option
@options.scheduler_option
@click.option("-o", "--output", type=FILE, required=True, metavar="FILE.h5")
def generate(
    target: str,
    apis: tuple[str, ...],
    cases: int | None,
    illegal: int,
    seed: int,
    probes: bool,
    exhaustive: bool,
    profile: Path | None,
    jobs: int | None,
    scheduler: str | None,
    output: Path,
) -> None:
    """Write a golden file."""
    if probes and (apis or cases or illegal or exhaustive):
        raise UsageError("--probes takes no --api, --cases, --illegal or --exhaustive")
    pace = {} if cases else _PACE_BY_API
    with ExitStack() as stack:
        # A whole default file is known to be worth a helper, which then loads the model while this process does.
        is_whole = not (apis or cases or probes or scheduler)
        early = stack.enter_context(options.open_workers(jobs, None, sys.maxsize, **pace)) if is_whole else None
        chip = get_target(target).name
        names = options.chosen_apis(apis, chip)

        from conformance import generation
        from golden import GoldenFile
        from golden.files import require_writable
        from golden.tally import tally_text

        require_writable([output], [profile])
        with_probes, followed = not (apis or cases), options.chosen_profile(profile, chip)
        request = generation.Request(
            chip, () if probes else names, cases, illegal, seed, with_probes, exhaustive, followed
        )
        if exhaustive and not any(map(request.parts, names)):
            raise UsageError(f"--exhaustive is for APIs with one operand of at most 16 bits, unlike {', '.join(names)}")
        workers = early or stack.enter_context(options.open_workers(jobs, scheduler, request.total, **pace))
        counts = generation.generate(request, output, workers, stack.enter_context(progress(request.total)).update)
    with GoldenFile(output) as file:
        click.echo(f"{output}: {len(file)} cases of {len(file.apis)} APIs for {chip}")
        if followed:
            click.echo(f"under the profile {followed}")
        click.echo(f"{tally_text(counts)}\ndigest {file.digest}")


@click.command()
@click.argument("file", type=FILE, metavar="FILE.h5")
@click.argument("case", required=False)
@json_option
def show(file: Path, case: str | None, as_json: bool) -> None:
    """Summarise a golden file, or show one case by its id or number."""
    from golden import GoldenFile
    from golden.tally import tally, tally_text
    from golden.verdicts.reruns import stored_profile

    with GoldenFile(file) as goldens:
        if case is not None:
            _show_case(goldens[int(case) if case.isdecimal() and len(case) < 20 else case], as_json)
            return
        counts = Counter[str]()
        for golden in goldens:
            counts.update(tally(golden))
        summary = {"cases": len(goldens), "digest": goldens.digest, "apis": goldens.apis, **counts}
        if as_json:
            print_json(summary | {"format_version": goldens.format_version, "provenance": goldens.provenance})
            return
        click.echo(f"{file}: {len(goldens)} cases, format version {goldens.format_version}\ndigest {goldens.digest}")
        click.echo(tally_text(counts))
        for key, value in (goldens.provenance | {"profile": stored_profile(goldens) or "none"}).items():
            text = ", ".join(f"{k} {v}" for k, v in value.items()) if isinstance(value, dict) else value
            click.echo(f"{key.replace('_', ' ')}: {'default' if value is None else text}")
        click.echo(f"first case: {goldens[0].id}")
        for api, count in goldens.apis.items():
            click.echo(f"{count:8}  {api}")


def _show_case(golden: "Golden", as_json: bool) -> None:
    import numpy as np

    from golden.describe import accepted_text, claim_text
    from golden.tally import tally
    from reference_model.numerics.formats import pack

    counts = tally(golden)
    if as_json:
        case = msgspec.to_builtins(golden.case)
        for buffer, given in zip(case["buffers"], golden.case.buffers, strict=True):
            buffer["data"] = given.data.hex()
        expected = {
            name: {
                **{part: pack(getattr(it, part), it.dtype).tobytes().hex() for part in ("values", "low", "high")},
                "claims": msgspec.to_builtins(it.claims),
                "claim_index": it.claim_index.tolist(),
            }
            for name, it in golden.expected.items()
        }
        print_json({"id": golden.id, **case, "expected": expected, "judged": counts["judged"]})
        return
    click.echo(f"{golden.id}: {golden.case!r}")
    if golden.expected:
        click.echo(f"  {counts['judged']} of {counts['elements']} output elements are judged")
    for name, it in golden.expected.items():
        click.echo(f"  expected {name}:")
        for number, claim in enumerate(it.claims):
            elements = np.flatnonzero(it.claim_index == number).tolist()
            click.echo(f"    {len(elements)} {claim.kind}, {claim_text(claim)}")
            for at in elements[: _VALUES_SHOWN * bool(claim.bases)]:
                click.echo(f"      [{at}] {accepted_text(it, at)}")


@click.command()
@click.argument("file", type=FILE, metavar="FILE.h5")
def verify(file: Path) -> int:
    """Check a golden file's checksums, then recompute every case."""
    from conformance.verification import recompute
    from golden import GoldenFile
    from golden.tally import tally, tally_text

    counts, differing, looser = Counter[str](), Counter[str](), 0
    with GoldenFile(file) as goldens:
        goldens.check()
        total, release = len(goldens), goldens.release
        with progress(total) as bar:
            for golden, standing, differences in recompute(goldens):
                bar.update()
                counts.update(tally(golden))
                looser += standing == "looser"
                if differences:
                    differing[golden.case.api or golden.id] += 1
                    if differing.total() <= _DIFFERENCES_SHOWN:
                        bar.clear()
                        click.echo("\n  ".join([f"{golden.id}:", *differences]))
    if not (differing or counts["judged"] or counts["illegal_cases"]):
        raise UsageError(f"{file} is whole, but judges no element, so it proves nothing; `ascheck show` tells why")
    if differing:
        click.echo(f"{file}: checksums hold, but {differing.total()} of {total} cases differ from the model")
        click.echo("by API: " + ", ".join(f"{api} {count}" for api, count in differing.items()))
    else:
        click.echo(f"{file}: checksums hold, and all {total} cases recompute")
    click.echo(tally_text(counts))
    if looser:
        click.echo(f"{looser} cases are looser than {VERSION} would make them, or cite other bases; they stay valid")
    if differing and release != VERSION:
        click.echo(
            f"The file is not damaged. Release {release} wrote it, and the model of {VERSION} refuses or corrects the "
            "cases that differ. Make these goldens again, with `ascheck generate` or `ascheck run --save`."
        )
    return EXIT_FINDING if differing else 0

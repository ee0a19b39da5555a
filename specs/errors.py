"""Errors for input that cannot be used."""

import difflib
from collections.abc import Iterable


class UsageError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show as it is."""


class SpecError(UsageError):
    """A spec file that does not load."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> UsageError:
    """An error for a mistyped name, with the nearest known ones."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.lower(), by_lower, n=3, cutoff=0.5)
    nearest.sort(key=lambda match: not match.startswith(name.lower()))
    if nearest:
        hint = "nearest: " + ", ".join(by_lower[match] for match in nearest)
    else:
        hint = "known: " + ", ".join(by_lower.values())
    return UsageError(f"unknown {what} '{name}'; {hint}")

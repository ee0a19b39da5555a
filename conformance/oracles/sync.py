"""Flags and barriers within a core, which program order makes needless."""

from conformance.oracles.core import Steps, nothing

STEPS: Steps = dict.fromkeys(
    ("SetFlag", "WaitFlag", "PipeBarrier", "AllocEventID", "FetchEventID", "ReleaseEventID", "DataSyncBarrier"), nothing
)

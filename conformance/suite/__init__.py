"""The conformance suite: `pytest --pyargs conformance.suite`."""

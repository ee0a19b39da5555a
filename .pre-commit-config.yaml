# The hooks call tox, so that they use the versions that CI does.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff and the import contracts
        entry: .venv/bin/tox -q -e lint
        language: system
        types_or: [python, pyi, toml]
        pass_filenames: false
      - id: generated
        name: the reference pages and the type stub are current
        entry: .venv/bin/python -m conformance.reference_pages docs
        language: system
        files: ^(specs/|conformance/(reference_pages\.py|templates/))
        pass_filenames: false
      - id: types
        name: mypy
        entry: .venv/bin/tox -q -e types
        language: system
        stages: [pre-push]
        types_or: [python, pyi]
        pass_filenames: false

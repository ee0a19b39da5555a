rules:
  spm-set:
    kind: register
    parameters: [registers.spm]
    statement: InitSpmBuffer comes before a copy to or from the SPM buffer.
    evidence: documented
    source: TPipe/InitSpmBuffer.md

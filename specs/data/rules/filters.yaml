rules:
  select-shape:
    kind: multiple
    clauses:
      - {parameters: [firstAxis], min: 1}
      - {parameters: [srcLastAxis], min: 1, multiple: 32 // typeSize}
      - {parameters: [maskLastAxis], min: 1, multiple: "max(32 // maskTypeSize, 16)"}
      - {parameters: [maskLastAxis], min: srcLastAxis}
      - {parameters: [src.size], max: firstAxis * srcLastAxis * typeSize, hint: the source goes through all of src; use SetSize}
    statement: >-
      The rows of src and of the mask are whole 32-byte blocks. Those of the mask are a multiple of 16 elements, and no
      shorter. The tensor src has just the size of its shape.
    evidence: documented
    source: 数据过滤/Select-95.md
  drop-out-shape:
    kind: multiple
    clauses:
      - {parameters: [dropOutMode], max: 4}
      - {parameters: [firstAxis, srcLastAxis, maskLastAxis], min: 1}
      - {parameters: [srcLastAxis], multiple: 2 * per_byte, when: has_spare}
      - {parameters: [maskLastAxis], min: srcLastAxis // per_byte, multiple: 32 if firstAxis > 1 else 2, when: has_spare}
    statement: >-
      DropOut has modes 0 to 4, and no axis is empty. Where the rows of the mask have spare bytes, each starts on a
      32-byte boundary, and its useful bytes are an even number.
    evidence: documented
    source: 数据过滤/DropOut.md
  keep-probability:
    kind: choice
    severity: warning
    parameters: [0 < keepProb < 1]
    choices: [true]
    statement: keepProb lies between 0 and 1. The source divides by whatever it gets.
    evidence: documented
    source: 数据过滤/DropOut.md

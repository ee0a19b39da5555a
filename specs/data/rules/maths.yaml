rules:
  cumulative-sum-shape:
    kind: multiple
    clauses:
      - {parameters: [inner], min: 1, multiple: T.elements_in(32)}
      - {parameters: [outter], min: 1}
    statement: A row of CumSum is whole 32-byte blocks, and there is a row.
    evidence: documented
    source: 数学计算/CumSum接口/CumSum.md

rules:
  quant-channels:
    kind: multiple
    clauses:
      - {parameters: [scaleLength], min: 1, when: "'scale' in args"}
      - {parameters: [scaleLength], multiple: 32, when: "'scale' in args and count > scaleLength"}
      - {parameters: [count], min: 1, multiple: "max(scaleLength, 1)", when: "'scale' in args"}
      - {parameters: [offsetLength], min: scaleLength, max: scaleLength}
    statement: >-
      With a tensor of scales, src is one or more whole rows, each row of dst starts on a 32-byte boundary, and there
      are as many offsets as scales.
    evidence: documented
    source: 量化操作/AscendQuant.md
  dequant-shape:
    kind: multiple
    clauses:
      - {parameters: [n], min: 8, multiple: 8}
      - {parameters: [calCount, m], min: 1}
      - {parameters: [calCount], max: n}
    statement: A row of src is whole 32-byte blocks, calCount lies between 1 and n, and there is a row.
    evidence: documented
    source: 量化操作/AscendDequant.md
  anti-quant-shape:
    kind: multiple
    clauses:
      - {parameters: [k], min: 1, when: "'scale' in args"}
      - {parameters: [k], multiple: U.elements_in(32), when: "'scale' in args and isTranspose"}
      - {parameters: [elements], min: 1, multiple: "max(k, 1)", when: "'scale' in args"}
      - {parameters: [channels], multiple: 8, when: "'scale' in args and isTranspose and T.name == 'half'"}
      - parameters: [channels]
        multiple: 16 if T.name == "half" and "offset" in args else U.elements_in(32)
        when: "'scale' in args and not isTranspose"
      - {parameters: [given_height], min: 1, when: reads_shape, hint: give shapeInfo or a ShapeInfo for scale}
      - parameters: [given_width]
        min: 1
        when: reads_shape and (not isTranspose or (T.name != "half" and (k % 64 or k > 2040)))
        hint: give shapeInfo or a ShapeInfo for scale
    statement: >-
      With a tensor of scales, src is whole rows that start on 32-byte boundaries, and a transposed half result has its
      channels in eights. Where the vendor's code reads the shape of the scales, the call gives it.
    evidence: vendor-source
    source: 量化操作/AscendAntiQuant.md; impl/adv_api/detail/quantization/antiquant

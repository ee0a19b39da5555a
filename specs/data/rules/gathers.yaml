rules:
  gather-offset:
    kind: capacity
    checked_by: instructions.gathers
    targets: [310p, a2]
    statement: An offset counts bytes. It leads to a whole element, or for Gatherb a block, inside UB.
    evidence: documented
    source: 离散与聚合/Gather.md
  gather-outside:
    kind: capacity
    checked_by: instructions.gathers
    severity: warning
    targets: [310p, a2]
    statement: The offsets and the base count from the start of src. The page lets them lead past it, which is rarely meant.
    evidence: documented
    source: 离散与聚合/Gather.md
  field-truncated:
    kind: range
    clauses:
      - {parameters: [count], max: 256 * T.elements_in(256) - 1, hint: the number of whole repeats loses its high bits}
      - {parameters: [dstRepStride], max: 255, targets: [310p], hint: only its low 8 bits count}
      - {parameters: [cSize], max: 255, when: channel_repeats, hint: it becomes the repeatTime of one step}
    severity: warning
    targets: [310p, a2]
    statement: >-
      The source passes some numbers on in 8 bits: the whole repeats of a Gather of a count, Gather's dstRepStride on
      310p, and on a2 the cSize of a Transpose to NHWC. The model follows it for Gather, and claims nothing for Transpose.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_vec_gather_intf_impl.h; dav_m200 GatherImpl; dav_c220 GetTransposeParamCal
  gather-pattern:
    kind: range
    parameters: [src1Pattern]
    min: 1
    max: 6
    targets: [310p]
    statement: 310p lacks pattern 7.
    evidence: documented
    source: 比较与选择/GatherMask.md
  interpolation-sizes:
    kind: capacity
    clauses:
      - {parameters: [vROffset], multiple: 16, max: 4080}
      - {parameters: [hRepeat], max: 31}
      - {parameters: [hRepeat], max: "255 // max(vRepeat, 1)"}
      - {parameters: [weights.size], min: "2 * round_up(weight_count, 8)", max: 4095}
      - {parameters: [sharedTmpBuffer.size], min: work_space}
    statement: >-
      The software keeps its repeats and strides in 8 bits, and spreads the weights in whole eights. Its work space has
      256 bytes for each row and for each eight weights.
    evidence: vendor-source
    source: dav_c220/kernel_operator_vec_bilinearinterpolation_impl.h

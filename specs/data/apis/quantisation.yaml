apis:
  AscendQuant:
    family: library
    accuracy: library-sequence
    summary: dst = int8(src * scale + offset), worked out in half. A tensor of scales or offsets has one for each column.
    page: ../高阶API/量化操作/AscendQuant.md
    header: quantization/ascend_quant
    types: {a2: [half, float]}
    operands:
      dst: {access: write, type: int8_t, shape: "rows, scaleLength"}
      src: {access: read, shape: "rows, scaleLength"}
      scale: {access: read, shape: scaleLength, lost_if: typeSize == 4}
      offset: {access: read, shape: scaleLength, lost_if: typeSize == 4}
    parameters:
      scaleValue: {type: float}
      offsetValue: {type: float}
      offsetScalar: {type: T}
      scaleLength: {type: uint32_t, unit: elements, counts: scale}
      offsetLength: {type: uint32_t, unit: elements, counts: offset}
      count: {type: uint32_t, unit: elements}
      isReuseSource: {type: bool, default: false, compile_time: true}
      calcCount: &static {type: uint32_t, default: 0, compile_time: true}
      offsetCount: *static
      scaleCount: *static
      workLocalSize: *static
    structs: {AscendQuantConfig: [calcCount, offsetCount, scaleCount, workLocalSize]}
    configs: {AscendQuantConfig: {name: ASCEND_QUANT_DEFAULT_CFG}}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, scaleValue, offsetValue, count, isReuseSource, AscendQuantConfig]
      framework-space: [dst, src, scaleValue, offsetValue, count, isReuseSource, AscendQuantConfig]
      scales-own-space: [dst, src, sharedTmpBuffer, scale, offsetScalar, scaleLength, count, isReuseSource, AscendQuantConfig]
      scales-framework-space: [dst, src, scale, offsetScalar, scaleLength, count, isReuseSource, AscendQuantConfig]
      offsets-own-space: [dst, src, sharedTmpBuffer, scale, offset, scaleLength, offsetLength, count, isReuseSource, AscendQuantConfig]
      offsets-framework-space: [dst, src, scale, offset, scaleLength, offsetLength, count, isReuseSource, AscendQuantConfig]
    forms:
      own-space: {overload: own-space}
      framework-space: {overload: framework-space}
      scales-own-space: {overload: scales-own-space}
      scales-framework-space: {overload: scales-framework-space}
      offsets-own-space: {overload: offsets-own-space}
      offsets-framework-space: {overload: offsets-framework-space}
    facts: {works_in_place: true, counted_by: src}
    derived:
      srcShape: (count,)
      scaleLength: count
      rows: count // max(scaleLength, 1)
      live_nodes: "2"
      least_space: "512"
      most_space: round_up(max(2 * prod(srcShape), 512), 32)
    host:
      sizes: void GetAscendQuantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space)
      factors: void GetAscendQuantTmpBufferFactorSize(uint32_t& live_nodes, uint32_t& extra_space)
    unmodelled_calls:
      an AscendQuantConfig whose counts are not those of the call: >-
        calcCount not in (0, count) or ("scale" in args and scaleCount not in (0, scaleLength))
    rules: [count-range, quant-channels]
    axes: {columns: [count, calcCount, scaleLength, offsetLength, scaleCount, offsetCount], space: [workLocalSize]}
    out_of_reach:
      the page asks for scales in multiples of 32:
        [scaleLength % 32 and scale, offsetLength % 32, scaleCount % 32, offsetCount % 32, count % 32 and scale,
         calcCount % 32 and scale]
      it is 0 in a form without that tensor:
        - scaleCount and "scales" not in form and "offsets" not in form
        - offsetCount and "offsets" not in form
        - workLocalSize and "framework" in form
      a tensor of scales is not empty: [offsetLength == 0]
      it is 0, or the size of the temporary space: [0 < workLocalSize < least_space]
    notes:
      - Float scales and offsets are converted to half where they lie, so a second call cannot use the same tensors.
      - dst may start where src does.

  AscendDequant:
    family: library
    accuracy: library-sequence
    summary: dst = float(src) * deqScale, for the first calCount elements of each row
    page: ../高阶API/量化操作/AscendDequant.md
    header: quantization/ascend_dequant
    slots: [U, T]
    template: [T, U, mode]
    types:
      a2:
        - float
        - bfloat16_t
        - bfloat16_t -> float
        - float -> bfloat16_t
        - {types: uint64_t -> half, forms: [own-space, framework-space, count-own-space, count-framework-space]}
    operands:
      dst: {access: write, shape: srcShape, pitches: "round_up(srcShape[1], T.elements_in(32))"}
      src: {access: read, type: int32_t, shape: srcShape}
      deqScale: {access: read, type: U, shape: calCount}
    parameters:
      U: {type: typename, compile_time: true}
      scaleValue: {type: U}
      m: {type: uint32_t, unit: rows}
      n: {type: uint32_t, unit: elements}
      calCount: {type: uint32_t, unit: elements}
      count: {type: uint32_t, unit: elements}
      mode:
        type: DeQuantMode
        choices: [DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW]
        default: DEQUANT_WITH_SINGLE_ROW
        compile_time: true
    structs: {DequantParams: [m, n, calCount]}
    overloads:
      own-space: [dst, src, deqScale, sharedTmpBuffer, DequantParams, mode]
      framework-space: [dst, src, deqScale, DequantParams, mode]
      scalar-own-space: [dst, src, scaleValue, sharedTmpBuffer, DequantParams, U, mode]
      scalar-framework-space: [dst, src, scaleValue, DequantParams, U, mode]
      count-own-space: [dst, src, deqScale, sharedTmpBuffer, count, mode]
      count-framework-space: [dst, src, deqScale, count, mode]
    forms:
      own-space: {overload: own-space}
      framework-space: {overload: framework-space}
      scalar-own-space: {overload: scalar-own-space}
      scalar-framework-space: {overload: scalar-framework-space}
      count-own-space: {overload: count-own-space}
      count-framework-space: {overload: count-framework-space}
    facts: {counted_by: src}
    derived:
      n: U.elements_in(deqScale.size)  # with a count, a row is as long as the scales
      m: count // max(n, 1)
      calCount: n
      folds: >-
        mode == "DEQUANT_WITH_SINGLE_ROW" and m == 1 and calCount and not (calCount % T.elements_in(32) or n % calCount)
      srcShape: (n // calCount, calCount) if folds else (m, n)
      live_nodes: 3 - rank(srcShape)
      extra_space: 72 + srcShape[-1] * (rank(srcShape) == 2)
      least_space: 4 * (72 + 2 * srcShape[-1])
      most_space: 4 * (72 + srcShape[-1] + prod(srcShape))
    host:
      sizes: void GetAscendDequantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space)
      factors: void GetAscendDequantTmpBufferFactorSize(const ge::Shape& srcShape, uint32_t& live_nodes, uint32_t& extra_space)
    size_notes: {"The vendor's extraBuf counts floats here, not bytes.": "True"}
    unmodelled_calls:
      an AscendDequant whose count ends within a row: '"count" in args and n and count % n'
    rules: [dequant-shape]
    axes: {rows: [m], columns: [n, calCount, count]}
    out_of_reach: {it is whole rows of whole blocks: [count % 8, count == 0]}
    notes:
      - In the types, the first is that of deqScale. Of a uint64_t, the low 32 bits are taken as a float.
      - Each row of dst starts on a 32-byte boundary. In the default mode, one long row is folded into rows of calCount.

  AscendAntiQuant:
    family: library
    accuracy: library-sequence
    summary: dst = (src + offset) * scale. src is k x channels, or with isTranspose channels x k.
    page: ../高阶API/量化操作/AscendAntiQuant.md
    header: quantization/ascend_antiquant
    slots: [U, T]
    template: [U, T, isTranspose]
    types: {a2: [int8_t -> half, int8_t -> bfloat16_t, int4b_t -> half, int4b_t -> bfloat16_t]}
    operands:
      dst: {access: write, shape: srcShape}
      src: {access: read, type: U, shape: srcShape}
      offset: {access: read, shape: scaleShape}
      scale: {access: read, shape: scaleShape}
    parameters:
      offsetValue: {type: T}
      scaleValue: {type: T}
      k: {type: uint32_t, unit: elements}
      isTranspose: {type: bool, compile_time: true}
      offsetHeight: &side {type: uint32_t, default: 0}
      offsetWidth: *side
      scaleHeight: *side
      scaleWidth: *side
    structs: {AntiQuantShapeInfo: [offsetHeight, offsetWidth, scaleHeight, scaleWidth]}
    optional_structs: [AntiQuantShapeInfo]
    overloads:
      own-space: [dst, src, offset, scale, sharedTmpBuffer, k, AntiQuantShapeInfo, isTranspose]
      framework-space: [dst, src, offset, scale, k, AntiQuantShapeInfo, isTranspose]
      scalar-own-space: [dst, src, offsetValue, scaleValue, sharedTmpBuffer, k, AntiQuantShapeInfo, isTranspose]
      scalar-framework-space: [dst, src, offsetValue, scaleValue, k, AntiQuantShapeInfo, isTranspose]
      no-offset: [dst, src, scale, sharedTmpBuffer, k, AntiQuantShapeInfo, isTranspose]
      scalar-no-offset: [dst, src, scaleValue, sharedTmpBuffer, k, AntiQuantShapeInfo, isTranspose]
    forms:
      own-space: {overload: own-space}
      framework-space: {overload: framework-space}
      scalar-own-space: {overload: scalar-own-space}
      scalar-framework-space: {overload: scalar-framework-space}
      no-offset: {overload: no-offset}
      scalar-no-offset: {overload: scalar-no-offset}
    derived:
      elements: U.elements_in(src.size)
      channels: elements // max(k, 1)
      srcShape: (1, elements) if "scale" not in args else (channels, k) if isTranspose else (k, channels)
      scaleShape: (1,) if "scale" not in args else (srcShape[0], 1) if isTranspose else (1, srcShape[1])
      # What the source reads from shapeInfo, or else from the ShapeInfo of the tensor.
      given_height: scaleHeight or prod(args["scale"].shape[:1] or (0,)) if "scale" in args else 0
      given_width: scaleWidth or prod(args["scale"].shape[1:2] or (0,)) if "scale" in args else 0
      reads_shape: >-
        "scale" in args and ((T.name == "half" or U.bits == 4 or k % 64 or k > 2040) if isTranspose else "offset" not in args)
      scales: prod(scaleShape)
      channel_space: 320 * scales if isTranspose else 8 * scales + 256 * srcShape[0]
      least_space: 0 if T.name == "half" else channel_space if scales > 1 else 1024
      most_space: 0 if T.name == "half" else channel_space if scales > 1 else 4 * prod(srcShape)
      live_nodes: T.name != "half" and scales == 1
      extra_space: 0 if live_nodes else least_space
      uses_space: least_space or (isTranspose and scales > 1)
    host:
      sizes: void GetAscendAntiQuantMaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose, ge::DataType U, ge::DataType T, uint32_t& most_space, uint32_t& least_space)
      most: uint32_t GetAscendAntiQuantMaxTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose, ge::DataType U, ge::DataType T) -> most_space
      least: uint32_t GetAscendAntiQuantMinTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose, ge::DataType U, ge::DataType T) -> least_space
      factors: void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose, ge::DataType U, ge::DataType T, uint32_t& live_nodes, uint32_t& extra_space)
    unmodelled_calls:
      an AscendAntiQuant with scales for groups, and not one for each channel,: >-
        given_height and given_width and (given_height, given_width) != scaleShape and (reads_shape or given_height > 1 < given_width)
      a transposed AscendAntiQuant of so many channels that the vendor's repeat count wraps: >-
        isTranspose and scales > (2040 if T.name == "half" else 255)
      an AscendAntiQuant of several rows of over 4,080 channels, whose stride wraps in the vendor's source,: >-
        not isTranspose and k > 1 and scales > 4080
    rules: [anti-quant-shape]
    axes: {k: [k], channels: [scaleHeight, scaleWidth]}
    no_goals: {repeats the shape of the scales: [offsetHeight, offsetWidth]}
    out_of_reach:
      only the forms with a tensor of scales read it:
        [k > 1 and "scalar" in form, scaleHeight >= 0 and "scalar" in form, scaleWidth >= 0 and "scalar" in form]
      a row is whole blocks: [scaleWidth > 1 and scaleWidth % 16, isTranspose and k % 32]
      transposed channels of half come in eights: [scaleHeight > 1 and scaleHeight % 8 and T.name == "half"]
      so many transposed channels are not modelled: [scaleHeight > (2040 if T.name == "half" else 255)]
      an odd number of rows are each whole blocks, and so many exceed UB: [k % 2 and k > 2040]
    notes: ["It takes all of src. Half is worked out in half, and bfloat16_t in float."]

# The library's functions that keep or replace each element by a mask. The rows of the mask may be longer than it needs.
families:
  filters:
    family: library
    operands:
      dst: {access: write, shape: "firstAxis, srcLastAxis", may_be: "[src]"}
      src: {access: read, shape: "firstAxis, srcLastAxis"}
    parameters:
      firstAxis: {type: uint32_t, unit: rows, default: 0}
      srcLastAxis: &length {type: uint32_t, unit: elements, default: 0}
      maskLastAxis: *length
    axes: {rows: [firstAxis], columns: [srcLastAxis, maskLastAxis]}
    unmodelled_on: [310p]

apis:
  SelectWithBytesMask:
    family: filters
    shares_name: Select
    accuracy: exact
    summary: dst = the first source where the mask's element is 0, and else the second. One source is a scalar.
    page: ../高阶API/数据过滤/Select-95.md
    header: select/selectwithbytesmask
    slots: [T, U]
    template: [T, U, isReuseMask]
    types:
      a2: ["half, uint8_t", "half, int8_t", "half, uint16_t", "half, int16_t", "half, uint32_t", "half, int32_t",
           "float, uint8_t", "float, int8_t", "float, uint16_t", "float, int16_t", "float, uint32_t", "float, int32_t"]
    operands:
      selMask: {access: read, type: U, shape: "firstAxis, maskLastAxis", lost_if: isReuseMask and has_spare}
    parameters:
      scalar: {type: T}
      isReuseMask: {type: bool, default: true, compile_time: true}
    structs: {SelectWithBytesMaskShapeInfo: [firstAxis, srcLastAxis, maskLastAxis]}
    overloads:
      tensor-first: [dst, src, scalar, selMask, sharedTmpBuffer, SelectWithBytesMaskShapeInfo, isReuseMask]
      scalar-first: [dst, scalar, src, selMask, sharedTmpBuffer, SelectWithBytesMaskShapeInfo, isReuseMask]
    forms: {tensor-first: {overload: tensor-first}, scalar-first: {overload: scalar-first}}
    effects: [{mask: full, counter_mode: ended, spoils: [comparison]}]
    derived:
      src0Shape: (firstAxis, srcLastAxis)
      src1Shape: src0Shape
      srcShape: src1Shape if prod(src0Shape) == 1 else src0Shape
      maskLastAxis: srcShape[-1]
      maskShape: (maskLastAxis,)
      maskTypeSize: U.size_of(1)
      has_spare: maskShape[-1] != srcShape[-1] and maskShape[-1] > 1
      packed_mask: round_up(prod(srcShape) * maskTypeSize, 32) * (has_spare and not isReuseMask)
      least_space: packed_mask + max(2 * round_up(min(prod(srcShape), 4096), 32) + 512, 1024)
      most_space: packed_mask + max(2 * round_up(prod(srcShape), 32) + 512, 1024)
    host:
      sizes: void GetSelectMaxMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize, const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask, uint32_t& most_space, uint32_t& least_space)
      most: uint32_t GetSelectMaxTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize, const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask) -> most_space
      least: uint32_t GetSelectMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize, const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask) -> least_space
      old-sizes: void Get{}MaxMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize, const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask, uint32_t& most_space, uint32_t& least_space)
      old-most: uint32_t Get{}MaxTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize, const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask) -> most_space
      old-least: uint32_t Get{}MinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize, const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask) -> least_space
    rules: [select-shape]
    cpu_checks: [{parameters: [selMask.size], max: selMask.dtype.size_of(firstAxis * maskLastAxis), source: selectwithbytesmaskcheck_common.h in impl/adv_api}]
    notes:
      - Its older name is SelectWithBytesMask.
      - In the types, the second is that of the mask. A mask of bool is one of uint8_t.
      - The source reads a mask of 32 bits as floats and casts them to half, so 0x80000000 counts as 0.

  DropOut:
    family: filters
    executor: drop-out
    accuracy: exact
    summary: dst = src / keepProb where the mask is set, and else 0. The mask has a byte or a bit for each element.
    page: ../高阶API/数据过滤/DropOut.md
    header: filter/dropout
    types: {a2: [half, float]}
    operands:
      selMask: {access: read, type: uint8_t, lost_if: has_spare,
                shape: "(firstAxis, maskLastAxis) if has_spare else (1, ceil_div(firstAxis * srcLastAxis, per_byte))"}
    parameters:
      keepProb: {type: float}
      isInitBitMode: {type: bool, default: false, compile_time: true}
      dropOutMode: {type: uint32_t, default: 0, compile_time: true}
    structs: {DropOutShapeInfo: [firstAxis, srcLastAxis, maskLastAxis]}
    overloads:
      own-space: [dst, src, selMask, sharedTmpBuffer, keepProb, DropOutShapeInfo, isInitBitMode, dropOutMode]
      framework-space: [dst, src, selMask, keepProb, DropOutShapeInfo, isInitBitMode, dropOutMode]
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    derived:
      guessed_mode: 1 if srcLastAxis < maskLastAxis else 2 if srcLastAxis == maskLastAxis else 3 if srcLastAxis == 8 * maskLastAxis else 4
      per_byte: 8 if (dropOutMode or guessed_mode) > 2 else 1
      has_spare: (dropOutMode or guessed_mode) in (1, 4)
      least_space: "512"
      most_space: max(8 * prod(srcShape), 512)
    host:
      sizes: void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      most: uint32_t Get{}MaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource) -> most_space
      least: uint32_t Get{}MinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource) -> least_space
    unmodelled_calls: {isInitBitMode with a mask of bits: isInitBitMode and per_byte == 8}
    rules: [drop-out-shape, keep-probability]
    out_of_reach:
      a row of that length has no spare bytes, so src is as long, and exceeds UB: [maskLastAxis % 2 and maskLastAxis > 65000]
    notes:
      - The source multiplies by 1 / keepProb, rounded to float and then to the type of src.
      - A byte of the mask is a factor, so a dropped negative number gives -0, and a dropped infinity gives NaN.
      - The lowest bit of a byte comes first, as in Select. The page's example has it last.
      - A mask whose rows have spare bytes is overwritten.

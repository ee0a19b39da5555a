# The library's reductions. Those with a pattern take `first` rows of `last` elements, each padded to whole blocks.
# AR reduces each row, and RA each column.
families:
  axis-reductions:
    family: library
    parameters: {isReuseSource: {type: bool, default: false, compile_time: true}}
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    derived: {most_space: least_space}
    cpu_checks:
      - {parameters: [sharedTmpBuffer.size], min: 1, source: the function's check in impl/adv_api/detail/api_check}

  by-pattern:
    family: axis-reductions
    executor: by-pattern
    header: reduce/reduce
    accuracy: exact
    types: {a2: [float]}
    operands:
      dst: {access: write, shape: first if by_row else last}
      src: {access: read, shape: "first, last", pitches: "round_up(last, block)", lost_if: isReuseSource}
    parameters:
      srcShape: {type: "uint32_t[2]", unit: elements}
      srcInnerPad: {type: bool}
      pattern: {type: ReducePattern, choices: [AR, RA], compile_time: true, tags_in: "Pattern::Reduce"}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, srcShape, srcInnerPad, pattern, isReuseSource]
      framework-space: [dst, src, srcShape, srcInnerPad, pattern, isReuseSource]
    derived:
      first: srcShape[0]
      last: srcShape[1]
      by_row: pattern == "AR"
      block: 32 // typeSize
      row_bytes: round_up(last * typeSize, 32)
      folded_row: last // 2 if last == power_of_two(last) and first > 1 else power_of_two(last)
      column_space: power_of_two(max(first - 1, 1)) * row_bytes
      extremes_space: first * (0 if last <= block else 32 if last < 8 * block else 256)
      row_space: extremes_space
      least_space: 0 if isReuseSource else row_space if by_row else column_space
      spilled_bytes: "0"  # past the end of dst
    host:
      sizes: void Get{}MaxMinTmpSize(const ge::Shape& srcShape, ge::DataType T, ReducePattern pattern, bool srcInnerPad, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
    after_cann_8: [{}]
    rules: [pattern-shape]
    axes: {rows: [first], columns: [last]}
    no_goals: {its elements have their own: [srcShape]}
    cpu_checks:
      - {parameters: [srcInnerPad], choices: [true], source: reduce_check.h in impl/adv_api}
      - {parameters: [src.size], multiple: 32, source: reduce_check.h in impl/adv_api}

  sum-by-pattern:
    family: by-pattern
    accuracy: axis-sum-order
    derived: {row_space: 4 * first * folded_row * (last > 64)}
    unmodelled_calls:
      "a sum of 4,080 or more rows of one block (the vendor's source skips some)": by_row and last <= 8 and first >= 4080
      "isReuseSource with over 248 rows of over 64 elements (the vendor's source mixes them up)":
        by_row and isReuseSource and last > 64 and first > 248
      "a sum of over 16 rows of 2,041 to 2,048 elements (a stride overflows in the vendor's source)":
        by_row and row_bytes == 8192 and first > 16

  extreme-by-pattern:
    facts: {picks_among_all_lanes: true}
    family: by-pattern
    types: {a2: [half, float]}
    notes: ["The source copies by adding 0, so an extreme of -0 becomes +0 in a column, and may do so in a row."]

  truth-by-pattern:
    facts: {picks_among_all_lanes: true}
    family: by-pattern
    types: {a2: [float, uint8_t]}
    derived:
      least_space: 2 * row_bytes + 32 * first if by_row and typeSize == 1 else 0 if isReuseSource else row_space if by_row else column_space
      spilled_bytes: last % 2 * (typeSize == 1 and not by_row)
    unmodelled_calls:
      "a row of 17 to 31 bytes (the vendor's source reads only 16)": by_row and typeSize == 1 and 16 < last < 32
    notes:
      - The page allows only 0 and 1. A result that follows from any other number is undefined.
      - Columns of bytes are taken in pairs, so the byte after an odd number of results is undefined.

apis:
  Sum:
    family: axis-reductions
    executor: sum
    accuracy: pairwise-sum
    summary: dst[row] = the sum of the first n of the row's `inner` elements
    page: ../高阶API/归约操作/Sum接口/Sum.md
    header: reduce/sum
    types: {"310p, a2": [half, float]}
    operands:
      dst: {access: write, shape: outter}
      src: {access: read, shape: "outter, n", pitches: inner}
    parameters:
      outter: {type: uint32_t, unit: rows, default: 1}
      inner: {type: uint32_t, unit: elements}
      n: {type: uint32_t, unit: elements}
      reduceDim: {type: int32_t, default: -1, compile_time: true}
      isBasicBlock: {type: bool, default: false, compile_time: true}
    structs: {SumParams: [outter, inner, n]}
    constructors: {SumParams: []}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, SumParams, reduceDim, isReuseSource, isBasicBlock]
      framework-space: [dst, src, SumParams, reduceDim, isReuseSource, isBasicBlock]
    effects: [{mask: last-step, counter_mode: ended}]
    derived:
      srcShape: (outter, n)
      n: srcShape[-1]
      repeats: ceil_div(n * typeSize, 256)
      least_space: round_up(repeats * typeSize, 32)
      uses_space: repeats > 1
    host:
      sizes: void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
    rules: [mean-shape]
    axes: {rows: [outter], columns: [n, inner]}
    no_goals: {the call ignores it: [reduceDim]}
    cpu_checks: [{parameters: [dst.size, src.size], multiple: 32, source: sum_check_common.h in impl/adv_api}]
    notes: ["For rows longer than a repeat the source omits ResetMask, and leaves the count of its last step in the mask."]
  ReduceSumByPattern:
    family: sum-by-pattern
    written_as: ReduceSum
    summary: dst = the sum of each row, or of each column
    page: ../高阶API/归约操作/ReduceSum接口/ReduceSum-90.md
  ReduceMean:
    family: sum-by-pattern
    summary: dst = the mean of each row, or of each column
    page: ../高阶API/归约操作/ReduceMean接口/ReduceMean.md
  ReduceMaxByPattern:
    family: extreme-by-pattern
    written_as: ReduceMax
    summary: dst = the largest element of each row, or of each column
    page: ../高阶API/归约操作/ReduceMax接口/ReduceMax-91.md
  ReduceMinByPattern:
    family: extreme-by-pattern
    written_as: ReduceMin
    summary: dst = the smallest element of each row, or of each column
    page: ../高阶API/归约操作/ReduceMin接口/ReduceMin-92.md
  ReduceProd:
    family: by-pattern
    summary: dst = the product of each row, or of each column
    page: ../高阶API/归约操作/ReduceProd接口/ReduceProd.md
    derived:
      row_space: 4 * max(folded_row, 8) + 32 * first + 256
      least_space: 256 * by_row if isReuseSource else row_space if by_row else column_space
    notes: ["The source has one order. It multiplies the factors past the largest power of two into the first ones, and then halves."]
  ReduceAny:
    family: truth-by-pattern
    summary: dst = 1 if any element of the row, or of the column, is 1
    page: ../高阶API/归约操作/ReduceAny接口/ReduceAny.md
  ReduceAll:
    family: truth-by-pattern
    summary: dst = 1 if every element of the row, or of the column, is 1
    page: ../高阶API/归约操作/ReduceAll接口/ReduceAll.md
  ReduceXorSum:
    family: axis-reductions
    accuracy: row-sum-order
    summary: dst[0] = the sum of src0 ^ src1, in float, brought back within the limits of int16_t
    page: ../高阶API/归约操作/ReduceXorSum接口/ReduceXorSum.md
    header: reduce/reduce_xor_sum
    types: {a2: [int16_t]}
    operands:
      dst: {access: write, shape: "1"}
      src0: &term {access: read, shape: count, lost_if: isReuseSource}
      src1: *term
    parameters: {count: {type: uint32_t, unit: elements, range: [1, 4294967295]}}
    overloads:
      own-space: [dst, src0, src1, sharedTmpBuffer, count, isReuseSource]
      framework-space: [dst, src0, src1, count, isReuseSource]
    effects: [{mask: full, counter_mode: ended, spoils: [last_sum], starts_with: [V_S]}]
    derived:
      srcShape: (count,)
      least_space: (3 - isReuseSource) * max(prod(srcShape) * typeSize, 256)
      written_space: (3 - isReuseSource) * round_up(prod(srcShape) * typeSize, 64)
    host:
      sizes: void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
    unmodelled_on: [310p]
    rules: [field-range, xor-sum-space]

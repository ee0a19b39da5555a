# A sorted list holds pairs of 8 bytes: the score first, and its index in the last 4.
families:
  sorts:
    family: vector-unit
    executor: sorts
    traits: neither
    types: {a2: [half, float]}
    parameters: {repeatTime: {type: int32_t, unit: repeats, range: [0, 255]}}
    forms: {plain: {overload: plain}}
    derived: {typeSize: T.size_of(1)}

  # 310p has these too, over region proposals.
  library-sorts:
    family: sorts
    header: sort/sort
    unmodelled_on: [310p]

  merge:
    family: sorts
    operands:
      dst: {access: write}
      src1: {access: read, own_alignment: 8}
      src2: {access: read, own_alignment: 8}
      src3: {access: read, own_alignment: 8, used_if: validBit & 4}
      src4: {access: read, own_alignment: 8, used_if: validBit & 8}
    parameters:
      elementLengths: {type: "uint16_t[4]", unit: pairs, range: [0, 4095], default: [0, 0, 0, 0]}
      validBit: {type: uint16_t, default: 0}
    structs: {MrgSortSrcList: [src1, src2, src3, src4]}
    derived:
      lengths: elementLengths[:validBit.bit_count()]
      length1: elementLengths[0]
      length2: elementLengths[1]
      length3: elementLengths[2] if validBit & 4 else -1
      length4: elementLengths[3] if validBit & 8 else -1
    axes: {first: [length1], second: [length2], third: [length3], fourth: [length4]}
    facts: {axes_compete: true}  # the list that ends first may take a path of its own
    no_goals: {its elements have their own: [elementLengths]}
    unmodelled_calls:
      a merge that stops at the end of a list, and has an empty one: ifExhaustedSuspension and 0 in lengths
    rules: [merge-lists, merge-repeats, merge-sorted, disjoint-operands]
    notes:
      - A list that validBit leaves out may be an empty tensor.
      - After a merge that stops early, the rest of dst is undefined, as far as a whole merge would reach.

  sort-sizes:
    executor: scalar
    pipe: S
    accuracy: exact
    header: sort/sort
    slots: [T]
    returns: uint32_t
    types: {a2: [half, float]}
    unmodelled_on: [910a, 310p]
    parameters:
      T: {type: typename, compile_time: true}
      pairs: {type: uint32_t, unit: pairs}
      result: {type: name, default: ""}
    overloads: {plain: [pairs, T, result]}
    forms: {plain: {overload: plain}}
    rules: [api-on-target, type-supported]
    notes: ["The page says bytes, and the source and the page of MrgSort use elements."]

apis:
  Sort32:
    family: sorts
    summary: Sorts each 32 scores of src0 from the greatest down, and pairs each with its index from src1.
    page: Memory矢量计算/排序组合（ISASI）/Sort32.md
    operands:
      dst: {access: write}
      src0: {access: read}
      src1: {access: read, type: uint32_t}
    overloads: {plain: [dst, src0, src1, repeatTime]}
    facts: {isFullSort: false}
    rules: [disjoint-operands]
    notes:
      - A pair takes 8 bytes, with the index in the last 4. The 2 bytes after a half score are undefined.
      - The page also asks for repeats of 128 and 256 aligned bytes. The vendor's check asks for a start on 32, as ours does.

  MrgSort:
    family: merge
    summary: Merges two to four sorted lists of pairs. Of equal scores, that of the earlier list comes first.
    page: Memory矢量计算/排序组合（ISASI）/MrgSort.md
    parameters:
      ifExhaustedSuspension: {type: bool, default: false}
      repeatTimes: {type: uint8_t, unit: repeats, default: 1}
    structs: {MrgSort4Info: [elementLengths, ifExhaustedSuspension, validBit, repeatTimes]}
    overloads: {plain: [dst, MrgSortSrcList, MrgSort4Info]}
    cpu_checks: [{parameters: [repeatTimes], min: 1, source: "asc-tools, api_check/kernel_vec_proposal_check.cpp"}]

  MrgSortCounted:
    family: merge
    written_as: MrgSort
    summary: The library's form of MrgSort. After a merge that stops early, sortedNum has the pairs taken from each list.
    page: ../高阶API/排序操作/MrgSort-93.md
    header: sort/sort
    unmodelled_on: [310p]
    parameters:
      ifExhaustedSuspension: {type: bool, default: false, compile_time: true}
      sortedNum: {type: "uint32_t[4]", unit: pairs, default: [0, 0, 0, 0], filled_if: ifExhaustedSuspension}
      repeatTimes: {type: int32_t, unit: repeats, range: [1, 255]}
    overloads: {counted: [dst, MrgSortSrcList, elementLengths, sortedNum, validBit, repeatTimes, ifExhaustedSuspension]}
    forms: {plain: {overload: counted}}
    notes:
      - The page has the names elementCountList, repeatTime and isExhaustedSuspension. In Python, sortedNum is a list.

  GetMrgSortResult:
    executor: scalar
    pipe: S
    accuracy: exact
    summary: How many pairs the last merge took from each list before it stopped. Python returns the four numbers.
    page: Memory矢量计算/排序组合（ISASI）/GetMrgSortResult.md
    targets: [a2]
    unmodelled_on: [310p]
    parameters:
      mrgSortList1: &taken {type: uint16_t&, unit: pairs, default: 0}
      mrgSortList2: *taken
      mrgSortList3: *taken
      mrgSortList4: *taken
      result: {type: name, default: ""}
    overloads: {plain: [mrgSortList1, mrgSortList2, mrgSortList3, mrgSortList4, result]}
    forms: {plain: {overload: plain}}
    rules: [api-on-target, merge-stopped]

  Sort:
    family: library-sorts
    summary: Sorts as Sort32 does. With isFullSort, all the repeats become one list.
    page: ../高阶API/排序操作/Sort.md
    operands:
      dst: {access: write}
      src0: {access: read}
      src1: {access: read, type: uint32_t}
      sharedTmpBuffer: {access: scratch, used_if: isFullSort}
    parameters: {isFullSort: {type: bool, compile_time: true}}
    overloads: {plain: [dst, src0, src1, sharedTmpBuffer, repeatTime, isFullSort]}
    facts: {isFullSort: true}
    derived:
      srcShape: (32 * repeatTime,)
      elemCount: prod(srcShape)
      least_space: 8 * elemCount if isFullSort else 0
      most_space: least_space
    host:
      size: uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount, uint32_t typeSize) -> least_space
    rules: [tmp-minimum, disjoint-operands]
    notes:
      - The page calls src0, src1 and sharedTmpBuffer concat, index and tmp. The sources may lie in the temporary space.
      - The forms with a SortConfig are for later chips.

  Concat:
    family: library-sorts
    summary: Makes concat another name of src, to be given to Sort. On a2 it moves no data.
    page: ../高阶API/排序操作/Concat.md
    operands:
      concat: {access: write, used_if: "False", becomes: src}
      src: {access: read}
      tmp: {access: write, used_if: "False"}
    overloads: {plain: [concat, src, tmp, repeatTime]}
    derived: {least_space: "0", most_space: "0"}
    host:
      size: uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount, uint32_t typeSize) -> least_space
    exempt_from: {tensor-extent: []}
    rules: [concat-source]
    out_of_reach: {the call does not touch it: ["start != 'src'", "end != 'src'"]}

  Extract:
    family: library-sorts
    summary: Parts the pairs of a sorted list into their scores and their indices, 32 in each repeat.
    page: ../高阶API/排序操作/Extract.md
    operands:
      dst: {access: write}
      dstIndex: {access: write, type: uint32_t}
      src: {access: read}
    overloads: {plain: [dst, dstIndex, src, repeatTime]}
    effects: [{mask: unknown, counter_mode: ended}]  # as after GatherMask, of which it is made
    rules: [disjoint-operands, extract-overrun]
    notes:
      - The page calls dst and src dstValue and sorted. dstIndex may start where src does.
      - The page gives a repeat 64 floats or 128 halves. The source, the vendor's check and the examples give it 32.

  GetSortLen:
    family: sort-sizes
    summary: The elements of T that so many pairs take.
    page: ../高阶API/排序操作/GetSortLen.md
  GetSortOffset:
    family: sort-sizes
    summary: The element of T at which the pair of this number starts.
    page: ../高阶API/排序操作/GetSortOffset.md

  TopK:
    family: library
    executor: sorts
    accuracy: exact
    summary: The k greatest or least of each row, in order, with their indices.
    page: ../高阶API/排序操作/TopK.md
    header: sort/topk
    types: {a2: [half, float]}
    unmodelled_on: [310p]
    operands:
      dst: {access: write}
      dstIndex: {access: write, type: int32_t}
      src: {access: read}
      srcIndex: {access: read, type: int32_t, used_if: isInitIndex}
      finish: {access: read, type: uint8_t, spelled: bool, used_if: isHasfinish}
    parameters:
      k: {type: int32_t, unit: elements}
      outter: {type: int32_t, unit: rows, default: 1}
      inner: {type: int32_t, unit: elements, default: 0}
      n: {type: int32_t, unit: elements, default: 0}
      isLargest: {type: bool, default: true}
      isInitIndex: &flag {type: bool, default: false, compile_time: true}
      isHasfinish: *flag
      isReuseSrc: *flag
      topkMode: {type: TopKMode, choices: [TOPK_NORMAL, TOPK_NSMALL], default: TOPK_NORMAL, compile_time: true}
      tmpLocalSize: &signed {type: int32_t, default: 0}
      allDataSize: *signed
      innerDataSize: *signed
      mrgSortRepeat: *signed
      kAlignFourBytes: *signed
      kAlignTwoBytes: *signed
      maskOffset: *signed
      maskVreducev2FourBytes: *signed
      maskVreducev2TwoBytes: *signed
      mrgSortSrc1offset: *signed
      mrgSortSrc2offset: *signed
      mrgSortSrc3offset: *signed
      mrgSortTwoQueueSrc1Offset: *signed
      mrgFourQueueTailPara1: *signed
      mrgFourQueueTailPara2: *signed
      srcIndexOffset: *signed
      topkMrgSrc1MaskSizeOffset: *signed
      topkNSmallSrcIndexOffset: *signed
      vreducehalfValMask0: &word {type: uint16_t, default: 0}
      vreducehalfValMask1: *word
      vreducehalfValMask2: *word
      vreducehalfValMask3: *word
      vreducehalfValMask4: *word
      vreducehalfValMask5: *word
      vreducehalfValMask6: *word
      vreducehalfValMask7: *word
    structs:
      TopKInfo: [outter, inner, n]
      TopkTiling: [tmpLocalSize, allDataSize, innerDataSize, sortRepeat, mrgSortRepeat, kAlignFourBytes, kAlignTwoBytes,
                   maskOffset, maskVreducev2FourBytes, maskVreducev2TwoBytes, mrgSortSrc1offset, mrgSortSrc2offset,
                   mrgSortSrc3offset, mrgSortTwoQueueSrc1Offset, mrgFourQueueTailPara1, mrgFourQueueTailPara2,
                   srcIndexOffset, copyUbToUbBlockCount, topkMrgSrc1MaskSizeOffset, topkNSmallSrcIndexOffset,
                   vreduceValMask0, vreduceValMask1, vreduceIdxMask0, vreduceIdxMask1, vreducehalfValMask0,
                   vreducehalfValMask1, vreducehalfValMask2, vreducehalfValMask3, vreducehalfValMask4,
                   vreducehalfValMask5, vreducehalfValMask6, vreducehalfValMask7]
    constructors: {TopKInfo: []}
    tilings: [TopkTiling]
    overloads:
      own-space: [dst, dstIndex, src, srcIndex, finish, sharedTmpBuffer, k, TopkTiling, TopKInfo, isLargest,
                  isInitIndex, isHasfinish, isReuseSrc, topkMode]
      framework-space: [dst, dstIndex, src, srcIndex, finish, k, TopkTiling, TopKInfo, isLargest,
                        isInitIndex, isHasfinish, isReuseSrc, topkMode]
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    derived:
      srcShape: (outter, inner)  # a call has those two, and `tmp-size` has this
      inner: round_up(srcShape[-1], 32)
      outter: prod(srcShape[:-1])
      small: topkMode == "TOPK_NSMALL"
      normal: not small
      total: inner * outter
      per_pair: 8 // typeSize
      value_pitch: k if small else round_up(k, 32 // typeSize)
      index_pitch: k if small else round_up(k, 8)
      own_indices: 0 if isInitIndex else 4
      least_space: (8 + own_indices + 4 * (not isLargest)) * total + 64 if small else (16 + own_indices) * inner
      most_space: least_space
      tiled_space: tmpLocalSize * typeSize
      # The small mode keeps the pairs, the negated scores, 64 bytes of patterns, and then the indices.
      patterns_at: (per_pair + (not isLargest)) * total
      first_pairs: ((1 << 2 * min(k, 16)) - 1) // 3 if small else 0
      later_pairs: ((1 << 2 * min(max(k - 16, 0), 16)) - 1) // 3 if small else 0
      half_pairs: k if small and typeSize == 2 else 0
      tmpLocalSize: patterns_at + (64 + own_indices * total) // typeSize if small else least_space // typeSize
      allDataSize: total
      innerDataSize: per_pair * (total if small else inner)
      sortRepeat: normal * inner // 32
      mrgSortRepeat: normal * inner // 4
      kAlignFourBytes: round_up(k, 8)
      kAlignTwoBytes: normal * round_up(k, 16)
      maskOffset: outter * value_pitch
      maskVreducev2FourBytes: normal * 2 * k
      maskVreducev2TwoBytes: normal * 4 * k
      mrgSortSrc1offset: normal * per_pair
      mrgSortSrc2offset: normal * 2 * per_pair
      mrgSortSrc3offset: normal * 3 * per_pair
      mrgSortTwoQueueSrc1Offset: normal * per_pair
      mrgFourQueueTailPara1: normal * 2 * inner
      mrgFourQueueTailPara2: normal * 4 // typeSize
      srcIndexOffset: 2 * per_pair * inner if normal and own_indices else 0
      copyUbToUbBlockCount: normal * inner // 4
      topkMrgSrc1MaskSizeOffset: small * patterns_at
      topkNSmallSrcIndexOffset: patterns_at + 64 // typeSize if small and own_indices else 0
      vreduceValMask0: first_pairs * (typeSize == 4)
      vreduceValMask1: later_pairs * (typeSize == 4)
      vreduceIdxMask0: 2 * first_pairs
      vreduceIdxMask1: 2 * later_pairs
      vreducehalfValMask0: ((1 << 4 * min(half_pairs, 4)) - 1) // 15
      vreducehalfValMask1: ((1 << 4 * min(max(half_pairs - 4, 0), 4)) - 1) // 15
      vreducehalfValMask2: ((1 << 4 * min(max(half_pairs - 8, 0), 4)) - 1) // 15
      vreducehalfValMask3: ((1 << 4 * min(max(half_pairs - 12, 0), 4)) - 1) // 15
      vreducehalfValMask4: ((1 << 4 * min(max(half_pairs - 16, 0), 4)) - 1) // 15
      vreducehalfValMask5: ((1 << 4 * min(max(half_pairs - 20, 0), 4)) - 1) // 15
      vreducehalfValMask6: ((1 << 4 * min(max(half_pairs - 24, 0), 4)) - 1) // 15
      vreducehalfValMask7: ((1 << 4 * min(max(half_pairs - 28, 0), 4)) - 1) // 15
    host:
      sizes: >-
        bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter,
        bool isReuseSource, bool isInitIndex, TopKMode topkMode, bool isLargest, uint32_t typeSize,
        uint32_t& most_space, uint32_t& least_space) -> True
      tiling: >-
        bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k,
        uint32_t typeSize, bool isInitIndex, TopKMode topkMode, bool isLargest, tiling::TopkTiling& topKTiling) -> True
    rules: [topk-shape, topk-tiling, tiling-space]
    axes: {rows: [outter], columns: [inner, n, k]}
    notes:
      - All `inner` elements of a row take part, so the padding after the first n must lose to them.
      - In the normal mode each row of a result fills whole blocks, whose rest is undefined. The small mode packs the rows.
      - With no isInitIndex the page calls the indices unusable. The source counts from 0 in each row, as the model does.
      - A row whose `finish` is set has n for each index. The least are the greatest of the scores times -1.

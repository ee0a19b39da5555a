# Sizes are in bytes, from CANN 8.1.RC1 data/platform_config/Ascend*.ini and asc-devkit
# impl/basic_api/utils/kernel_utils_constants.h. Positions and alignments: SIMD-API/通用说明和约束.md.
# Kinds: 核内同步能力概述.md, and InitSocStateImpl and TPipe in impl/basic_api. The older targets have no table of flags.
# Their source has none for FIX, and M_S did nothing on a 310P3 (see the rule flag-path).
# The chips are those that the vendor's build takes: cmake/asc/legacy_modules/host_config.cmake.
targets:
  910a:
    description: Atlas training series, first generation (dav_c100)
    npu_arch: 1001
    socs: [Ascend910A, Ascend910B, Ascend910ProA, Ascend910ProB, Ascend910PremiumA]
    aliases: [Ascend910]
    has_long_jumps: false  # bisheng_intf.cmake turns them off
    memories: &first_memories
      UB: {size: 262144, alignment: 32}
      L1: {size: 1048576, alignment: 32}
      L0A: {size: 65536, alignment: 512}
      L0B: {size: 65536, alignment: 512}
      L0C: {size: 262144, alignment: 64}
    positions: &first_positions
      {VECIN: UB, VECOUT: UB, VECCALC: UB, LCM: UB, A1: L1, B1: L1, TSCM: L1, A2: L0A, B2: L0B,
       CO1: L0C, C1: UB, C2: L0C, CO2: UB}
    cores: {vector: 32, cube: 32}
    kinds:
      vector: &first_core {flag_pipes: [S, V, M, MTE1, MTE2, MTE3], dead_events: [M_S], initialised: [atomic]}
      cube: *first_core
    event_ids: 4
    host_ub_size: 262144
    stack_end: 262144
    scratch_start: 253952
    saturates_half: true
    has_counter_mode: false
    has_boundary_tables: false
    has_split_cores: false
  310p:
    description: Atlas inference series, AI Core (dav_m200)
    npu_arch: 2002
    socs: [Ascend310P1, Ascend310P3, Ascend310P5, Ascend310P7,
           Ascend310P3Vir01, Ascend310P3Vir02, Ascend310P3Vir04, Ascend310P3Vir08]
    aliases: [Ascend310P]
    memories: *first_memories
    positions: *first_positions
    cores: {vector: 10, cube: 10}
    kinds:
      vector: &second_core {<<: *first_core, destroy_flushes_cache: true}
      cube: *second_core
    event_ids: 8
    host_ub_size: 262144
    stack_end: 262144
    scratch_start: 253952
    saturates_half: true
    has_counter_mode: true
    has_boundary_tables: false
    has_split_cores: false
  a2:
    description: Atlas A2 and A3 series (dav_c220)
    npu_arch: 2201
    socs: [Ascend910B1, Ascend910B2, Ascend910B2C, Ascend910B3, Ascend910B4, Ascend910B4-1,
           Ascend910_9362, Ascend910_9372, Ascend910_9381, Ascend910_9382, Ascend910_9391, Ascend910_9392]
    aliases: [a3, Ascend910_93]
    nearest_to: [310b, "950", "910_95"]
    memories:
      UB: {size: 196608, alignment: 32}
      L1: {size: 524288, alignment: 32}
      L0A: {size: 65536, alignment: 512}
      L0B: {size: 65536, alignment: 512}
      L0C: {size: 131072, alignment: 64}
      BT: {size: 1024, alignment: 64}
      FB: {size: 2048, alignment: 128}
      SPARSE: {size: 16384, alignment: 128}  # the indices of LoadDataWithSparse, which no position names
      MESSAGES: {size: 2359296, alignment: 32}  # stands for the workspace through which a Matmul gets operands from UB
    positions:
      {VECIN: UB, VECOUT: UB, VECCALC: UB, LCM: UB, A1: L1, B1: L1, TSCM: L1, A2: L0A, B2: L0B,
       CO1: L0C, C1: L1, C2: BT, C2PIPE2GM: FB}
    cores: {vector: 48, cube: 24}
    kinds:
      vector: {flag_pipes: [S, V, MTE2, MTE3], initialised: [atomic, counter_mode, mask]}
      cube:
        flag_pipes: [M, MTE1, MTE2, MTE3, FIX]
        initialised: [atomic, counter_mode, boundary, padding]
        primed_flags: {M_MTE1: 3}
    event_ids: 8
    host_ub_size: 196352
    stack_end: 196480
    scratch_start: 188416
    saturates_half: false
    has_counter_mode: true
    has_boundary_tables: true
    has_split_cores: true

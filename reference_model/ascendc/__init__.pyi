# Generated from specs/data by `python -m conformance.reference_pages docs`. Do not edit.
# mypy: disable-error-code="overload-cannot-match, overload-overlap"
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Self, SupportsFloat, SupportsIndex, overload

from reference_model.ascendc.framework import PopStackBuffer as PopStackBuffer, TBuf as TBuf, TBufPool as TBufPool, TPipe as TPipe, TQue as TQue, TQueBind as TQueBind
from reference_model.ascendc.functions import SliceInfo as SliceInfo
from reference_model.ascendc.groups import GroupBarrier as GroupBarrier
from reference_model.ascendc.launching import KernelWarning as KernelWarning, launch as launch
from reference_model.ascendc.matmul import REGIST_MATMUL_OBJ as REGIST_MATMUL_OBJ, Matmul as Matmul, MatmulConfig as MatmulConfig, MatmulImpl as MatmulImpl, MatmulType as MatmulType, TCubeTiling as TCubeTiling
from reference_model.ascendc.templates import TensorTrait as TensorTrait
from reference_model.ascendc.tensors import GlobalTensor as GlobalTensor, LocalTensor as LocalTensor, ShapeInfo as ShapeInfo
from reference_model.ascendc.tilings import GetConv2dTiling as GetConv2dTiling, GetGemmTiling as GetGemmTiling
from reference_model.outputs import Output as Output
from reference_model.ascendc.templates import Templated
from reference_model.ascendc.tensors import AnyTensor

class _Function:
    def __getitem__(self, template_arguments: Any, /) -> Self: ...

class _Struct(metaclass=Templated):
    def __init__(self, *args: Any, **fields: Any) -> None: ...

MASK_PLACEHOLDER: int
half: str
bfloat16_t: str
int4b_t: str
int8_t: str
uint8_t: str
int16_t: str
uint16_t: str
int32_t: str
uint32_t: str
int64_t: str
uint64_t: str

class TPosition(StrEnum):
    GM = "GM"
    VECIN = "VECIN"
    VECOUT = "VECOUT"
    VECCALC = "VECCALC"
    LCM = "LCM"
    A1 = "A1"
    B1 = "B1"
    TSCM = "TSCM"
    A2 = "A2"
    B2 = "B2"
    CO1 = "CO1"
    C1 = "C1"
    C2 = "C2"
    CO2 = "CO2"
    C2PIPE2GM = "C2PIPE2GM"

class AtomicDtype(StrEnum):
    ATOMIC_NONE = "ATOMIC_NONE"
    ATOMIC_F32 = "ATOMIC_F32"
    ATOMIC_F16 = "ATOMIC_F16"
    ATOMIC_S16 = "ATOMIC_S16"
    ATOMIC_S32 = "ATOMIC_S32"
    ATOMIC_S8 = "ATOMIC_S8"
    ATOMIC_BF16 = "ATOMIC_BF16"

class AtomicOp(StrEnum):
    ATOMIC_SUM = "ATOMIC_SUM"

class ReducePattern(StrEnum):
    AR = "AR"
    RA = "RA"

PIPE_V: str
PIPE_M: str
PIPE_MTE1: str
PIPE_MTE2: str
PIPE_MTE3: str
PIPE_FIX: str
PIPE_S: str
PIPE_ALL: str

class CacheLine(StrEnum):
    SINGLE_CACHE_LINE = "SINGLE_CACHE_LINE"
    ENTIRE_DATA_CACHE = "ENTIRE_DATA_CACHE"

class DcciDst(StrEnum):
    CACHELINE_ALL = "CACHELINE_ALL"
    CACHELINE_UB = "CACHELINE_UB"
    CACHELINE_OUT = "CACHELINE_OUT"
    CACHELINE_ATOMIC = "CACHELINE_ATOMIC"

class MemDsbT(StrEnum):
    ALL = "ALL"
    DDR = "DDR"
    UB = "UB"
    SEQ = "SEQ"

class PipeMode(StrEnum):
    SCALAR_MODE = "SCALAR_MODE"
    MTE3_MODE = "MTE3_MODE"

class HF32Mode(StrEnum):
    ENABLE = "ENABLE"
    DISABLE = "DISABLE"

class HF32TransMode(StrEnum):
    NEAREST_ZERO = "NEAREST_ZERO"
    NEAREST_EVEN = "NEAREST_EVEN"

class AippInputFormat(StrEnum):
    YUV420SP_U8 = "YUV420SP_U8"
    XRGB8888_U8 = "XRGB8888_U8"
    RGB888_U8 = "RGB888_U8"
    YUV400_U8 = "YUV400_U8"

class FmatrixMode(StrEnum):
    FMATRIX_LEFT = "FMATRIX_LEFT"

class QuantMode_t(StrEnum):
    NoQuant = "NoQuant"
    F322F16 = "F322F16"
    F322BF16 = "F322BF16"
    DEQF16 = "DEQF16"
    VDEQF16 = "VDEQF16"
    QF322B8_PRE = "QF322B8_PRE"
    VQF322B8_PRE = "VQF322B8_PRE"
    REQ8 = "REQ8"
    VREQ8 = "VREQ8"

CFG_ROW_MAJOR: str
CFG_NZ: str

class BlockMode(StrEnum):
    BLOCK_MODE_NORMAL = "BLOCK_MODE_NORMAL"
    BLOCK_MODE_MATRIX = "BLOCK_MODE_MATRIX"
    BLOCK_MODE_VECTOR = "BLOCK_MODE_VECTOR"

class DeqScale(StrEnum):
    DEQ_NONE = "DEQ_NONE"
    DEQ = "DEQ"
    VDEQ = "VDEQ"
    DEQ8 = "DEQ8"
    VDEQ8 = "VDEQ8"
    DEQ16 = "DEQ16"
    VDEQ16 = "VDEQ16"

class RoundMode(StrEnum):
    CAST_NONE = "CAST_NONE"
    CAST_RINT = "CAST_RINT"
    CAST_FLOOR = "CAST_FLOOR"
    CAST_CEIL = "CAST_CEIL"
    CAST_ROUND = "CAST_ROUND"
    CAST_TRUNC = "CAST_TRUNC"
    CAST_ODD = "CAST_ODD"

class CumSumAlgorithm(StrEnum):
    CUMSUM_ALGORITHM_LINEBYLINE = "CUMSUM_ALGORITHM_LINEBYLINE"
    CUMSUM_ALGORITHM_SKLANSKY = "CUMSUM_ALGORITHM_SKLANSKY"

class CubeFormat(StrEnum):
    ND = "ND"
    NZ = "NZ"
    ND_ALIGN = "ND_ALIGN"
    VECTOR = "VECTOR"

class DataFormat(StrEnum):
    ND = "ND"
    NZ = "NZ"
    NCHW = "NCHW"
    NC1HWC0 = "NC1HWC0"
    NHWC = "NHWC"

class DeQuantMode(StrEnum):
    DEQUANT_WITH_SINGLE_ROW = "DEQUANT_WITH_SINGLE_ROW"
    DEQUANT_WITH_MULTI_ROW = "DEQUANT_WITH_MULTI_ROW"

class ReduceOrder(StrEnum):
    ORDER_VALUE_INDEX = "ORDER_VALUE_INDEX"
    ORDER_INDEX_VALUE = "ORDER_INDEX_VALUE"
    ORDER_ONLY_VALUE = "ORDER_ONLY_VALUE"
    ORDER_ONLY_INDEX = "ORDER_ONLY_INDEX"

class ReduceType(StrEnum):
    SUM = "SUM"
    MAX = "MAX"
    MIN = "MIN"

class CMPMODE(StrEnum):
    LT = "LT"
    GT = "GT"
    EQ = "EQ"
    LE = "LE"
    GE = "GE"
    NE = "NE"

class SELMODE(StrEnum):
    VSEL_CMPMASK_SPR = "VSEL_CMPMASK_SPR"
    VSEL_TENSOR_SCALAR_MODE = "VSEL_TENSOR_SCALAR_MODE"
    VSEL_TENSOR_TENSOR_MODE = "VSEL_TENSOR_TENSOR_MODE"

class TransposeType(StrEnum):
    TRANSPOSE_TYPE_NONE = "TRANSPOSE_TYPE_NONE"
    TRANSPOSE_NZ2ND_0213 = "TRANSPOSE_NZ2ND_0213"
    TRANSPOSE_NZ2NZ_0213 = "TRANSPOSE_NZ2NZ_0213"
    TRANSPOSE_NZ2NZ_012_WITH_N = "TRANSPOSE_NZ2NZ_012_WITH_N"
    TRANSPOSE_NZ2ND_012_WITH_N = "TRANSPOSE_NZ2ND_012_WITH_N"
    TRANSPOSE_NZ2ND_012_WITHOUT_N = "TRANSPOSE_NZ2ND_012_WITHOUT_N"
    TRANSPOSE_NZ2NZ_012_WITHOUT_N = "TRANSPOSE_NZ2NZ_012_WITHOUT_N"
    TRANSPOSE_ND2ND_ONLY = "TRANSPOSE_ND2ND_ONLY"
    TRANSPOSE_ND_UB_GM = "TRANSPOSE_ND_UB_GM"
    TRANSPOSE_GRAD_ND_UB_GM = "TRANSPOSE_GRAD_ND_UB_GM"
    TRANSPOSE_ND2ND_B16 = "TRANSPOSE_ND2ND_B16"
    TRANSPOSE_NCHW2NHWC = "TRANSPOSE_NCHW2NHWC"
    TRANSPOSE_NHWC2NCHW = "TRANSPOSE_NHWC2NCHW"

class SoftmaxMode(StrEnum):
    SOFTMAX_NORMAL = "SOFTMAX_NORMAL"
    SOFTMAX_OUTPUT_WITHOUT_BRC = "SOFTMAX_OUTPUT_WITHOUT_BRC"

class TopKMode(StrEnum):
    TOPK_NORMAL = "TOPK_NORMAL"
    TOPK_NSMALL = "TOPK_NSMALL"

class HardEvent(StrEnum):
    MTE2_V = "MTE2_V"
    V_MTE2 = "V_MTE2"
    MTE3_V = "MTE3_V"
    V_MTE3 = "V_MTE3"
    V_V = "V_V"
    MTE3_MTE2 = "MTE3_MTE2"
    MTE2_MTE3 = "MTE2_MTE3"
    S_V = "S_V"
    V_S = "V_S"
    S_MTE2 = "S_MTE2"
    MTE2_S = "MTE2_S"
    S_MTE3 = "S_MTE3"
    MTE3_S = "MTE3_S"
    MTE2_MTE1 = "MTE2_MTE1"
    MTE1_MTE2 = "MTE1_MTE2"
    MTE1_M = "MTE1_M"
    M_MTE1 = "M_MTE1"
    M_V = "M_V"
    V_M = "V_M"
    MTE3_MTE1 = "MTE3_MTE1"
    MTE1_MTE3 = "MTE1_MTE3"
    MTE1_V = "MTE1_V"
    V_MTE1 = "V_MTE1"
    MTE2_M = "MTE2_M"
    M_MTE2 = "M_MTE2"
    M_FIX = "M_FIX"
    FIX_M = "FIX_M"
    MTE2_FIX = "MTE2_FIX"
    FIX_MTE2 = "FIX_MTE2"
    FIX_S = "FIX_S"
    M_S = "M_S"
    FIX_MTE3 = "FIX_MTE3"
    MTE1_FIX = "MTE1_FIX"
    FIX_MTE1 = "FIX_MTE1"
    FIX_FIX = "FIX_FIX"

class MaskMode(StrEnum):
    NORMAL = "NORMAL"
    COUNTER = "COUNTER"

class SaturationMode(StrEnum):
    FLOAT = "FLOAT"
    INT = "INT"
    CAST = "CAST"

QuePosition = TPosition

class Pattern:
    Reduce = ReducePattern

class SumParams(_Struct):
    outter: int
    inner: int
    n: int

class DataCopyParams(_Struct):
    blockCount: int
    blockLen: int
    srcStride: int
    dstStride: int

class Nd2NzParams(_Struct):
    ndNum: int
    nValue: int
    dValue: int
    srcNdMatrixStride: int
    srcDValue: int
    dstNzC0Stride: int
    dstNzNStride: int
    dstNzMatrixStride: int

class Nz2NdParamsFull(_Struct):
    ndNum: int
    nValue: int
    dValue: int
    srcNdMatrixStride: int
    srcNStride: int
    dstDStride: int
    dstNdMatrixStride: int

class DataCopyExtParams(_Struct):
    blockCount: int
    blockLen: int
    srcStride: int
    dstStride: int
    rsv: int

class DataCopyPadExtParams(_Struct):
    isPad: int
    leftPadding: int
    rightPadding: int
    paddingValue: float

class DataCopyPadParams(_Struct):
    isPad: int
    leftPadding: int
    rightPadding: int
    paddingValue: int

class MmadParams(_Struct):
    m: int
    n: int
    k: int
    unitFlag: int
    cmatrixSource: int
    cmatrixInitVal: int
    isBias: int
    kDirectionAlign: int
    fmOffset: int
    enSsparse: int
    enWinogradA: int
    enWinogradB: int

class GemmTiling(_Struct):
    mNum: int
    kNum: int
    nNum: int

class Conv2dParams(_Struct):
    imgShape: Sequence[Any]
    kernelShape: Sequence[Any]
    stride: Sequence[Any]
    cin: int
    cout: int
    padList: Sequence[Any]
    dilation: Sequence[Any]
    initY: int
    partialSum: int

class Conv2dTilling(_Struct):
    mNum: int
    kNum: int
    nNum: int

class CheckLocalMemoryIAParam(_Struct):
    enableBit: int
    startAddr: int
    endAddr: int
    isScalarRead: int
    isScalarWrite: int
    isVectorRead: int
    isVectorWrite: int
    isMteRead: int
    isMteWrite: int
    isEnable: int

class InitConstValueParams(_Struct):
    repeatTimes: int
    blockNum: int
    dstGap: int
    initValue: float

class LoadData2DParams(_Struct):
    startIndex: int
    repeatTimes: int
    srcStride: int
    sid: int
    dstGap: int
    ifTranspose: int
    addrMode: int

class LoadData3DParamsV1(_Struct):
    padList: Sequence[Any]
    l1H: int
    l1W: int
    c1Index: int
    fetchFilterW: int
    fetchFilterH: int
    leftTopW: int
    leftTopH: int
    strideW: int
    strideH: int
    filterW: int
    filterH: int
    dilationFilterW: int
    dilationFilterH: int
    jumpStride: int
    repeatMode: int
    repeatTime: int
    cSize: int
    padValue: float

class LoadData3DParamsV2(_Struct):
    padList: Sequence[Any]
    l1H: int
    l1W: int
    channelSize: int
    kExtension: int
    mExtension: int
    kStartPt: int
    mStartPt: int
    strideW: int
    strideH: int
    filterW: int
    filterH: int
    dilationFilterW: int
    dilationFilterH: int
    enTranspose: int
    enSmallK: int
    padValue: float
    filterSizeW: int
    filterSizeH: int
    fMatrixCtrl: int

class LoadData3DParamsV2Pro(_Struct):
    channelSize: int
    enTranspose: int
    enSmallK: int
    filterSizeW: int
    filterSizeH: int
    fMatrixCtrl: int
    extConfig: int
    filterConfig: int

LoadData2dParams = LoadData2DParams

class LoadData2dTransposeParams(_Struct):
    startIndex: int
    repeatTimes: int
    srcStride: int
    dstGap: int
    dstFracGap: int
    addrMode: int

class AippPaddingParams(_Struct):
    paddingMode: int
    paddingValueCh0: float
    paddingValueCh1: float
    paddingValueCh2: float
    paddingValueCh3: float

class AippSwapParams(_Struct):
    isSwapRB: int
    isSwapUV: int
    isSwapAX: int

class AippSingleLineParams(_Struct):
    isSingleLineCopy: int

class AippDataTypeConvParams(_Struct):
    dtcMeanCh0: int
    dtcMeanCh1: int
    dtcMeanCh2: int
    dtcMinCh0: float
    dtcMinCh1: float
    dtcMinCh2: float
    dtcVarCh0: float
    dtcVarCh1: float
    dtcVarCh2: float

class AippChannelPaddingParams(_Struct):
    cPaddingMode: int
    cPaddingValue: float

class AippColorSpaceConvParams(_Struct):
    isEnableCsc: int
    cscMatrixR0C0: int
    cscMatrixR0C1: int
    cscMatrixR0C2: int
    cscMatrixR1C0: int
    cscMatrixR1C1: int
    cscMatrixR1C2: int
    cscMatrixR2C0: int
    cscMatrixR2C1: int
    cscMatrixR2C2: int
    cscBiasIn0: int
    cscBiasIn1: int
    cscBiasIn2: int
    cscBiasOut0: int
    cscBiasOut1: int
    cscBiasOut2: int

class AippParams(_Struct):
    paddingParams: AippPaddingParams
    swapParams: AippSwapParams
    singleLineParams: AippSingleLineParams
    dtcParams: AippDataTypeConvParams
    cPaddingParams: AippChannelPaddingParams
    cscParams: AippColorSpaceConvParams

class LoadImageToLocalParams(_Struct):
    horizSize: int
    vertSize: int
    horizStartPos: int
    vertStartPos: int
    srcHorizSize: int
    topPadSize: int
    botPadSize: int
    leftPadSize: int
    rightPadSize: int

class LoadDataRepeatParam(_Struct):
    repeatStride: int
    repeatTime: int
    repeatMode: int

class FixpipeParamsV220(_Struct):
    nSize: int
    mSize: int
    srcStride: int
    dstStride: int
    reluEn: int
    quantPre: str
    deqScalar: int
    ndNum: int
    srcNdStride: int
    dstNdStride: int
    unitFlag: int
    isChannelSplit: int

class DataCopyCO12DstParams(_Struct):
    nSize: int
    mSize: int
    dstStride: int
    srcStride: int
    quantPre: str
    reluPre: int
    channelSplit: int
    nz2ndEn: int
    unitFlag: int

class DataCopyEnhancedParams(_Struct):
    blockMode: str
    deqScale: str
    deqValue: int
    sidStoreMode: int
    isRelu: int
    deqTensorAddr: int

class UnaryRepeatParams(_Struct):
    dstBlkStride: int
    srcBlkStride: int
    dstRepStride: int
    srcRepStride: int

class CopyRepeatParams(_Struct):
    dstStride: int
    srcStride: int
    dstRepeatSize: int
    srcRepeatSize: int

class BinaryRepeatParams(_Struct):
    dstBlkStride: int
    src0BlkStride: int
    src1BlkStride: int
    dstRepStride: int
    src0RepStride: int
    src1RepStride: int

class SelectWithBytesMaskShapeInfo(_Struct):
    firstAxis: int
    srcLastAxis: int
    maskLastAxis: int

class DropOutShapeInfo(_Struct):
    firstAxis: int
    srcLastAxis: int
    maskLastAxis: int

class GatherRepeatParams(_Struct):
    dstBlkStride: int
    dstRepStride: int

class GatherMaskParams(_Struct):
    src0BlockStride: int
    repeatTimes: int
    src0RepeatStride: int
    src1RepeatStride: int

class MeanParams(_Struct):
    outter: int
    inner: int
    n: int

class CumSumInfo(_Struct):
    outter: int
    inner: int

class CumSumConfig(_Struct):
    isLastAxis: int
    isReuseSource: int
    outputLastRow: int
    algorithm: str

defaultCumSumConfig: CumSumConfig

class RmsNormTiling(_Struct):
    bLength: int
    sLength: int
    hLength: int
    originalHLength: int
    reciprocalOfHLength: float
    mainBshLength: int
    mainBsLength: int
    mainBsLengthAlign: int
    loopRound: int
    inputTailPos: int
    tailBshLength: int
    tailBsLength: int

class LayerNormTiling(_Struct):
    bLength: int
    sLength: int
    hLength: int
    originalHLength: int
    inputXSize: int
    meanVarSize: int
    numberOfTmpBuf: int
    meanTmpTensorPos: int
    meanTmpTensorSize: int
    varianceTmpTensorPos: int
    varianceTmpTensorSize: int
    tmpBufSize: int
    oneTmpSize: int
    firstTmpStartPos: int
    secondTmpStartPos: int
    thirdTmpStartPos: int
    loopRound: int
    inputRoundSize: int
    inputTailSize: int
    inputTailPos: int
    meanVarRoundSize: int
    meanVarTailSize: int
    meanVarTailPos: int
    bshCurLength: int
    bsCurLength: int
    lastDimValueBack: float

class LayerNormPara(_Struct):
    aLength: int
    rLength: int
    rLengthWithPadding: int

class LayerNormConfig(_Struct):
    isNoBeta: int
    isNoGamma: int
    isOnlyOutput: int
    isOutputRstd: int

class LayerNormSeparateTiling(_Struct):
    aLength: int
    rLength: int
    halfAddRepeatTimes: int
    rHeadLength: int
    k2Rec: float
    k2RRec: float
    inputXSize: int
    meanVarSize: int
    numberOfTmpBuf: int
    varianceTmpTensorPos: int
    varianceTmpTensorSize: int
    tmpBufSize: int
    oneTmpSize: int
    firstTmpStartPos: int
    secondTmpStartPos: int
    thirdTmpStartPos: int
    loopRound: int
    inputRoundSize: int
    inputTailSize: int
    inputTailPos: int
    meanVarRoundSize: int
    meanVarTailSize: int
    meanVarTailPos: int
    arCurLength: int
    aCurLength: int
    rValueBack: float

LNCFG_NORM: LayerNormConfig

class DeepNormTiling(_Struct):
    bLength: int
    sLength: int
    hLength: int
    originalHLength: int
    inputXSize: int
    meanVarSize: int
    numberOfTmpBuf: int
    meanTmpTensorPos: int
    meanTmpTensorSize: int
    varianceTmpTensorPos: int
    varianceTmpTensorSize: int
    tmpBufSize: int
    oneTmpSize: int
    firstTmpStartPos: int
    secondTmpStartPos: int
    thirdTmpStartPos: int
    loopRound: int
    inputRoundSize: int
    inputTailSize: int
    inputTailPos: int
    meanVarRoundSize: int
    meanVarTailSize: int
    meanVarTailPos: int
    bshCurLength: int
    bsCurLength: int
    lastDimValueBack: float

class BatchNormTiling(_Struct):
    originalBLength: int
    meanVarSize: int
    meanTmpTensorPos: int
    varianceTmpTensorPos: int
    tmpBufSize: int
    oneTmpSize: int
    firstTmpStartPos: int
    secondTmpStartPos: int
    thirdTmpStartPos: int
    loopRound: int
    inputTailSize: int
    inputTailPos: int
    meanVarTailSize: int
    meanVarTailPos: int
    bshCurLength: int
    shCurLength: int
    firstDimValueBack: float
    castHalfRepStride: int
    shCurLengthBlockNum: int
    castHalfOutRepStride: int

class GroupNormTiling(_Struct):
    n: int
    c: int
    hw: int
    g: int
    d: int
    hwAlignSize: int
    dhwAlignSize: int
    inputXSize: int
    meanVarSize: int
    numberOfTmpBuf: int
    meanTmpTensorPos: int
    meanTmpTensorSize: int
    varianceTmpTensorPos: int
    varianceTmpTensorSize: int
    tmpBufSize: int
    oneTmpSize: int
    firstTmpStartPos: int
    secondTmpStartPos: int
    thirdTmpStartPos: int
    loopRound: int
    inputRoundSize: int
    inputTailSize: int
    inputTailPos: int
    meanVarRoundSize: int
    meanVarTailSize: int
    meanVarTailPos: int
    bshCurLength: int
    bsCurLength: int
    factor: float
    smallShape: int

class LayerNormGradShapeInfo(_Struct):
    dataFormat: str

class LayerNormGradTiling(_Struct):
    stackBufferSize: int
    bLength: int
    sLength: int
    hLength: int
    originalHLength: int
    oneCalSize: int
    nohCalSize: int
    loopNum: int
    tailSize: int
    nohTailSize: int
    tmpTensorBSHPos: int
    tmpTensorBSHSize: int
    pdVarTensorPos: int
    pdVarTensorSize: int
    pdMeanTensorPos: int
    pdMeanTensorSize: int
    x1TensorPos: int
    x1TensorSize: int
    x2TensorPos: int
    x2TensorSize: int
    x3TensorPos: int
    x3TensorSize: int
    tmpTensorPos: int
    tmpTensorSize: int
    tmpTensor1Pos: int
    tmpTensor1Size: int
    tmpTensor2Pos: int
    tmpTensor2Size: int
    lastDimValueBack: int
    lastDimValueBackMulTwo: int

class LayerNormGradBetaTiling(_Struct):
    stackBufferSize: int
    bLength: int
    sLength: int
    hLength: int
    originalHLength: int
    bshLength: int
    bsLength: int
    oneCalSize: int
    numberOfTmpBuf: int
    loopRound: int
    inputTailSize: int
    inputTailPos: int
    bsTailSize: int
    bshCurLength: int
    bsCurLength: int
    gammaTempTensorPos: int
    betaTempTensorPos: int
    inputDyTmpTensorPos: int
    resForGammaTmpTensorPos: int
    reserved: int

class NormalizePara(_Struct):
    aLength: int
    rLength: int
    rLengthWithPadding: int

class NormalizeConfig(_Struct):
    reducePattern: str
    aLength: int
    isNoBeta: int
    isNoGamma: int
    isOnlyOutput: int

NLCFG_NORM: NormalizeConfig

class WelfordUpdateParam(_Struct):
    rnLength: int
    abLength: int
    abComputeLength: int
    nRec: float

class WelfordUpdateConfig(_Struct):
    isInplace: int

WFUPDATE_DEFAULT_CFG: WelfordUpdateConfig

class WelfordFinalizePara(_Struct):
    rnLength: int
    abLength: int
    headCount: int
    headCountLength: int
    tailCount: int
    tailCountLength: int
    abRec: float
    rRec: float

class AscendQuantConfig(_Struct):
    calcCount: int
    offsetCount: int
    scaleCount: int
    workLocalSize: int

ASCEND_QUANT_DEFAULT_CFG: AscendQuantConfig

class DequantParams(_Struct):
    m: int
    n: int
    calCount: int

class AntiQuantShapeInfo(_Struct):
    offsetHeight: int
    offsetWidth: int
    scaleHeight: int
    scaleWidth: int

class PadParams(_Struct):
    leftPad: int
    rightPad: int
    padValue: int

class PadTiling(_Struct):
    srcHeight: int
    srcWidth: int
    srcOriWidth: int
    widthWithoutLastBlock: int
    blocksPerRow: int
    heightTiling: int
    heightFractal: int
    heightFractalTail: int
    mainLoopOffset: int
    tailBlockOffset: int
    tmpBuffer1BlockNum: int
    tmpBuffer1RowNum: int
    tmpBuffer2Offset: int
    widthTiling: int
    widthFractal: int
    widthFractalTail: int
    widthFractalTailAlingned: int
    brcbTiling: int
    brcbFractal: int
    brcbFractalTail: int
    maxRepeatTimes: int
    brcbTilingRepeatTimes: int
    brcbTilingRepeatTimesTail: int
    brcbFractalTailRepeatTimes: int
    brcbFractalTailRepeatTimesTail: int

class UnPadParams(_Struct):
    leftPad: int
    rightPad: int

class UnPadTiling(_Struct):
    srcHeight: int
    srcWidth: int
    tmpBuffer1BlockNum: int
    tmpBuffer1RowNum: int
    tmpBuffer2Offset: int
    widthTiling: int
    widthFractal: int
    widthFractalTail: int

class ConfusionTransposeTiling(_Struct):
    param0: int
    param1: int
    param2: int
    param3: int
    param4: int
    param5: int
    param6: int
    param7: int
    param8: int
    param9: int
    param10: int
    param11: int
    param12: int
    param13: int
    param14: int
    param15: int
    param16: int
    param17: int

class SoftMaxShapeInfo(_Struct):
    srcM: int
    srcK: int
    oriSrcM: int
    oriSrcK: int

class SoftMaxTiling(_Struct):
    srcM: int
    srcK: int
    srcSize: int
    outMaxM: int
    outMaxK: int
    outMaxSize: int
    splitM: int
    splitK: int
    splitSize: int
    reduceM: int
    reduceK: int
    reduceSize: int
    rangeM: int
    tailM: int
    tailSplitSize: int
    tailReduceSize: int

class SoftmaxConfig(_Struct):
    isCheckTiling: int
    oriSrcM: int
    oriSrcK: int
    mode: str

SOFTMAX_DEFAULT_CFG: SoftmaxConfig

class LogSoftMaxTiling(_Struct):
    srcM: int
    srcK: int
    srcSize: int
    outMaxM: int
    outMaxK: int
    outMaxSize: int
    splitM: int
    splitK: int
    splitSize: int
    reduceM: int
    reduceK: int
    reduceSize: int
    rangeM: int
    tailM: int
    tailSplitSize: int
    tailReduceSize: int

class SoftMaxParams(_Struct):
    srcM: int
    srcK: int
    oriSrcM: int
    oriSrcK: int
    loopCnt: int
    splitMeanCnt: int
    alpha: float

class MrgSortSrcList(_Struct):
    src1: AnyTensor
    src2: AnyTensor
    src3: AnyTensor
    src4: AnyTensor

class MrgSort4Info(_Struct):
    elementLengths: Sequence[Any]
    ifExhaustedSuspension: int
    validBit: int
    repeatTimes: int

class TopKInfo(_Struct):
    outter: int
    inner: int
    n: int

class TopkTiling(_Struct):
    tmpLocalSize: int
    allDataSize: int
    innerDataSize: int
    sortRepeat: int
    mrgSortRepeat: int
    kAlignFourBytes: int
    kAlignTwoBytes: int
    maskOffset: int
    maskVreducev2FourBytes: int
    maskVreducev2TwoBytes: int
    mrgSortSrc1offset: int
    mrgSortSrc2offset: int
    mrgSortSrc3offset: int
    mrgSortTwoQueueSrc1Offset: int
    mrgFourQueueTailPara1: int
    mrgFourQueueTailPara2: int
    srcIndexOffset: int
    copyUbToUbBlockCount: int
    topkMrgSrc1MaskSizeOffset: int
    topkNSmallSrcIndexOffset: int
    vreduceValMask0: int
    vreduceValMask1: int
    vreduceIdxMask0: int
    vreduceIdxMask1: int
    vreducehalfValMask0: int
    vreducehalfValMask1: int
    vreducehalfValMask2: int
    vreducehalfValMask3: int
    vreducehalfValMask4: int
    vreducehalfValMask5: int
    vreducehalfValMask6: int
    vreducehalfValMask7: int

class BrcbRepeatParams(_Struct):
    dstBlkStride: int
    dstRepStride: int

class TransposeParamsExt(_Struct):
    nSize: int
    cSize: int
    hSize: int
    wSize: int
    transposeType: str

class TransDataTo5HDParams(_Struct):
    dstHighHalf: int
    srcHighHalf: int
    repeatTimes: int
    dstRepStride: int
    srcRepStride: int

class _Sigmoid(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Sigmoid: _Sigmoid
"""dst = 1 / (1 + exp(-src)), with each step in the type of src"""

class _Gelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Gelu: _Gelu
"""dst = src * sigmoid(1.5958 * (src + 0.044715 * src^3)), which is the tanh form of GELU"""

class _FasterGelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

FasterGelu: _FasterGelu
"""dst = src * sigmoid(1.702 * src)"""

class _FasterGeluV2(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

FasterGeluV2: _FasterGeluV2
"""dst = src * (0.5 + sign(src) * (0.5 - 0.1444 * (min(|0.7071 * src|, 1.769) - 1.769)^2))"""

class _Silu(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...

Silu: _Silu
"""dst = src / (1 + exp(-src)), with each step in the type of src"""

class _Swish(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, scalarValue: SupportsFloat, /) -> int: ...

Swish: _Swish
"""dst = src / (1 + exp(-scalarValue * src)), with each step in the type of src"""

class _GeGLU(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, /) -> int: ...

GeGLU: _GeGLU
"""dst = src0 * Gelu(src1), worked out in float"""

class _SwiGLU(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, scalarValue: SupportsFloat, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, scalarValue: SupportsFloat, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, scalarValue: SupportsFloat, /) -> int: ...

SwiGLU: _SwiGLU
"""dst = src0 * src1 / (1 + exp(-scalarValue * src1)), worked out in float"""

class _ReGlu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, /) -> int: ...

ReGlu: _ReGlu
"""dst = src0 * max(src1, 0), worked out in float"""

class _SetAtomicAdd(_Function):
    def __call__(self, /) -> int: ...

SetAtomicAdd: _SetAtomicAdd
"""Later copies to GM add to what is there."""

class _SetAtomicMax(_Function):
    def __call__(self, /) -> int: ...

SetAtomicMax: _SetAtomicMax
"""Later copies to GM keep the larger value."""

class _SetAtomicMin(_Function):
    def __call__(self, /) -> int: ...

SetAtomicMin: _SetAtomicMin
"""Later copies to GM keep the smaller value."""

class _SetAtomicNone(_Function):
    def __call__(self, /) -> int: ...

SetAtomicNone: _SetAtomicNone
"""Later copies to GM overwrite again."""
DisableDmaAtomic: _SetAtomicNone
"""Later copies to GM overwrite again."""

class _SetAtomicType(_Function):
    def __call__(self, /) -> int: ...

SetAtomicType: _SetAtomicType
"""Changes the type in which the atomic mode works."""

class _SetStoreAtomicConfig(_Function):
    def __call__(self, /) -> int: ...

SetStoreAtomicConfig: _SetStoreAtomicConfig
"""Sets the mode of the compiler's atomic scalar stores. No modelled call obeys it."""

class _GetStoreAtomicConfig(_Function):
    def __call__(self, atomicType: SupportsIndex = ..., atomicOp: SupportsIndex = ..., /) -> Any: ...

GetStoreAtomicConfig: _GetStoreAtomicConfig
"""The numbers of the type and of the operation that SetStoreAtomicConfig set. Python returns the pair."""

class _Sum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, sumParams: SumParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sumParams: SumParams | Sequence[Any], /) -> int: ...

Sum: _Sum
"""dst[row] = the sum of the first n of the row's `inner` elements"""

class _ReduceMean(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceMean: _ReduceMean
"""dst = the mean of each row, or of each column"""

class _ReduceProd(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceProd: _ReduceProd
"""dst = the product of each row, or of each column"""

class _ReduceAny(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceAny: _ReduceAny
"""dst = 1 if any element of the row, or of the column, is 1"""

class _ReduceAll(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceAll: _ReduceAll
"""dst = 1 if every element of the row, or of the column, is 1"""

class _ReduceXorSum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...

ReduceXorSum: _ReduceXorSum
"""dst[0] = the sum of src0 ^ src1, in float, brought back within the limits of int16_t"""

class _SyncAll(_Function):
    @overload
    def __call__(self, /) -> int: ...
    @overload
    def __call__(self, gmWorkspace: AnyTensor, ubWorkspace: AnyTensor, usedCores: SupportsIndex = ..., /) -> int: ...

SyncAll: _SyncAll
"""Waits until every core has finished all that it issued before this call."""

class _CrossCoreSetFlag(_Function):
    def __call__(self, flagId: SupportsIndex, /) -> int: ...

CrossCoreSetFlag: _CrossCoreSetFlag
"""Signals other cores once a pipe has finished what was issued to it."""

class _CrossCoreWaitFlag(_Function):
    def __call__(self, flagId: SupportsIndex, /) -> int: ...

CrossCoreWaitFlag: _CrossCoreWaitFlag
"""Issues nothing more until the flag has been signalled. Its template arguments have no effect."""

class _DataCacheCleanAndInvalid(_Function):
    def __call__(self, dst: AnyTensor, /) -> int: ...

DataCacheCleanAndInvalid: _DataCacheCleanAndInvalid
"""Writes back and drops one 64-byte line of this core's scalar cache, or all of it."""

class _IBSet(_Function):
    def __call__(self, gmWorkspace: AnyTensor, ubWorkspace: AnyTensor, blockIdx: SupportsIndex, eventID: SupportsIndex, /) -> int: ...

IBSet: _IBSet
"""Once every pipe has finished, fills the slot of blockIdx and eventID. It waits while that is full."""

class _IBWait(_Function):
    def __call__(self, gmWorkspace: AnyTensor, ubWorkspace: AnyTensor, blockIdx: SupportsIndex, eventID: SupportsIndex, /) -> int: ...

IBWait: _IBWait
"""Waits until the slot of blockIdx and eventID is full, and empties it."""

class _InitDetermineComputeWorkspace(_Function):
    def __call__(self, gmWorkspace: AnyTensor, ubWorkspace: AnyTensor, /) -> int: ...

InitDetermineComputeWorkspace: _InitDetermineComputeWorkspace
"""Gives core 0 the first turn."""

class _WaitPreBlock(_Function):
    def __call__(self, gmWorkspace: AnyTensor, ubWorkspace: AnyTensor, /) -> int: ...

WaitPreBlock: _WaitPreBlock
"""Waits for this core's turn. Turns go round in the order of the cores."""

class _NotifyNextBlock(_Function):
    def __call__(self, gmWorkspace: AnyTensor, ubWorkspace: AnyTensor, /) -> int: ...

NotifyNextBlock: _NotifyNextBlock
"""Once every pipe has finished, passes the turn on."""

class _WriteGmByPassDCache(_Function):
    def __call__(self, address: AnyTensor, value: SupportsFloat, /) -> int: ...

WriteGmByPassDCache: _WriteGmByPassDCache
"""Writes one element of GM, past the scalar cache."""

class _ReadGmByPassDCache(_Function):
    def __call__(self, address: AnyTensor, /) -> Any: ...

ReadGmByPassDCache: _ReadGmByPassDCache
"""Reads one element of GM, past the scalar cache."""

class _DataSyncBarrier(_Function):
    def __call__(self, /) -> int: ...

DataSyncBarrier: _DataSyncBarrier
"""Finishes scalar code's earlier accesses. The model keeps those in order anyway, so it is never missed."""

class _DataCopy(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyParams: DataCopyParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dstSliceInfo: Sequence[Any], srcSliceInfo: Sequence[Any], dimValue: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, nd2NzParams: Nd2NzParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, nz2NdParamsFull: Nz2NdParamsFull | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyCO12DstParams: DataCopyCO12DstParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyParams: DataCopyParams | Sequence[Any], dataCopyEnhancedParams: DataCopyEnhancedParams | Sequence[Any], /) -> int: ...

DataCopy: _DataCopy
"""Copies whole 32-byte blocks between memories."""

class _DataCopyPad(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyExtParams: DataCopyExtParams | Sequence[Any], dataCopyPadExtParams: DataCopyPadExtParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyExtParams: DataCopyExtParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyParams: DataCopyParams | Sequence[Any], dataCopyPadParams: DataCopyPadParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dataCopyParams: DataCopyParams | Sequence[Any], /) -> int: ...

DataCopyPad: _DataCopyPad
"""Copies bursts of any length between GM and UB."""

class _SetPadValue(_Function):
    def __call__(self, padValue: SupportsFloat, /) -> int: ...

SetPadValue: _SetPadValue
"""Sets what DataCopyPad pads with when isPad is false."""

class _InitGlobalMemory(_Function):
    def __call__(self, dst: AnyTensor, size: SupportsIndex, value: SupportsFloat = ..., /) -> int: ...

InitGlobalMemory: _InitGlobalMemory
"""Fills GM with a value. Its new name is Fill."""

class _InitOutput(_Function):
    def __call__(self, dst: AnyTensor, size: SupportsIndex, value: SupportsFloat = ..., /) -> int: ...

InitOutput: _InitOutput
"""Fills GM with a value. It has no page, and is known from the source."""

class _Mmad(_Function):
    @overload
    def __call__(self, dst: AnyTensor, fm: AnyTensor, filter: AnyTensor, mmadParams: MmadParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, fm: AnyTensor, filter: AnyTensor, bias: AnyTensor, mmadParams: MmadParams | Sequence[Any], /) -> int: ...

Mmad: _Mmad
"""dst = fm @ filter, added to zero, to a bias row or to dst. fm is Zz, filter is Zn and dst is Nz."""

class _MmadWithSparse(_Function):
    def __call__(self, dst: AnyTensor, fm: AnyTensor, filter: AnyTensor, mmadParams: MmadParams | Sequence[Any], /) -> int: ...

MmadWithSparse: _MmadWithSparse
"""Mmad with a 4:2 sparse filter, which has k / 2 rows."""

class _SetHF32Mode(_Function):
    @overload
    def __call__(self, hf32Mode: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, mode: str, /) -> int: ...

SetHF32Mode: _SetHF32Mode
"""Makes Mmad round float operands to HF32 before it multiplies."""

class _SetHF32TransMode(_Function):
    @overload
    def __call__(self, hf32TransMode: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, mode: str, /) -> int: ...

SetHF32TransMode: _SetHF32TransMode
"""Chooses how HF32 rounds a tie. The pages disagree on NEAREST_ZERO (true), so its ties are undefined."""

class _SetMMLayoutTransform(_Function):
    def __call__(self, mmLayoutMode: SupportsIndex, /) -> int: ...

SetMMLayoutTransform: _SetMMLayoutTransform
"""Chooses the order in which Mmad goes through the fractals of dst. The bytes are the same."""

class _SetMMRowMajor(_Function):
    def __call__(self, /) -> int: ...

SetMMRowMajor: _SetMMRowMajor
"""Today's name for SetMMLayoutTransform(true)."""

class _SetMMColumnMajor(_Function):
    def __call__(self, /) -> int: ...

SetMMColumnMajor: _SetMMColumnMajor
"""Today's name for SetMMLayoutTransform(false)."""

class _Gemm(_Function):
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, m: SupportsIndex, k: SupportsIndex, n: SupportsIndex, gemmTiling: GemmTiling | Sequence[Any], partialsum: SupportsIndex = ..., initValue: SupportsIndex = ..., /) -> int: ...

Gemm: _Gemm
"""dst = src0 @ src1 from L1. src0 is Nz, src1 is Zn and dst is Nz."""

class _Conv2D(_Function):
    def __call__(self, dst: AnyTensor, featureMap: AnyTensor, weight: AnyTensor, conv2dParams: Conv2dParams | Sequence[Any], conv2dTilling: Conv2dTilling | Sequence[Any], /) -> int: ...

Conv2D: _Conv2D
"""Convolves [C1, H, W, C0] with [C1, Kh, Kw, Cout, C0] into [Cout / 16, Ho Wo padded to 16, 16]."""

class _BroadCastVecToMM(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, blockCount: SupportsIndex, blockLen: SupportsIndex, srcGap: SupportsIndex, dstGap: SupportsIndex, /) -> int: ...

BroadCastVecToMM: _BroadCastVecToMM
"""Makes a fractal of 16 equal rows in L0C from each 16 elements in UB."""

class _CheckLocalMemoryIA(_Function):
    def __call__(self, checkLocalMemoryIAParam: CheckLocalMemoryIAParam | Sequence[Any], /) -> int: ...

CheckLocalMemoryIA: _CheckLocalMemoryIA
"""Arms one of four watches on a range of UB. A watched access is an error."""

class _InitConstValue(_Function):
    @overload
    def __call__(self, dst: AnyTensor, initConstValueParams: InitConstValueParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, size: SupportsIndex, value: SupportsFloat = ..., /) -> int: ...

InitConstValue: _InitConstValue
"""Fills part of L1, L0A or L0B with one value."""
Fill: _InitConstValue
"""Fills part of L1, L0A or L0B with one value."""

class _LoadData(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, loadData2DParams: LoadData2DParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, loadData3DParamsV1: LoadData3DParamsV1 | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, loadData3DParamsV2: LoadData3DParamsV2 | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, loadData3DParamsV2Pro: LoadData3DParamsV2Pro | Sequence[Any], /) -> int: ...

LoadData: _LoadData
"""Moves 512-byte fractals (2D), or unrolls the windows of a convolution into them (3D)."""

class _LoadDataWithTranspose(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, loadData2dTransposeParams: LoadData2dTransposeParams | Sequence[Any], /) -> int: ...

LoadDataWithTranspose: _LoadDataWithTranspose
"""Transposes squares of 1, 2 or 4 fractals on the way to L0A or L0B."""

class _LoadDataWithSparse(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, idx: AnyTensor, loadData2DParams: LoadData2DParams | Sequence[Any], /) -> int: ...

LoadDataWithSparse: _LoadDataWithSparse
"""Loads the weights of a 4:2 sparse matrix to L0B, and their indices to a hidden buffer."""

class _LoadUnzipIndex(_Function):
    def __call__(self, src: AnyTensor, numOfIndexTabEntry: SupportsIndex, /) -> int: ...

LoadUnzipIndex: _LoadUnzipIndex
"""Queues index entries, one for each later LoadDataUnzip."""

class _LoadDataUnzip(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

LoadDataUnzip: _LoadDataUnzip
"""Expands one compressed block from GM into L1 or L0B."""

class _SetAippFunctions(_Function):
    @overload
    def __call__(self, src0: AnyTensor, format: str, aippParams: AippParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, src0: AnyTensor, src1: AnyTensor, format: str, aippParams: AippParams | Sequence[Any], /) -> int: ...

SetAippFunctions: _SetAippFunctions
"""Names an image in GM, and how LoadImageToLocal converts it."""

class _LoadImageToLocal(_Function):
    def __call__(self, dst: AnyTensor, loadImageToLocalParams: LoadImageToLocalParams | Sequence[Any], /) -> int: ...

LoadImageToLocal: _LoadImageToLocal
"""Crops, converts and pads the image that SetAippFunctions named, into L1."""

class _SetFmatrix(_Function):
    def __call__(self, l1H: SupportsIndex, l1W: SupportsIndex, padList: Sequence[Any], fmatrixMode: str, /) -> int: ...

SetFmatrix: _SetFmatrix
"""Sets the feature map's size and padding for 3D loads that do not set their own."""

class _SetLoadDataBoundary(_Function):
    def __call__(self, boundaryValue: SupportsIndex, /) -> int: ...

SetLoadDataBoundary: _SetLoadDataBoundary
"""Makes 3D loads wrap to the start of L1 at an address. 0 turns that off."""

class _SetLoadDataRepeat(_Function):
    def __call__(self, loadDataRepeatParam: LoadDataRepeatParam | Sequence[Any], /) -> int: ...

SetLoadDataRepeat: _SetLoadDataRepeat
"""Makes each 3Dv2 load repeat down the rows or along the columns, into one large matrix."""

class _SetLoadDataPaddingValue(_Function):
    def __call__(self, padValue: SupportsFloat, /) -> int: ...

SetLoadDataPaddingValue: _SetLoadDataPaddingValue
"""Sets the padding for 3D loads that do not set their own."""

class _Fixpipe(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, fixpipeParamsV220: FixpipeParamsV220 | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, cbufWorkspace: AnyTensor, fixpipeParamsV220: FixpipeParamsV220 | Sequence[Any], /) -> int: ...

Fixpipe: _Fixpipe
"""Moves an Nz result out of L0C, with quantisation, ReLU and a change of layout."""

class _SetFixPipeConfig(_Function):
    @overload
    def __call__(self, preData: AnyTensor, isUnitFlag: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, reluPre: AnyTensor, preData: AnyTensor, isUnitFlag: SupportsIndex = ..., /) -> int: ...

SetFixPipeConfig: _SetFixPipeConfig
"""Says where in the Fixpipe buffer the word for each column lies. isUnitFlag clears every unit flag."""

class _SetFixpipeNz2ndFlag(_Function):
    def __call__(self, ndNum: SupportsIndex, srcNdStride: SupportsIndex, dstNdStride: SupportsIndex, /) -> int: ...

SetFixpipeNz2ndFlag: _SetFixpipeNz2ndFlag
"""Sets the number of matrices, and their strides, for a row-major copy out of L0C."""

class _SetFixpipePreQuantFlag(_Function):
    def __call__(self, config: SupportsIndex, /) -> int: ...

SetFixpipePreQuantFlag: _SetFixpipePreQuantFlag
"""Sets the one quantisation word for a copy out of L0C."""

class _Cast(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, roundMode: str, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, roundMode: str, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, roundMode: str, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Cast: _Cast
"""dst = src, converted with roundMode"""

class _CastDequant(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

CastDequant: _CastDequant
"""dst = cast(src * scale + offset), with what SetDeqScale gave"""
CastDeq: _CastDequant
"""dst = cast(src * scale + offset), with what SetDeqScale gave"""

class _Duplicate(_Function):
    @overload
    def __call__(self, dst: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, dstBlockStride: SupportsIndex, dstRepeatStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstBlockStride: SupportsIndex, dstRepeatStride: SupportsIndex, /) -> int: ...

Duplicate: _Duplicate
"""dst = scalarValue"""

class _Copy(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, copyRepeatParams: CopyRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, copyRepeatParams: CopyRepeatParams | Sequence[Any], /) -> int: ...

Copy: _Copy
"""dst = src, under a mask"""

class _Exp(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Exp: _Exp
"""dst = e ^ src"""

class _Ln(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Ln: _Ln
"""dst = ln(src)"""

class _Abs(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Abs: _Abs
"""dst = abs(src)"""

class _Reciprocal(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Reciprocal: _Reciprocal
"""dst = 1 / src, to 9 significant bits"""

class _Sqrt(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Sqrt: _Sqrt
"""dst = sqrt(src)"""

class _Rsqrt(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Rsqrt: _Rsqrt
"""dst = 1 / sqrt(src), to 9 significant bits"""

class _Not(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Not: _Not
"""dst = ~src"""

class _Relu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Relu: _Relu
"""dst = max(src, 0)"""

class _Add(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Add: _Add
"""dst = src0 + src1"""

class _Sub(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Sub: _Sub
"""dst = src0 - src1"""

class _Mul(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Mul: _Mul
"""dst = src0 * src1"""

class _Div(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Div: _Div
"""dst = src0 / src1"""

class _Max(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Max: _Max
"""dst = max(src0, src1)"""

class _Min(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Min: _Min
"""dst = min(src0, src1)"""

class _And(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

And: _And
"""dst = src0 AND src1, bit by bit"""

class _Or(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Or: _Or
"""dst = src0 OR src1, bit by bit"""

class _AddRelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

AddRelu: _AddRelu
"""dst = max(src0 + src1, 0)"""

class _AddReluCast(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

AddReluCast: _AddReluCast
"""dst = cast(max(src0 + src1, 0))"""

class _AddDeqRelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

AddDeqRelu: _AddDeqRelu
"""dst = max(half((src0 + src1) * scale), 0)"""

class _SubRelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

SubRelu: _SubRelu
"""dst = max(src0 - src1, 0)"""

class _SubReluCast(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

SubReluCast: _SubReluCast
"""dst = cast(max(src0 - src1, 0))"""

class _MulAddDst(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

MulAddDst: _MulAddDst
"""dst = src0 * src1 + dst, with two roundings"""

class _FusedMulAdd(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

FusedMulAdd: _FusedMulAdd
"""dst = src0 * dst + src1, with two roundings"""

class _FusedMulAddRelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

FusedMulAddRelu: _FusedMulAddRelu
"""dst = max(src0 * dst + src1, 0), with two roundings"""
MulAddRelu: _FusedMulAddRelu
"""dst = max(src0 * dst + src1, 0), with two roundings"""

class _MulCast(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

MulCast: _MulCast
"""dst = cast(src0 * src1)"""

class _Adds(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Adds: _Adds
"""dst = src + scalarValue"""

class _Muls(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Muls: _Muls
"""dst = src * scalarValue"""

class _Maxs(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Maxs: _Maxs
"""dst = max(src, scalarValue)"""

class _Mins(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

Mins: _Mins
"""dst = min(src, scalarValue)"""

class _ShiftLeft(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

ShiftLeft: _ShiftLeft
"""dst = src << scalarValue, keeping the sign bit of a signed type"""

class _ShiftRight(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], roundEn: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], roundEn: SupportsIndex = ..., /) -> int: ...

ShiftRight: _ShiftRight
"""dst = src >> scalarValue; roundEn adds the last bit shifted out of a signed type"""

class _LeakyRelu(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

LeakyRelu: _LeakyRelu
"""dst = src * scalarValue where the sign bit of src is set, else src"""

class _Axpy(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...

Axpy: _Axpy
"""dst = src * scalarValue + dst, with two roundings"""

class _SelectWithBytesMask(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalar: SupportsFloat, selMask: AnyTensor, sharedTmpBuffer: AnyTensor, selectWithBytesMaskShapeInfo: SelectWithBytesMaskShapeInfo | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, scalar: SupportsFloat, src: AnyTensor, selMask: AnyTensor, sharedTmpBuffer: AnyTensor, selectWithBytesMaskShapeInfo: SelectWithBytesMaskShapeInfo | Sequence[Any], /) -> int: ...

SelectWithBytesMask: _SelectWithBytesMask
"""dst = the first source where the mask's element is 0, and else the second. One source is a scalar."""

class _DropOut(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, selMask: AnyTensor, sharedTmpBuffer: AnyTensor, keepProb: SupportsFloat, dropOutShapeInfo: DropOutShapeInfo | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, selMask: AnyTensor, keepProb: SupportsFloat, dropOutShapeInfo: DropOutShapeInfo | Sequence[Any], /) -> int: ...

DropOut: _DropOut
"""dst = src / keepProb where the mask is set, and else 0. The mask has a byte or a bit for each element."""

class _Gather(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcOffset: AnyTensor, srcBaseAddr: SupportsIndex, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcOffset: AnyTensor, srcBaseAddr: SupportsIndex, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcOffset: AnyTensor, srcBaseAddr: SupportsIndex, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, /) -> int: ...

Gather: _Gather
"""dst[i] = the element at byte srcBaseAddr + srcOffset[i] of src"""

class _Gatherb(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcOffset: AnyTensor, repeatTime: SupportsIndex, gatherRepeatParams: GatherRepeatParams | Sequence[Any], /) -> int: ...

Gatherb: _Gatherb
"""Block i of dst = the block at byte srcOffset[i] of src"""

class _GatherMask(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1Pattern: SupportsIndex, reduceMode: SupportsIndex, mask: SupportsIndex, gatherMaskParams: GatherMaskParams | Sequence[Any], rsvdCnt: SupportsIndex = ..., /) -> Any: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1Pattern: AnyTensor, reduceMode: SupportsIndex, mask: SupportsIndex, gatherMaskParams: GatherMaskParams | Sequence[Any], rsvdCnt: SupportsIndex = ..., /) -> Any: ...

GatherMask: _GatherMask
"""Packs the elements that a fixed pattern keeps. 1 and 2 keep one of two, 3 to 6 one of four, and 7 all."""

class _BilinearInterpolation(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcOffset: AnyTensor, weights: AnyTensor, mask: SupportsIndex, hRepeat: SupportsIndex, repeatMode: SupportsIndex, dstBlkStride: SupportsIndex, vROffset: SupportsIndex, vRepeat: SupportsIndex, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcOffset: AnyTensor, weights: AnyTensor, maskWords: Sequence[Any], hRepeat: SupportsIndex, repeatMode: SupportsIndex, dstBlkStride: SupportsIndex, vROffset: SupportsIndex, vRepeat: SupportsIndex, sharedTmpBuffer: AnyTensor, /) -> int: ...

BilinearInterpolation: _BilinearInterpolation
"""Each row of dst is a weighted sum of hRepeat rows, whose blocks srcOffset picks from src."""

class _Asin(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Asin: _Asin
"""dst = arcsin(src)"""

class _Acos(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Acos: _Acos
"""dst = arccos(src)"""

class _Sin(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Sin: _Sin
"""dst = sin(src)"""

class _Cos(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Cos: _Cos
"""dst = cos(src)"""

class _Floor(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Floor: _Floor
"""dst = src, rounded down to a whole number"""

class _Ceil(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Ceil: _Ceil
"""dst = src, rounded up to a whole number"""

class _Trunc(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Trunc: _Trunc
"""dst = src, rounded toward zero to a whole number. It may work in place."""

class _Log(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Log: _Log
"""dst = ln(src)"""

class _Mean(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, meanParams: MeanParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, meanParams: MeanParams | Sequence[Any], /) -> int: ...

Mean: _Mean
"""dst[row] = the mean of the first n of the row's `inner` elements"""

class _Acosh(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Acosh: _Acosh
"""dst = arcosh(src)"""

class _Asinh(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Asinh: _Asinh
"""dst = arsinh(src)"""

class _Atan(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Atan: _Atan
"""dst = arctan(src)"""

class _Atanh(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Atanh: _Atanh
"""dst = artanh(src)"""

class _Cosh(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Cosh: _Cosh
"""dst = cosh(src)"""

class _Sinh(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Sinh: _Sinh
"""dst = sinh(src)"""

class _Tanh(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Tanh: _Tanh
"""dst = tanh(src)"""

class _Tan(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Tan: _Tan
"""dst = tan(src)"""

class _Erf(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Erf: _Erf
"""dst = erf(src)"""

class _Erfc(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Erfc: _Erfc
"""dst = 1 - erf(src)"""

class _Log2(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Log2: _Log2
"""dst = log2(src)"""

class _Log10(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Log10: _Log10
"""dst = log10(src), with both steps in the type of src"""

class _Lgamma(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Lgamma: _Lgamma
"""dst = ln |gamma(src)|"""

class _Digamma(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Digamma: _Digamma
"""dst = the derivative of ln gamma, at src"""

class _Frac(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Frac: _Frac
"""dst = src - trunc(src)"""

class _Round(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Round: _Round
"""dst = src, rounded to the nearest whole number, and a tie to the even one. It may work in place."""

class _Sign(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...

Sign: _Sign
"""dst = -1, 0 or 1, by the sign of src. NaN gives 0."""

class _ClampMax(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...

ClampMax: _ClampMax
"""dst = min(src, scalarValue)"""

class _ClampMin(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, count: SupportsIndex, /) -> int: ...

ClampMin: _ClampMin
"""dst = max(src, scalarValue)"""

class _Fmod(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, /) -> int: ...

Fmod: _Fmod
"""dst = src0 - trunc(src0 / src1) * src1"""

class _Xor(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, /) -> int: ...

Xor: _Xor
"""dst = src0 ^ src1"""

class _Power(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1Scalar: SupportsFloat, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1Scalar: SupportsFloat, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1Scalar: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1Scalar: SupportsFloat, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0Scalar: SupportsFloat, src1: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0Scalar: SupportsFloat, src1: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0Scalar: SupportsFloat, src1: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0Scalar: SupportsFloat, src1: AnyTensor, /) -> int: ...

Power: _Power
"""dst = src0 to the power src1. Either may be a scalar."""

class _CumSum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, lastRow: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, cumSumInfo: CumSumInfo | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, lastRow: AnyTensor, src: AnyTensor, cumSumInfo: CumSumInfo | Sequence[Any], /) -> int: ...

CumSum: _CumSum
"""dst = the running sums of src, along each row or down each column"""

class _RmsNorm(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, gamma: AnyTensor, sharedTmpBuffer: AnyTensor, epsilon: SupportsFloat, rmsNormTiling: RmsNormTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, gamma: AnyTensor, epsilon: SupportsFloat, rmsNormTiling: RmsNormTiling | Sequence[Any], /) -> int: ...

RmsNorm: _RmsNorm
"""dst = src / sqrt(the mean of the squares of its row + epsilon) * gamma"""

class _LayerNorm(_Function):
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, sharedTmpBuffer: AnyTensor, epsilon: SupportsFloat, layerNormTiling: LayerNormTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, epsilon: SupportsFloat, layerNormTiling: LayerNormTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, rstd: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, epsilon: SupportsFloat, sharedTmpBuffer: AnyTensor, layerNormPara: LayerNormPara | Sequence[Any], layerNormSeparateTiling: LayerNormSeparateTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, rstd: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, epsilon: SupportsFloat, layerNormPara: LayerNormPara | Sequence[Any], layerNormSeparateTiling: LayerNormSeparateTiling | Sequence[Any], /) -> int: ...

LayerNorm: _LayerNorm
"""dst = (src - mean) / sqrt(variance + epsilon) * gamma + beta, along each row"""

class _DeepNorm(_Function):
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gx: AnyTensor, beta: AnyTensor, gamma: AnyTensor, sharedTmpBuffer: AnyTensor, alpha: SupportsFloat, epsilon: SupportsFloat, deepNormTiling: DeepNormTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gx: AnyTensor, beta: AnyTensor, gamma: AnyTensor, alpha: SupportsFloat, epsilon: SupportsFloat, deepNormTiling: DeepNormTiling | Sequence[Any], /) -> int: ...

DeepNorm: _DeepNorm
"""LayerNorm of alpha * src + gx"""

class _BatchNorm(_Function):
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, sharedTmpBuffer: AnyTensor, epsilon: SupportsFloat, batchNormTiling: BatchNormTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, epsilon: SupportsFloat, batchNormTiling: BatchNormTiling | Sequence[Any], /) -> int: ...

BatchNorm: _BatchNorm
"""Normalises each of the S x H columns over the B rows. gamma and beta have one element for each row."""

class _GroupNorm(_Function):
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, sharedTmpBuffer: AnyTensor, epsilon: SupportsFloat, groupNormTiling: GroupNormTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, epsilon: SupportsFloat, groupNormTiling: GroupNormTiling | Sequence[Any], /) -> int: ...

GroupNorm: _GroupNorm
"""Normalises each of the g groups of d channels in each of n images. gamma and beta go by channel."""

class _LayerNormGrad(_Function):
    @overload
    def __call__(self, dst: AnyTensor, normalised: AnyTensor, dy: AnyTensor, src: AnyTensor, variance: AnyTensor, mean: AnyTensor, gamma: AnyTensor, sharedTmpBuffer: AnyTensor, epsilon: SupportsFloat, layerNormGradTiling: LayerNormGradTiling | Sequence[Any], layerNormGradShapeInfo: LayerNormGradShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, normalised: AnyTensor, dy: AnyTensor, src: AnyTensor, variance: AnyTensor, mean: AnyTensor, gamma: AnyTensor, epsilon: SupportsFloat, layerNormGradTiling: LayerNormGradTiling | Sequence[Any], layerNormGradShapeInfo: LayerNormGradShapeInfo | Sequence[Any] = ..., /) -> int: ...

LayerNormGrad: _LayerNormGrad
"""The gradient of LayerNorm for src, and the normalised src, which LayerNormGradBeta takes"""

class _LayerNormGradBeta(_Function):
    @overload
    def __call__(self, dGamma: AnyTensor, dBeta: AnyTensor, normalised: AnyTensor, dy: AnyTensor, sharedTmpBuffer: AnyTensor, layerNormGradBetaTiling: LayerNormGradBetaTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dGamma: AnyTensor, dBeta: AnyTensor, normalised: AnyTensor, dy: AnyTensor, layerNormGradBetaTiling: LayerNormGradBetaTiling | Sequence[Any], /) -> int: ...

LayerNormGradBeta: _LayerNormGradBeta
"""The gradients of LayerNorm for gamma and beta, which are the sums of dy * normalised and of dy over the rows"""

class _Normalize(_Function):
    @overload
    def __call__(self, dst: AnyTensor, rstd: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, sharedTmpBuffer: AnyTensor, epsilon: SupportsFloat, normalizePara: NormalizePara | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, rstd: AnyTensor, mean: AnyTensor, variance: AnyTensor, src: AnyTensor, gamma: AnyTensor, beta: AnyTensor, epsilon: SupportsFloat, normalizePara: NormalizePara | Sequence[Any], /) -> int: ...

Normalize: _Normalize
"""rstd = 1 / sqrt(variance + epsilon), and dst = (src - mean) * rstd * gamma + beta"""

class _WelfordUpdate(_Function):
    @overload
    def __call__(self, mean: AnyTensor, squares: AnyTensor, inMean: AnyTensor, inSquares: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, welfordUpdateParam: WelfordUpdateParam | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, mean: AnyTensor, squares: AnyTensor, inMean: AnyTensor, inSquares: AnyTensor, src: AnyTensor, welfordUpdateParam: WelfordUpdateParam | Sequence[Any], /) -> int: ...

WelfordUpdate: _WelfordUpdate
"""One step of Welford's method in each lane. nRec is 1 over the number of the step."""

class _WelfordFinalize(_Function):
    @overload
    def __call__(self, mean: AnyTensor, variance: AnyTensor, inMean: AnyTensor, inSquares: AnyTensor, sharedTmpBuffer: AnyTensor, welfordFinalizePara: WelfordFinalizePara | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, mean: AnyTensor, variance: AnyTensor, inMean: AnyTensor, inSquares: AnyTensor, welfordFinalizePara: WelfordFinalizePara | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, mean: AnyTensor, variance: AnyTensor, inMean: AnyTensor, inSquares: AnyTensor, counts: AnyTensor, sharedTmpBuffer: AnyTensor, welfordFinalizePara: WelfordFinalizePara | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, mean: AnyTensor, variance: AnyTensor, inMean: AnyTensor, inSquares: AnyTensor, counts: AnyTensor, welfordFinalizePara: WelfordFinalizePara | Sequence[Any], /) -> int: ...

WelfordFinalize: _WelfordFinalize
"""The mean and the variance of all lanes of Welford's method. Each is the first of 8 elements, and the rest are 0."""

class _CreateVecIndex(_Function):
    @overload
    def __call__(self, dst: AnyTensor, firstValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, firstValue: SupportsFloat, mask: SupportsIndex, repeatTime: SupportsIndex, dstBlkStride: SupportsIndex, dstRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, firstValue: SupportsFloat, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstBlkStride: SupportsIndex, dstRepStride: SupportsIndex, /) -> int: ...

CreateVecIndex: _CreateVecIndex
"""dst[i] = firstValue + i"""

class _ArithProgression(_Function):
    def __call__(self, dst: AnyTensor, firstValue: SupportsFloat, diffValue: SupportsFloat, count: SupportsIndex, /) -> int: ...

ArithProgression: _ArithProgression
"""dst[i] = firstValue + i * diffValue"""
Arange: _ArithProgression
"""dst[i] = firstValue + i * diffValue"""

class _AscendQuant(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scaleValue: SupportsFloat, offsetValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scaleValue: SupportsFloat, offsetValue: SupportsFloat, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scaleValue: SupportsFloat, offsetValue: SupportsFloat, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scaleValue: SupportsFloat, offsetValue: SupportsFloat, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scale: AnyTensor, offsetScalar: SupportsFloat, scaleLength: SupportsIndex, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scale: AnyTensor, offsetScalar: SupportsFloat, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scale: AnyTensor, offsetScalar: SupportsFloat, scaleLength: SupportsIndex, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scale: AnyTensor, offsetScalar: SupportsFloat, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scale: AnyTensor, offset: AnyTensor, scaleLength: SupportsIndex, offsetLength: SupportsIndex, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, scale: AnyTensor, offset: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scale: AnyTensor, offset: AnyTensor, scaleLength: SupportsIndex, offsetLength: SupportsIndex, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scale: AnyTensor, offset: AnyTensor, /) -> int: ...

AscendQuant: _AscendQuant
"""dst = int8(src * scale + offset), worked out in half. A tensor of scales or offsets has one for each column."""

class _AscendDequant(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, deqScale: AnyTensor, sharedTmpBuffer: AnyTensor, dequantParams: DequantParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, deqScale: AnyTensor, dequantParams: DequantParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scaleValue: SupportsFloat, sharedTmpBuffer: AnyTensor, dequantParams: DequantParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scaleValue: SupportsFloat, dequantParams: DequantParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, deqScale: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, deqScale: AnyTensor, sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, deqScale: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, deqScale: AnyTensor, /) -> int: ...

AscendDequant: _AscendDequant
"""dst = float(src) * deqScale, for the first calCount elements of each row"""

class _AscendAntiQuant(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, offset: AnyTensor, scale: AnyTensor, sharedTmpBuffer: AnyTensor, k: SupportsIndex, antiQuantShapeInfo: AntiQuantShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, offset: AnyTensor, scale: AnyTensor, k: SupportsIndex, antiQuantShapeInfo: AntiQuantShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, offsetValue: SupportsFloat, scaleValue: SupportsFloat, sharedTmpBuffer: AnyTensor, k: SupportsIndex, antiQuantShapeInfo: AntiQuantShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, offsetValue: SupportsFloat, scaleValue: SupportsFloat, k: SupportsIndex, antiQuantShapeInfo: AntiQuantShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scale: AnyTensor, sharedTmpBuffer: AnyTensor, k: SupportsIndex, antiQuantShapeInfo: AntiQuantShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scaleValue: SupportsFloat, sharedTmpBuffer: AnyTensor, k: SupportsIndex, antiQuantShapeInfo: AntiQuantShapeInfo | Sequence[Any] = ..., /) -> int: ...

AscendAntiQuant: _AscendAntiQuant
"""dst = (src + offset) * scale. src is k x channels, or with isTranspose channels x k."""

class _InitSocState(_Function):
    def __call__(self, /) -> int: ...

InitSocState: _InitSocState
"""Sets the registers that the kernel before may have changed. A TPipe calls it."""

class _WholeReduceSum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

WholeReduceSum: _WholeReduceSum
"""The sum of each repeat."""

class _WholeReduceMax(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, order: str = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, order: str = ..., /) -> int: ...

WholeReduceMax: _WholeReduceMax
"""The largest element of each repeat and its lane."""

class _WholeReduceMin(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, order: str = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, order: str = ..., /) -> int: ...

WholeReduceMin: _WholeReduceMin
"""The smallest element of each repeat and its lane."""

class _BlockReduceSum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, mask: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, maskWords: Sequence[Any], dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

BlockReduceSum: _BlockReduceSum
"""The sum of each block."""

class _BlockReduceMax(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, mask: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, maskWords: Sequence[Any], dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

BlockReduceMax: _BlockReduceMax
"""The largest element of each block."""

class _BlockReduceMin(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, mask: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, maskWords: Sequence[Any], dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

BlockReduceMin: _BlockReduceMin
"""The smallest element of each block."""

class _PairReduceSum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, mask: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, maskWords: Sequence[Any], dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

PairReduceSum: _PairReduceSum
"""The sum of each two neighbours."""

class _ReduceRepeat(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, order: str = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, order: str = ..., /) -> int: ...

ReduceRepeat: _ReduceRepeat
"""The new name of WholeReduceSum, WholeReduceMax and WholeReduceMin."""

class _ReduceDataBlock(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

ReduceDataBlock: _ReduceDataBlock
"""The new name of BlockReduceSum, BlockReduceMax and BlockReduceMin."""

class _ReducePairElem(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, dstRepStride: SupportsIndex, srcBlkStride: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...

ReducePairElem: _ReducePairElem
"""The new name of PairReduceSum."""

class _ReduceSum(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, srcRepStride: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceSum: _ReduceSum
"""dst[0] = the sum of all enabled elements"""

class _ReduceMax(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, calIndex: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, srcRepStride: SupportsIndex, calIndex: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, srcRepStride: SupportsIndex, calIndex: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceMax: _ReduceMax
"""dst[0] = the largest enabled element"""

class _ReduceMin(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, count: SupportsIndex, calIndex: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, mask: SupportsIndex, repeatTime: SupportsIndex, srcRepStride: SupportsIndex, calIndex: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, maskWords: Sequence[Any], repeatTime: SupportsIndex, srcRepStride: SupportsIndex, calIndex: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, srcShape: Sequence[Any], srcInnerPad: SupportsIndex, /) -> int: ...

ReduceMin: _ReduceMin
"""dst[0] = the smallest enabled element"""

class _GetReduceRepeatSumSpr(_Function):
    def __call__(self, /) -> Any: ...

GetReduceRepeatSumSpr: _GetReduceRepeatSumSpr
"""The result of the last ReduceSum of a count."""
GetAccVal: _GetReduceRepeatSumSpr
"""The result of the last ReduceSum of a count."""

class _GetReduceRepeatMaxMinSpr(_Function):
    def __call__(self, maxMinValue: SupportsIndex = ..., maxMinIndex: SupportsIndex = ..., /) -> Any: ...

GetReduceRepeatMaxMinSpr: _GetReduceRepeatMaxMinSpr
"""The extreme of all repeats of the last reduction of whole repeats, and its index. Python returns the pair."""
GetReduceMaxMinCount: _GetReduceRepeatMaxMinSpr
"""The extreme of all repeats of the last reduction of whole repeats, and its index. Python returns the pair."""

class _DumpTensor(_Function):
    def __call__(self, src: AnyTensor, desc: SupportsIndex, dumpSize: SupportsIndex, /) -> int: ...

DumpTensor: _DumpTensor
"""Prints a tensor's first elements, after every pipe has finished."""

class _GetBlockIdx(_Function):
    def __call__(self, /) -> int: ...

GetBlockIdx: _GetBlockIdx
"""This core's index."""

class _GetBlockNum(_Function):
    def __call__(self, /) -> int: ...

GetBlockNum: _GetBlockNum
"""The number of cores in the launch."""

class _CountLeadingZero(_Function):
    def __call__(self, valueIn: SupportsIndex, /) -> Any: ...

CountLeadingZero: _CountLeadingZero
"""How many zeros lie above the highest 1. Of 0 it is 64."""
ScalarCountLeadingZero: _CountLeadingZero
"""How many zeros lie above the highest 1. Of 0 it is 64."""

class _CountBitsCntSameAsSignBit(_Function):
    def __call__(self, valueIn: SupportsIndex, /) -> Any: ...

CountBitsCntSameAsSignBit: _CountBitsCntSameAsSignBit
"""How many bits below the sign equal it, up to the first that differs. Of 0 and of -1 it is -1."""

class _GetBitCount(_Function):
    def __call__(self, valueIn: SupportsIndex, /) -> Any: ...

GetBitCount: _GetBitCount
"""How many of the 64 bits equal countValue."""
ScalarGetCountOfValue: _GetBitCount
"""How many of the 64 bits equal countValue."""

class _GetSFFValue(_Function):
    def __call__(self, valueIn: SupportsIndex, /) -> Any: ...

GetSFFValue: _GetSFFValue
"""The place of the lowest bit that equals countValue, or -1."""
ScalarGetSFFValue: _GetSFFValue
"""The place of the lowest bit that equals countValue, or -1."""

class _ScalarCast(_Function):
    def __call__(self, valueIn: SupportsFloat, /) -> Any: ...

ScalarCast: _ScalarCast
"""Rounds one float, on the scalar pipe."""

class _ToBfloat16(_Function):
    def __call__(self, valueIn: SupportsFloat, /) -> Any: ...

ToBfloat16: _ToBfloat16
"""Rounds one float to the nearest even bfloat16_t."""

class _ToFloat(_Function):
    def __call__(self, valueIn: SupportsFloat, /) -> Any: ...

ToFloat: _ToFloat
"""Widens one bfloat16_t."""

class _DataCachePreload(_Function):
    def __call__(self, src: AnyTensor, cacheOffset: SupportsIndex, /) -> int: ...

DataCachePreload: _DataCachePreload
"""Takes one line of GM into the scalar cache, where it may then go stale."""

class _Compare(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, cmpMode: str, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, cmpMode: str, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, cmpMode: str, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, src0: AnyTensor, src1: AnyTensor, cmpMode: str, mask: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, src0: AnyTensor, src1: AnyTensor, cmpMode: str, maskWords: Sequence[Any], binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Compare: _Compare
"""Bit i of dst = src0[i] OP src1[i], from the low bit of the first byte"""

class _CompareScalar(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, cmpMode: str, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, cmpMode: str, mask: SupportsIndex, repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalarValue: SupportsFloat, cmpMode: str, maskWords: Sequence[Any], repeatTime: SupportsIndex, unaryRepeatParams: UnaryRepeatParams | Sequence[Any], /) -> int: ...

CompareScalar: _CompareScalar
"""Bit i of dst = src[i] OP scalarValue"""
Compares: _CompareScalar
"""Bit i of dst = src[i] OP scalarValue"""

class _GetCmpMask(_Function):
    def __call__(self, dst: AnyTensor, /) -> int: ...

GetCmpMask: _GetCmpMask
"""Stores the 16 bytes of the comparison register."""

class _Select(_Function):
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, src1: AnyTensor, selMode: str, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, src1: AnyTensor, selMode: str, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, src1: AnyTensor, selMode: str, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, scalarValue: SupportsFloat, selMode: str, count: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, scalarValue: SupportsFloat, selMode: str, mask: SupportsIndex, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, scalarValue: SupportsFloat, selMode: str, maskWords: Sequence[Any], repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, scalar: SupportsFloat, selMask: AnyTensor, sharedTmpBuffer: AnyTensor, selectWithBytesMaskShapeInfo: SelectWithBytesMaskShapeInfo | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, scalar: SupportsFloat, src: AnyTensor, selMask: AnyTensor, sharedTmpBuffer: AnyTensor, selectWithBytesMaskShapeInfo: SelectWithBytesMaskShapeInfo | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, selMask: AnyTensor, src0: AnyTensor, repeatTime: SupportsIndex, binaryRepeatParams: BinaryRepeatParams | Sequence[Any], /) -> int: ...

Select: _Select
"""dst = src0 where the bit of selMask is 1, else src1 or scalarValue"""

class _SetCmpMask(_Function):
    def __call__(self, src: AnyTensor, /) -> int: ...

SetCmpMask: _SetCmpMask
"""Loads 16 bytes into the comparison register, for a Select with no mask argument."""

class _Broadcast(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dstShape: Sequence[Any], srcShape: Sequence[Any], sharedTmpBuffer: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, dstShape: Sequence[Any], srcShape: Sequence[Any], /) -> int: ...

Broadcast: _Broadcast
"""dst = src, repeated along one axis up to dstShape"""
BroadCast: _Broadcast
"""dst = src, repeated along one axis up to dstShape"""

class _Pad(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, padParams: PadParams | Sequence[Any], sharedTmpBuffer: AnyTensor, padTiling: PadTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, padParams: PadParams | Sequence[Any], padTiling: PadTiling | Sequence[Any], /) -> int: ...

Pad: _Pad
"""Widens each row to whole 32-byte blocks with padValue, or writes that value over the end of such a row."""

class _UnPad(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, unPadParams: UnPadParams | Sequence[Any], sharedTmpBuffer: AnyTensor, unPadTiling: UnPadTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, unPadParams: UnPadParams | Sequence[Any], unPadTiling: UnPadTiling | Sequence[Any], /) -> int: ...

UnPad: _UnPad
"""Drops the last rightPad elements of each row, and packs the rows."""

class _ConfusionTranspose(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, transposeType: str, confusionTransposeTiling: ConfusionTransposeTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, transposeType: str, confusionTransposeTiling: ConfusionTransposeTiling | Sequence[Any], /) -> int: ...

ConfusionTranspose: _ConfusionTranspose
"""Swaps the heads and the sequence of an NZ tensor, splits or joins its heads, or transposes a matrix."""

class _SoftMax(_Function):
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

SoftMax: _SoftMax
"""dst = exp(src - max) / sum along each row, where sum is that of the exponentials"""

class _SimpleSoftMax(_Function):
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

SimpleSoftMax: _SimpleSoftMax
"""dst = exp(src - max) / sum along each row, with the sums and maxima given"""

class _LogSoftMax(_Function):
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, logSoftMaxTiling: LogSoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

LogSoftMax: _LogSoftMax
"""dst = log10(exp(src - max) / sum) along each row. The logarithm is to the base 10."""

class _SoftmaxFlash(_Function):
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], isUpdate: SupportsIndex = ..., softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], isUpdate: SupportsIndex = ..., softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

SoftmaxFlash: _SoftmaxFlash
"""A softmax of one more tile of each row. With isUpdate, dst and expMax are the shares of the new sum."""

class _SoftmaxFlashV2(_Function):
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, tileMax: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, tileMax: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

SoftmaxFlashV2: _SoftmaxFlashV2
"""dst = exp(src - max) for one more tile of each row. With isUpdate, sum = expMax * inSum + the sum of dst."""

class _SoftmaxFlashV3(_Function):
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inMean: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxParams: SoftMaxParams | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mean: AnyTensor, sums: AnyTensor, maxima: AnyTensor, src: AnyTensor, expMax: AnyTensor, inMean: AnyTensor, inSum: AnyTensor, inMax: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxParams: SoftMaxParams | Sequence[Any], /) -> int: ...

SoftmaxFlashV3: _SoftmaxFlashV3
"""SoftmaxFlashV2 of a tile that is first shifted by the means of its eight parts"""

class _SoftmaxGrad(_Function):
    @overload
    def __call__(self, dst: AnyTensor, grad: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], isFront: SupportsIndex = ..., softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, grad: AnyTensor, src: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], isFront: SupportsIndex = ..., softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

SoftmaxGrad: _SoftmaxGrad
"""dst = (grad - the sum of grad * src) * src along each row; with isFront, that sum alone"""

class _SoftmaxGradFront(_Function):
    @overload
    def __call__(self, dst: AnyTensor, grad: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, grad: AnyTensor, src: AnyTensor, softMaxTiling: SoftMaxTiling | Sequence[Any], softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any] = ..., /) -> int: ...

SoftmaxGradFront: _SoftmaxGradFront
"""dst = the sum of grad * src along each row, which fills a block"""

class _AdjustSoftMaxRes(_Function):
    def __call__(self, dst: AnyTensor, maxima: AnyTensor, fromBits: SupportsIndex, to: SupportsFloat, softMaxShapeInfo: SoftMaxShapeInfo | Sequence[Any], /) -> Any: ...

AdjustSoftMaxRes: _AdjustSoftMaxRes
"""Fills with `to` each row of dst whose maximum has the bits `fromBits`, and returns whether there was one."""

class _Sort32(_Function):
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, repeatTime: SupportsIndex, /) -> int: ...

Sort32: _Sort32
"""Sorts each 32 scores of src0 from the greatest down, and pairs each with its index from src1."""

class _MrgSort(_Function):
    @overload
    def __call__(self, dst: AnyTensor, mrgSortSrcList: MrgSortSrcList | Sequence[Any], mrgSort4Info: MrgSort4Info | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, mrgSortSrcList: MrgSortSrcList | Sequence[Any], elementLengths: Sequence[Any], sortedNum: Sequence[Any], validBit: SupportsIndex, repeatTimes: SupportsIndex, /) -> int: ...

MrgSort: _MrgSort
"""Merges two to four sorted lists of pairs. Of equal scores, that of the earlier list comes first."""

class _GetMrgSortResult(_Function):
    def __call__(self, mrgSortList1: SupportsIndex = ..., mrgSortList2: SupportsIndex = ..., mrgSortList3: SupportsIndex = ..., mrgSortList4: SupportsIndex = ..., /) -> Any: ...

GetMrgSortResult: _GetMrgSortResult
"""How many pairs the last merge took from each list before it stopped. Python returns the four numbers."""

class _Sort(_Function):
    def __call__(self, dst: AnyTensor, src0: AnyTensor, src1: AnyTensor, sharedTmpBuffer: AnyTensor, repeatTime: SupportsIndex, /) -> int: ...

Sort: _Sort
"""Sorts as Sort32 does. With isFullSort, all the repeats become one list."""

class _Concat(_Function):
    def __call__(self, concat: AnyTensor, src: AnyTensor, tmp: AnyTensor, repeatTime: SupportsIndex, /) -> int: ...

Concat: _Concat
"""Makes concat another name of src, to be given to Sort. On a2 it moves no data."""

class _Extract(_Function):
    def __call__(self, dst: AnyTensor, dstIndex: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, /) -> int: ...

Extract: _Extract
"""Parts the pairs of a sorted list into their scores and their indices, 32 in each repeat."""

class _GetSortLen(_Function):
    def __call__(self, pairs: SupportsIndex, /) -> Any: ...

GetSortLen: _GetSortLen
"""The elements of T that so many pairs take."""

class _GetSortOffset(_Function):
    def __call__(self, pairs: SupportsIndex, /) -> Any: ...

GetSortOffset: _GetSortOffset
"""The element of T at which the pair of this number starts."""

class _TopK(_Function):
    @overload
    def __call__(self, dst: AnyTensor, dstIndex: AnyTensor, src: AnyTensor, srcIndex: AnyTensor, finish: AnyTensor, sharedTmpBuffer: AnyTensor, k: SupportsIndex, topkTiling: TopkTiling | Sequence[Any], topKInfo: TopKInfo | Sequence[Any], isLargest: SupportsIndex = ..., /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, dstIndex: AnyTensor, src: AnyTensor, srcIndex: AnyTensor, finish: AnyTensor, k: SupportsIndex, topkTiling: TopkTiling | Sequence[Any], topKInfo: TopKInfo | Sequence[Any], isLargest: SupportsIndex = ..., /) -> int: ...

TopK: _TopK
"""The k greatest or least of each row, in order, with their indices."""

class _SetFlag(_Function):
    def __call__(self, eventID: SupportsIndex, /) -> int: ...

SetFlag: _SetFlag
"""Raises a flag once the first pipe of the event has finished its earlier work."""

class _WaitFlag(_Function):
    def __call__(self, eventID: SupportsIndex, /) -> int: ...

WaitFlag: _WaitFlag
"""Stalls the second pipe of the event until the flag is raised, then lowers it."""

class _PipeBarrier(_Function):
    def __call__(self, /) -> int: ...

PipeBarrier: _PipeBarrier
"""Finishes a pipe's earlier work before its later work."""

class _Brcb(_Function):
    def __call__(self, dst: AnyTensor, src: AnyTensor, repeatTime: SupportsIndex, brcbRepeatParams: BrcbRepeatParams | Sequence[Any], /) -> int: ...

Brcb: _Brcb
"""Fills block i of dst with src[i], eight to a repeat."""

class _Transpose(_Function):
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, transposeType: str, confusionTransposeTiling: ConfusionTransposeTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, transposeType: str, confusionTransposeTiling: ConfusionTransposeTiling | Sequence[Any], /) -> int: ...
    @overload
    def __call__(self, dst: AnyTensor, src: AnyTensor, sharedTmpBuffer: AnyTensor, transposeParamsExt: TransposeParamsExt | Sequence[Any], /) -> int: ...

Transpose: _Transpose
"""Transposes 16 by 16 elements of 16 bits. It may work in place."""

class _TransDataTo5HD(_Function):
    def __call__(self, dstList: Sequence[Any], srcList: Sequence[Any], transDataTo5HDParams: TransDataTo5HDParams | Sequence[Any], /) -> int: ...

TransDataTo5HD: _TransDataTo5HD
"""Block j of dstList gets element j of each of the 16 blocks of srcList."""

class _SetVectorMask(_Function):
    @overload
    def __call__(self, len: SupportsIndex, /) -> int: ...
    @overload
    def __call__(self, maskHigh: SupportsIndex, maskLow: SupportsIndex, /) -> int: ...

SetVectorMask: _SetVectorMask
"""Sets the mask register, for calls whose isSetMask is false."""

class _ResetMask(_Function):
    def __call__(self, /) -> int: ...

ResetMask: _ResetMask
"""Sets every bit of the mask register."""

class _SetMaskCount(_Function):
    def __call__(self, /) -> int: ...

SetMaskCount: _SetMaskCount
"""Enters counter mode, where the mask register holds an element count."""

class _SetMaskNorm(_Function):
    def __call__(self, /) -> int: ...

SetMaskNorm: _SetMaskNorm
"""Returns to normal mode, where the mask register holds one bit for each lane."""

class _SetDeqScale(_Function):
    @overload
    def __call__(self, scale: SupportsFloat, /) -> int: ...
    @overload
    def __call__(self, floatScale: SupportsFloat, offset: SupportsIndex, signMode: SupportsIndex, /) -> int: ...

SetDeqScale: _SetDeqScale
"""Sets the scale from int32_t to half, or the scale, offset and sign with which CastDequant makes bytes."""

class _SetSaturationFlag(_Function):
    def __call__(self, enableSat: SupportsIndex, /) -> int: ...

SetSaturationFlag: _SetSaturationFlag
"""Turns saturation on or off for half results (FLOAT), integer arithmetic (INT) or casts (CAST)."""

class _GetSaturationFlag(_Function):
    def __call__(self, /) -> Any: ...

GetSaturationFlag: _GetSaturationFlag
"""Whether saturation is on for half results (FLOAT), integer arithmetic (INT) or casts (CAST)."""

class _SetCtrlSpr(_Function):
    def __call__(self, value: SupportsIndex, /) -> int: ...

SetCtrlSpr: _SetCtrlSpr
"""Sets bit 48 of CTRL. With 0 half results saturate, as after SetSaturationFlag<FLOAT>(true)."""

class _GetCtrlSpr(_Function):
    def __call__(self, /) -> Any: ...

GetCtrlSpr: _GetCtrlSpr
"""Bit 48 of CTRL."""

// y = alpha * x + bias, in the style of the vendor's libraries. The attribute `mistake` picks a bug at run time.
#include "register/op_def_registry.h"

namespace ops {
struct Axpy : OpDef {
    explicit Axpy(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataTypeList({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_COMPLEX64});
        Input("bias").ParamType(OPTIONAL).Follow("x");
        Output("y").ParamType(REQUIRED).Follow("x");
        Attr("alpha").AttrType(OPTIONAL).Float(0.1f);
        Attr("mistake").AttrType(OPTIONAL).Int(0);
        Attr("terms").AttrType(OPTIONAL).ListInt({});
        Attr("mode").AttrType(OPTIONAL).String("plain");
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(Axpy);
}  // namespace ops

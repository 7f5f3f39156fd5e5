#include "core/ir/operator.h"

namespace arenascope {

std::string opName(OpCode code) {
    switch (code) {
#define X(name, number) \
    case OpCode::name: return #name;
#include "core/ir/op_codes.inc"
#undef X
    }
    return "OPERATOR_" + std::to_string(static_cast<std::int32_t>(code));
}

std::string Operator::typeName() const {
    return code == OpCode::CUSTOM && !customName.empty() ? customName : opName(code);
}

std::vector<GraphIndex> Operator::children() const {
    switch (code) {
        case OpCode::IF:
        case OpCode::WHILE: return {options.firstChild, options.secondChild};
        case OpCode::STABLEHLO_COMPOSITE:
        case OpCode::CALL:
        case OpCode::CALL_ONCE: return {options.firstChild};
        default: return {};
    }
}

}  // namespace arenascope

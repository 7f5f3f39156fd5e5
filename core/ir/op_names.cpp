#include "core/ir/op_names.h"

#include <unordered_map>

namespace arenascope {

OpCode opCodeNamed(std::string_view name) {
    static const std::unordered_map<std::string_view, OpCode> codes{
#define X(name, code) {#name, OpCode::name},
#include "core/ir/op_codes.inc"
#undef X
    };
    const auto found = codes.find(name);
    return found == codes.end() ? OpCode::CUSTOM : found->second;
}

}  // namespace arenascope

#pragma once

#include <flatbuffers/flatbuffers.h>
#include <functional>
#include <variant>

#include "core/ir/operator.h"

namespace arenascope {

template <typename... Types>
using OperatorOptionMemberOf = std::variant<Types OperatorOptions::*...>;
using OperatorOptionMember = OperatorOptionMemberOf<bool, std::int8_t, std::int32_t, float, ElementType,
                                                    Padding, Activation, GraphIndex, Shape, std::string>;

/// The members of OperatorOptions that this kind of operator has in a file.
std::vector<OperatorOptionMember> optionMembersOf(OpCode code);

/// Whether the options that we read of it lie in the operator's second table, which counts its kinds anew.
bool hasStablehloOptions(OpCode code);

/// Verifies each field as it reads it. A table of another operator's kind counts as absent, as in the
/// runtimes.
OperatorOptions readOptions(OpCode code, std::uint8_t kind, const flatbuffers::Table* table,
                            const flatbuffers::Verifier& verifier);

struct WrittenOptions {
    std::uint8_t kind = 0;
    flatbuffers::uoffset_t table = 0;
};

/// Adds further fields to an options table before it ends. It is told the numbers of those that are written.
using MoreOptions = std::function<void(const std::vector<int>& written)>;

WrittenOptions writeOptions(const Operator& op, flatbuffers::FlatBufferBuilder& builder,
                            const MoreOptions& addMore = {});

}  // namespace arenascope

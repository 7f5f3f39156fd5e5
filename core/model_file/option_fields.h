#pragma once

#include <flatbuffers/flatbuffers.h>
#include <variant>

#include "core/ir/operator.h"
#include "core/model_file/table_writer.h"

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

/// The kind and the fields of the operator's options table. The kind is 0 if it has none.
std::pair<std::uint8_t, TableWriter::Fields> optionFieldsOf(const Operator& op, TableWriter& file);

}  // namespace arenascope

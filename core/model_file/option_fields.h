#pragma once

#include <flatbuffers/flatbuffers.h>

#include "core/ir/operator.h"

namespace arenascope {

/// Verifies each field as it reads it. A table of another operator's kind counts as absent, as in the
/// runtimes.
OperatorOptions readOptions(OpCode code, std::uint8_t kind, const flatbuffers::Table* table,
                            const flatbuffers::Verifier& verifier);

struct WrittenOptions {
    std::uint8_t kind = 0;
    flatbuffers::uoffset_t table = 0;
};

WrittenOptions writeOptions(const Operator& op, flatbuffers::FlatBufferBuilder& builder);

}  // namespace arenascope

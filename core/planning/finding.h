#pragma once

#include "core/base/sentence.h"
#include "core/planning/buffer.h"

namespace arenascope {

enum class Level : std::int8_t { Error, Warning, Note };
constexpr auto namesOf(Level /*tag*/) {
    return Names{"error", "warning", "note"};
}

enum class FindingKind : std::int8_t {
#define FINDING_KIND(value, word) value,
#include "core/planning/finding_kinds.inc"
#undef FINDING_KIND
};
constexpr auto namesOf(FindingKind /*tag*/) {
    return Names{
#define FINDING_KIND(value, word) word,
#include "core/planning/finding_kinds.inc"
#undef FINDING_KIND
    };
}

/// An error that names no buffer says that the real runtime would refuse the model.
struct Finding {
    Level level = Level::Note;
    FindingKind kind = FindingKind::Refused;
    Sentence message;
    std::vector<BufferId> buffers;
    StepIndex step;  ///< Invalid if it is about no one step.
};

}  // namespace arenascope

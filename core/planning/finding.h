#pragma once

#include "core/planning/buffer.h"

namespace arenascope {

enum class Level : std::int8_t { Error, Warning, Note };
constexpr auto namesOf(Level /*tag*/) {
    return Names{"error", "warning", "note"};
}

/// An error that names no buffer says that the real runtime would refuse the model.
struct Finding {
    Level level = Level::Note;
    std::string kind;  ///< A stable word for programs, such as "collision".
    std::string message;
    std::vector<BufferId> buffers;
    StepIndex step;  ///< Invalid if it is about no one step.
};

}  // namespace arenascope

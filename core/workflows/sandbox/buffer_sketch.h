#pragma once

#include "core/planning/plan.h"

namespace arenascope {

struct SketchBuffer {
    std::string name;
    StepIndex first;
    StepIndex last;  ///< Included.
    Bytes size;
    Bytes alignment{1};
};

/// A list of buffers that is being edited.
struct BufferSketch {
    static constexpr std::int32_t mostBuffers = 200;
    static constexpr std::int32_t mostSteps = 200;

    std::vector<SketchBuffer> buffers;

    /// Fails if there is none of that name.
    [[nodiscard]] SketchBuffer& operator[](const std::string& name);

    /// Adds a buffer like this one that begins a step later, and gives its name.
    std::string addAfter(const std::string& name);

    /// Gives the name of a buffer that remains.
    std::string remove(const std::string& name);

    /// As `pack` and the window read it.
    [[nodiscard]] std::string csv() const;

    /// It has a spare step at the end, into which a lifetime can be stretched.
    [[nodiscard]] Schedule schedule(const std::string& fileName) const;
};

/// A few buffers, to start from.
BufferSketch smallBufferList();

/// Those that lie in an arena. Offsets are left behind.
BufferSketch bufferSketchOf(const Plan& plan);

}  // namespace arenascope

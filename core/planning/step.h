#pragma once

#include "core/base/range.h"
#include "core/ir/training_settings.h"
#include "core/planning/buffer.h"

namespace arenascope {

using RoutineIndex = Index<struct RoutineTag>;

enum class Phase : std::int8_t { Forward, Loss, Backward, Update, Accumulate, Recompute };
constexpr auto namesOf(Phase /*tag*/) {
    return Names{"forward", "loss", "backward", "update", "accumulate", "recompute"};
}

/// What a buffer is to a step. Each phase uses these, with `Operand::slot` as N:
///
///   forward, recompute   Input N, Output N, Scratch, Argmax, Mask. A constant input needs no operand,
///                        unless a buffer stands in for it. A variable input is modified. An Argmax has four
///                        bytes for each output or one, and a Mask one bit.
///   entering a subgraph  (forward, with no operator) Output N: the subgraph's input N.
///   loss                 Input 0 the prediction, Input 1 the target; if wanted, Output 0 (a float for each
///                        sample) and InputGradient 0.
///   the loss's backward  (backward, with no operator) as the loss, but its value is not reported again.
///   backward             OutputGradient 0, InputGradient N, the Input N and Output 0 that the kernel reads
///                        (and those that stand in for constants), Argmax, Mask, Scratch. If an
///                        InputGradient is the weight itself, the step descends along that gradient at once.
///   accumulate           Input N is added to Output N, or copied if the access is Write.
///   update               Input N is the gradient of the weight Output N; FirstMoment N, SecondMoment N. If
///                        the gradient is smaller than the weight, Step::part says which rows it is for.
enum class Port : std::int8_t {
    Input,
    Output,
    Scratch,
    Argmax,
    InputGradient,
    OutputGradient,
    FirstMoment,
    SecondMoment,
    Mask,
};
constexpr auto namesOf(Port /*tag*/) {
    return Names{"input",           "output",       "scratch",       "argmax", "input-gradient",
                 "output-gradient", "first-moment", "second-moment", "mask"};
}

/// `Modify` reads and writes: a gradient that is added to, an updated weight, a recurrent state.
enum class Access : std::int8_t { Read, Write, Modify };
constexpr auto namesOf(Access /*tag*/) {
    return Names{"read", "write", "modify"};
}

struct Operand {
    Port port = Port::Input;
    std::int32_t slot = 0;
    BufferId buffer;
    Access access = Access::Read;
    ByteRange part;  ///< In a step on rows: the bytes of the tensor that it reads or writes.

    [[nodiscard]] bool reads() const { return access != Access::Write; }
    [[nodiscard]] bool writes() const { return access != Access::Read; }
};

struct Step {
    Phase phase = Phase::Forward;
    GraphIndex graph{0};
    OperatorIndex op;  ///< Invalid for the loss, and for the step that enters a subgraph.
    std::string type;  ///< The operator's, or "LOSS", "ENTER" or the optimizer's name.
    std::vector<Operand> operands;
    TrainedPart part = TrainedPart::All;
    std::vector<RoutineIndex> children;  ///< In the order of Operator::children().
    std::int64_t instructions = 0;       ///< An estimate for the device; 0 if there is none.
    /// In a compiled plan: the rows that it makes, or, if it keeps sums, those that it takes. With no
    /// operator, it asks the application for those rows of the input.
    std::optional<Range> rows;

    /// Invalid if the step has no such operand.
    [[nodiscard]] BufferId bufferAt(Port port, std::int32_t slot = 0) const;

    /// It calls an operator's forward kernel, for the first time or again.
    [[nodiscard]] bool runsForward() const;
};

/// A stretch of steps that runs as a whole: a pass over the entry graph, or a called subgraph.
///
/// A called routine follows its caller's step on the time axis, and lies inside the caller's own stretch. Its
/// first step enters it and copies the arguments in; its results are copied out at the end of its last step.
/// The caller's operands live through all its children, and a WHILE keeps its loop values in its outputs.
struct Routine {
    GraphIndex graph{0};
    IndexRange<StepIndex> steps;
    std::vector<BufferId> inputs;   ///< For each input of the graph; none in a pass that takes no samples.
    std::vector<BufferId> outputs;  ///< For each output of the graph; invalid where that is a bare constant.
    BufferId target;           ///< Filled from the caller's targets, like an input, before its first use.
    std::int32_t repeats = 1;  ///< A pass runs this often, each time on the next samples of the batch.
};

}  // namespace arenascope

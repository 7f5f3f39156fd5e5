// Operators that take a stream of samples piece by piece, and remember its end from one run to the next.

#include "core/ir/custom_options.h"
#include "core/ir/operators/custom_rules.h"
#include "core/kernels/element_access.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {
namespace {

/// Cuts a stream into frames that may overlap. Framer, delay and stacker are all of this kind.
struct StreamFraming {
    std::size_t streams = 1;
    std::size_t piece = 0;          ///< The samples that come in at a time.
    std::size_t frame = 0;          ///< The samples that go out, once there are enough.
    std::size_t step = 0;           ///< The samples that are dropped after a frame.
    std::size_t leadingZeros = 0;   ///< They stand before the stream's start.
    std::size_t leadingCopies = 0;  ///< So do these copies of its first piece.

    /// Each stream's part of the history starts with this, and its queue of samples follows.
    struct Queue {
        std::uint64_t started;
        std::uint64_t length;
    };

    [[nodiscard]] std::size_t capacity() const { return std::max(frame, leadingZeros) + piece; }
    [[nodiscard]] std::size_t queueBytes() const {
        return alignUp(Bytes(sizeof(Queue) + capacity() * sizeof(std::int16_t)), Bytes(alignof(Queue)))
            .count();
    }

    /// False while the frame is not full. The device then leaves it unwritten; here it is zeros.
    bool advance(MutableData history, std::span<const std::int16_t> input,
                 std::span<std::int16_t> output) const {
        Queue& queue = viewAs<Queue>(history)[0];
        const auto samples = viewAs<std::int16_t>(history.subspan(sizeof(Queue)));
        const bool starts = std::exchange(queue.started, 1) == 0;
        queue.length += starts ? leadingZeros : 0;
        for (std::size_t copy = 0; copy <= (starts ? leadingCopies : 0); ++copy) {
            queue.length = std::min(queue.length, capacity() - piece);  // The input's shape may have changed.
            std::ranges::copy(input, samples.subspan(queue.length).begin());
            queue.length += piece;
        }
        if (queue.length < frame) {
            std::ranges::fill(output, 0);
            return false;
        }
        std::ranges::copy(samples.first(frame), output.begin());
        queue.length -= std::min(step, queue.length);
        std::ranges::copy(samples.subspan(step, queue.length), samples.begin());
        return true;
    }

    void operator()(const ForwardCall& call) const {
        const auto input = viewAs<std::int16_t>(call.inputs[0]);
        const auto output = viewAs<std::int16_t>(call.outputs[0]);
        const std::size_t pieces = input.size() / piece;
        bool valid = true;
        for (std::size_t index = 0; index < pieces; ++index) {
            const MutableData history =
                call.history.subspan(index / (pieces / streams) * queueBytes(), queueBytes());
            valid =
                advance(history, input.subspan(index * piece, piece), output.subspan(index * frame, frame)) &&
                valid;
        }
        if (call.outputs.size() > 1) {
            call.outputs[1][0] = static_cast<std::byte>(valid);
        }
    }

    [[nodiscard]] ForwardKernel kernel() const {
        const auto bytes = hostArrayLength<std::byte>(static_cast<std::int64_t>(streams),
                                                      static_cast<std::int64_t>(queueBytes()));
        return {.run = *this, .history = Bytes(bytes)};
    }
};

/// Each row of the last dimension is a stream of its own.
std::size_t streamsOf(const Tensor& signal) {
    require(signal.rank() > 0 && signal.elements() > 0, "its input is {}, which holds no signal",
            signal.description());
    return signal.elements() / signal.shape.back();
}

ForwardKernel prepareDelay(const Operands& operands) {
    const std::size_t streams = streamsOf(operands.input());
    const std::size_t samples = operands.input().shape.back();
    const std::size_t delay = CustomOptions(*operands.op).integer("delay_length");
    return StreamFraming{streams, samples, samples, samples, delay}.kernel();
}

ForwardKernel prepareFramer(const Operands& operands) {
    const CustomOptions options(*operands.op);
    const std::size_t frame = options.integer("frame_size", 1);
    const std::size_t step = options.integer("frame_step", 1);
    const bool prefill = options.flag("prefill");
    require(!prefill || step <= frame, "it cannot prefill frames of {} samples at a step of {}", frame, step);
    return StreamFraming{streamsOf(operands.input()), step, frame, step, prefill ? frame - step : 0}.kernel();
}

ForwardKernel prepareStacker(const Operands& operands) {
    const CustomOptions options(*operands.op);
    const std::size_t channels = operands.input().elements();
    const std::size_t stack = operands.output().elements();
    const std::size_t step = options.integer("stacker_step", 1, static_cast<std::int32_t>(stack / channels));
    const std::size_t copies = options.integer("stacker_left_context");
    return StreamFraming{1, channels, stack, step * channels, 0, copies}.kernel();
}

/// Adds each frame to what earlier ones left over, and gives out the first `step` samples of the sum.
template <typename T>
ForwardKernel overlapAddKernel(const Operands& operands) {
    const Shape& shape = operands.input().shape;
    const std::size_t frame = shape.back();
    const std::size_t framesPerStream = shape[shape.size() - 2];
    const std::size_t step = operands.output().shape.back() / framesPerStream;
    const auto run = [=](const ForwardCall& call) {
        const auto input = viewAs<T>(call.inputs[0]);
        for (std::size_t index = 0; index < input.size() / frame; ++index) {
            const auto sums = viewAs<T>(call.history).subspan(index / framesPerStream * frame, frame);
            std::ranges::transform(
                sums, input.subspan(index * frame, frame), sums.begin(), [](T sum, T sample) {
                    return std::integral<T> ? saturate<T>(sum + sample) : static_cast<T>(sum + sample);
                });
            std::ranges::copy(sums.first(step), viewAs<T>(call.outputs[0]).subspan(index * step).begin());
            std::fill(std::shift_left(sums.begin(), sums.end(), static_cast<std::ptrdiff_t>(step)),
                      sums.end(), T{});
        }
    };
    return {.run = run, .history = operands.input().size() / static_cast<std::int64_t>(framesPerStream)};
}

ForwardKernel prepareOverlapAdd(const Operands& operands) {
    switch (operands.input().type) {
        case ElementType::Float32: return overlapAddKernel<float>(operands);
        case ElementType::Int16: return overlapAddKernel<std::int16_t>(operands);
        default: failForType(operands.input().type);
    }
}

}  // namespace

KernelRows streamKernels() {
    return {{OpCode::CUSTOM, {prepareDelay, nullptr, "int16"}, custom::delay},
            {OpCode::CUSTOM, {prepareFramer, nullptr, "int16"}, custom::framer},
            {OpCode::CUSTOM, {prepareStacker, nullptr, "int16"}, custom::stacker},
            {OpCode::CUSTOM, {prepareOverlapAdd, nullptr, "float32, int16"}, custom::overlapAdd}};
}

}  // namespace arenascope

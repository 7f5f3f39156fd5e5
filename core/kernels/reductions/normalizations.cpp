#include <cmath>

#include "core/ir/operators/shape_math.h"
#include "core/kernels/activation.h"
#include "core/kernels/element_access.h"
#include "core/kernels/float_sums.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"

namespace arenascope {
namespace {

/// An operand whose lines are copied to floats and back. Float32 takes a short cut.
class RealLines {
public:
    explicit RealLines(const Tensor& tensor)
        : access_(tensor), isFloat32_(tensor.type == ElementType::Float32) {}

    void read(ConstData data, std::int64_t first, std::int64_t step, std::span<float> line) const {
        for (std::int64_t at = 0; !isFloat32_ && at < std::ssize(line); ++at) {
            line[at] = static_cast<float>(access_.real(data, first + at * step));
        }
        if (const float* values = viewAs<float>(data).data(); isFloat32_) {
            for (std::int64_t at = 0; at < std::ssize(line); ++at) {
                line[at] = values[first + at * step];
            }
        }
    }

    void write(MutableData data, std::int64_t first, std::int64_t step, std::span<const float> line) const {
        for (std::int64_t at = 0; !isFloat32_ && at < std::ssize(line); ++at) {
            access_.setReal(data, first + at * step, line[at]);
        }
        if (float* values = viewAs<float>(data).data(); isFloat32_) {
            for (std::int64_t at = 0; at < std::ssize(line); ++at) {
                values[first + at * step] = line[at];
            }
        }
    }

private:
    ElementAccess access_;
    bool isFloat32_;
};

/// In RMS_NORM, INSTANCE_NORM and L2_NORMALIZATION, each line becomes (x - centre) / spread * gain + offset.
class Normalization {
public:
    Normalization(const Operands& operands, WorkspaceLayout& layout)
        : code_(operands.op->code),
          split_(operands.input().shape, operands.input().shape.size() - 1),
          epsilon_(operands.options().epsilon),
          range_(floatRange(operands.options().activation)),
          input_(operands.input()),
          output_(operands.output()) {
        const Shape& shape = operands.input().shape;
        if (code_ == OpCode::INSTANCE_NORM) {
            require(shape.size() == 3 || shape.size() == 4, "there is no kernel for an input of rank {}",
                    shape.size());
            channels_ = shape.size() == 3 ? shape[1] : shape[3];
            split_ = shape.size() == 3
                         ? split_
                         : AxisSplit({shape[0], toDimension(std::int64_t{shape[1]} * shape[2]), shape[3]}, 1);
        }
        for (std::size_t slot = 1; operands.hasInput(slot); ++slot) {
            coefficients_.push_back({RealLines(operands.input(slot)), operands.input(slot).elements() > 1});
        }
        for (WorkspaceArray<float>& line : lines_) {
            line = layout.reserve<float>(split_.length);
        }
    }

    void run(const ForwardCall& call) const {
        const auto [values, gains, offsets] = linesIn(call.workspace);
        for (std::int64_t line = 0; line < split_.outer * split_.inner; ++line) {
            normalize(call.inputs[0], line, values);
            if (line == 0 || code_ == OpCode::INSTANCE_NORM) {
                readCoefficients(call.inputs, 1, line, gains);
                readCoefficients(call.inputs, 2, line, offsets);
            }
            for (std::size_t at = 0; at < values.size(); ++at) {
                values[at] = range_.clamp(values[at] * gains[at] + offsets[at]);
            }
            output_.write(call.outputs[0], startOf(line), split_.inner, values);
        }
    }

    void addGradients(const BackwardCall& call) const {
        const std::array<std::span<float>, 3> lines = linesIn(call.workspace);
        const std::span<float> values = lines[0];
        const std::span<float> gains = lines[1];
        const std::span<float> passed = lines[2];
        const std::span<float> input = wantedGradient(call, 0);
        const auto length = static_cast<float>(split_.length);
        for (std::int64_t line = 0; line < split_.outer * split_.inner; ++line) {
            const float spread = normalize(call.inputs[0], line, values);
            readCoefficients(call.inputs, 1, line, gains);
            for (std::int64_t at = 0, index = startOf(line); at < split_.length;
                 ++at, index += split_.inner) {
                const bool isClipped = range_.low > floatRange(Activation::None).low &&
                                       !range_.passes(viewAs<float>(call.output)[index]);
                const float gradient = isClipped ? 0 : call.outputGradient[index];
                for (const std::size_t slot : {1U, 2U}) {
                    if (const std::span<float> target = wantedGradient(call, slot); !target.empty()) {
                        target[target.size() == 1               ? 0
                               : code_ == OpCode::INSTANCE_NORM ? line % channels_
                                                                : at] +=
                            gradient * (slot == 1 ? values[at] : 1);
                    }
                }
                passed[at] = gradient * gains[at];
            }
            // The centre and the spread depend on every value of the line.
            const float ofCentre =
                code_ == OpCode::INSTANCE_NORM ? std::reduce(passed.begin(), passed.end()) / length : 0;
            const float ofSpread = dotProduct(passed.data(), values.data(), split_.length) /
                                   (code_ == OpCode::L2_NORMALIZATION ? 1 : length);
            for (std::int64_t at = 0; !input.empty() && at < split_.length; ++at) {
                input[startOf(line) + at * split_.inner] +=
                    (passed[at] - ofCentre - values[at] * ofSpread) / spread;
            }
        }
    }

private:
    struct Coefficients {
        RealLines access;
        bool perChannel;
    };

    [[nodiscard]] std::array<std::span<float>, 3> linesIn(MutableData workspace) const {
        return {lines_[0].in(workspace), lines_[1].in(workspace), lines_[2].in(workspace)};
    }

    [[nodiscard]] std::int64_t startOf(std::int64_t line) const {
        return line / split_.inner * split_.length * split_.inner + line % split_.inner;
    }

    /// Fills `values` with (x - centre) / spread, and gives the spread.
    float normalize(ConstData input, std::int64_t line, std::span<float> values) const {
        input_.read(input, startOf(line), split_.inner, values);
        const auto length = static_cast<float>(split_.length);
        const float centre =
            code_ == OpCode::INSTANCE_NORM
                ? sumOfTerms(split_.length, [=](std::int64_t at) { return values[at]; }) / length
                : 0;
        const float squares = sumOfTerms(
            split_.length, [=](std::int64_t at) { return (values[at] - centre) * (values[at] - centre); });
        const float spread = code_ == OpCode::L2_NORMALIZATION ? std::max(std::sqrt(squares), 1e-6F)
                                                               : std::sqrt(squares / length + epsilon_);
        for (float& value : values) {
            value = (value - centre) / spread;
        }
        return spread;
    }

    /// Slot 1 has the gains, and slot 2 the offsets.
    void readCoefficients(std::span<const ConstData> inputs, std::size_t slot, std::int64_t line,
                          std::span<float> values) const {
        if (slot > coefficients_.size()) {
            std::ranges::fill(values, slot == 1 ? 1.0F : 0.0F);
            return;
        }
        const auto& [access, perChannel] = coefficients_[slot - 1];
        const bool byLine = code_ == OpCode::INSTANCE_NORM;
        access.read(inputs[slot], perChannel && byLine ? line % channels_ : 0, perChannel && !byLine ? 1 : 0,
                    values);
    }

    OpCode code_;
    AxisSplit split_;
    std::int64_t channels_ = 1;
    float epsilon_;
    ActivationRange<float> range_;
    RealLines input_;
    RealLines output_;
    std::vector<Coefficients> coefficients_;
    std::array<WorkspaceArray<float>, 3> lines_;
};

}  // namespace

KernelRows normalizationKernels() {
    const KernelEntry entry{forwardKernelOf<Normalization>, backwardKernelOf<Normalization>,
                            "float32, int8, uint8, int16"};
    return {{OpCode::INSTANCE_NORM, entry}, {OpCode::L2_NORMALIZATION, entry}, {OpCode::RMS_NORM, entry}};
}

}  // namespace arenascope

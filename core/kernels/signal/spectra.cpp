// From a frame of samples to its spectrum, and back.

#include <bit>

#include "core/ir/custom_options.h"
#include "core/ir/operators/custom_rules.h"
#include "core/kernels/element_access.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/signal/real_fft.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {
namespace {

ForwardKernel prepareSignalWindow(const Operands& operands) {
    const std::int64_t length = operands.input(1).elements();
    require(length > 0 && operands.input().elements() % length == 0,
            "its input is {}, which is no whole number of windows of {}", operands.input().description(),
            length);
    return {[shift = CustomOptions(*operands.op).integer("shift", 0, 31)](const ForwardCall& call) {
        const auto samples = viewAs<std::int16_t>(call.inputs[0]);
        const auto weights = viewAs<std::int16_t>(call.inputs[1]);
        const auto output = viewAs<std::int16_t>(call.outputs[0]);
        for (std::size_t index = 0; index < output.size(); ++index) {
            output[index] = saturate<std::int16_t>(samples[index] * weights[index % weights.size()] >> shift);
        }
    }};
}

/// Shifts the samples up as far as the loudest allows, so that an integer FFT loses less.
ForwardKernel prepareFftAutoScale(const Operands& /*operands*/) {
    return {[](const ForwardCall& call) {
        const auto samples = viewAs<std::int16_t>(call.inputs[0]);
        // The device keeps the peak in an int16, so a sample of -32768 makes it forget those before.
        std::int16_t peak = 0;
        for (const std::int16_t sample : samples) {
            if (std::abs(sample) > peak) {
                peak = sample > peak ? sample : static_cast<std::int16_t>(-sample);
            }
        }
        const int shift = peak > 0 ? std::countl_zero(static_cast<std::uint16_t>(peak)) - 1 : 0;
        std::ranges::transform(
            samples, viewAs<std::int16_t>(call.outputs[0]).begin(),
            [&](std::int16_t sample) { return static_cast<std::int16_t>(sample << shift); });
        viewAs<std::int32_t>(call.outputs[1])[0] = shift;
    }};
}

template <typename T>
ForwardKernel fftKernel(const Operands& operands, bool inverse) {
    using Point = FftPoint<T>;
    // Far above any audio frame, and it keeps the tables of angles small.
    constexpr std::int32_t longestFft = 1 << 20;
    const std::int32_t length = CustomOptions(*operands.op).integer("fft_length", 1, longestFft);
    const std::size_t inputRow = operands.input().shape.back() * sizeof(T);
    const std::size_t outputRow = operands.output().shape.back() * sizeof(T);
    WorkspaceLayout layout;
    const auto padded = layout.reserve<Point>(length / 2 + 1);
    const auto work = layout.reserve<Point>(length / 2);
    const auto run = [=, fft = RealFft<T>(length, inverse)](const ForwardCall& call) {
        const std::span<Point> input = padded.in(call.workspace);
        std::ranges::fill(input, Point{});
        for (std::size_t row = 0; row < call.outputs[0].size() / outputRow; ++row) {
            std::ranges::copy(call.inputs[0].subspan(row * inputRow, inputRow),
                              std::as_writable_bytes(input).begin());
            const auto output = viewAs<Point>(call.outputs[0].subspan(row * outputRow, outputRow));
            (fft.*(inverse ? &RealFft<T>::inverse : &RealFft<T>::forward))(input, output,
                                                                           work.in(call.workspace));
        }
        if (inverse && std::floating_point<T>) {
            for (float& sample : viewAs<float>(call.outputs[0])) {
                sample /= static_cast<float>(length);
            }
        }
    };
    return {run, layout.size(), Bytes(length * sizeof(Point))};
}

template <bool Inverse>
ForwardKernel prepareFft(const Operands& operands) {
    switch (operands.input().type) {
        case ElementType::Float32: return fftKernel<float>(operands, Inverse);
        case ElementType::Int16: return fftKernel<std::int16_t>(operands, Inverse);
        case ElementType::Int32: return fftKernel<std::int32_t>(operands, Inverse);
        default: failForType(operands.input().type);
    }
}

/// The device leaves the frequencies outside the range unwritten; here they are zeros.
ForwardKernel prepareEnergy(const Operands& operands) {
    const CustomOptions options(*operands.op);
    const auto frequencies =
        saturate<std::int32_t>(std::min(operands.input().elements() / 2, operands.output().elements()));
    const std::int32_t past = options.integer("end_index", 0, frequencies);
    return {[past, first = options.integer("start_index")](const ForwardCall& call) {
        const auto spectrum = viewAs<FftPoint<std::int16_t>>(call.inputs[0]);
        const auto energies = viewAs<std::uint32_t>(call.outputs[0]);
        std::ranges::fill(energies, 0);
        for (std::int32_t index = first; index < past; ++index) {
            const auto [real, imaginary] = spectrum[index];
            energies[index] =
                static_cast<std::uint32_t>(real * real) + static_cast<std::uint32_t>(imaginary * imaginary);
        }
    }};
}

}  // namespace

KernelRows spectrumKernels() {
    return {{OpCode::CUSTOM, {prepareSignalWindow, nullptr, "int16"}, custom::window},
            {OpCode::CUSTOM, {prepareFftAutoScale, nullptr, "int16"}, custom::fftAutoScale},
            {OpCode::CUSTOM, {prepareFft<false>, nullptr, "float32, int16, int32"}, custom::fft},
            {OpCode::CUSTOM, {prepareFft<true>, nullptr, "float32, int16, int32"}, custom::inverseFft},
            {OpCode::CUSTOM, {prepareEnergy, nullptr, "int16"}, custom::energy}};
}

}  // namespace arenascope

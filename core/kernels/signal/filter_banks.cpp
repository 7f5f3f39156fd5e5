// From the energies of a spectrum to the features that a speech model takes. All sums wrap as on the device.

#include <array>
#include <bit>
#include <cmath>

#include "core/ir/custom_options.h"
#include "core/ir/operators/custom_rules.h"
#include "core/ir/operators/operand_checks.h"
#include "core/kernels/integer_math.h"
#include "core/kernels/kernel_table.h"

namespace arenascope {
namespace {

/// The channels are triangles that overlap by half. Each band of frequencies gives its weighted sum to the
/// channel that ends there, and its "unweighted" sum to the one that starts there.
void accumulateChannels(const ForwardCall& call) {
    const auto energies = viewAs<std::uint32_t>(call.inputs[0]);
    const auto table = [&](std::size_t slot) { return viewAs<std::int16_t>(call.inputs[slot]); };
    const auto channels = viewAs<std::uint64_t>(call.outputs[0]);
    const auto bandSum = [&](std::size_t band, std::span<const std::int16_t> weights) {
        const int frequency = table(3)[band];
        const int weight = table(4)[band];
        const int width = table(5)[band];
        if (width > 0 && (frequency < 0 || weight < 0 || frequency + width > std::ssize(energies) ||
                          weight + width > std::ssize(weights))) {
            throw RunError(
                fmt::format("band {} of its filter bank lies outside its input or its weights", band));
        }
        std::uint64_t sum = 0;
        for (int index = 0; index < width; ++index) {
            sum += static_cast<std::uint64_t>(weights[weight + index]) * energies[frequency + index];
        }
        return sum;
    };
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        channels[channel] = bandSum(channel, table(2)) + bandSum(channel + 1, table(1));
    }
}

ForwardKernel prepareFilterBank(const Operands& operands) {
    const std::int64_t channels = operands.output().elements();
    for (const std::size_t slot : {3U, 4U, 5U}) {
        require(operands.input(slot).elements() > channels, "input {} is {}, but {} channels have {} bands",
                slot, operands.input(slot).description(), channels, channels + 1);
    }
    return {accumulateChannels};
}

/// Rounded to the nearest, but never to more than half the bits that the value needs: 16 or 32.
std::uint64_t nearestRoot(std::uint64_t value) {
    std::uint64_t root = 0;
    for (std::uint64_t bit = std::uint64_t{1} << 31; bit != 0; bit >>= 1) {
        root |= (root | bit) * (root | bit) <= value ? bit : 0;
    }
    const bool full = root == UINT16_MAX || root == UINT32_MAX;
    return value - root * root > root && !full ? root + 1 : root;
}

ForwardKernel prepareFilterBankRoot(const Operands& operands) {
    requireElements(operands.input(1), "the number of scale bits", 1);
    return {[](const ForwardCall& call) {
        const std::uint32_t shift = std::min(viewAs<std::uint32_t>(call.inputs[1])[0], 32U);
        std::ranges::transform(
            viewAs<std::uint64_t>(call.inputs[0]), viewAs<std::uint32_t>(call.outputs[0]).begin(),
            [&](std::uint64_t value) { return static_cast<std::uint32_t>(nearestRoot(value) >> shift); });
    }};
}

/// The natural logarithm of a value above 0, with 16 bits of fraction.
std::uint32_t fixedLogarithm(std::uint32_t value) {
    constexpr int pieces = 128;
    constexpr std::int32_t one = 1 << 16;
    // How far log2(1 + x) lies above x.
    static const auto bulge = [] {
        std::array<std::int32_t, pieces + 1> points{};
        for (int point = 0; point <= pieces; ++point) {
            const double x = static_cast<double>(point) / pieces;
            points[point] = roundToInteger((std::log2(1 + x) - x) * one);
        }
        return points;
    }();
    const int exponent = 31 - std::countl_zero(value);
    const auto fraction = static_cast<std::int32_t>((std::uint64_t{value} << 16 >> exponent) - one);
    const auto [piece, along] = std::div(fraction, one / pieces);
    // The device divides the step along a piece by `one`, and not by the piece's length.
    const std::int64_t log2 =
        exponent * one + fraction + bulge[piece] + ((bulge[piece + 1] - bulge[piece]) * along >> 16);
    constexpr std::int64_t logOfTwo = 45426;
    return static_cast<std::uint32_t>((log2 * logOfTwo + one / 2) >> 16);
}

ForwardKernel prepareFilterBankLog(const Operands& operands) {
    const CustomOptions options(*operands.op);
    const std::int32_t shift = options.integer("input_correction_bits", 0, 31);
    const std::uint32_t scale = options.integer("output_scale");
    return {[=](const ForwardCall& call) {
        const auto scaledLog = [&](std::uint32_t stored) {
            const std::uint32_t value = stored << shift;
            const std::uint32_t result = value > 1 ? (scale * fixedLogarithm(value) + (1U << 15)) >> 16 : 0;
            return static_cast<std::int16_t>(std::min<std::uint32_t>(result, INT16_MAX));
        };
        std::ranges::transform(viewAs<std::uint32_t>(call.inputs[0]),
                               viewAs<std::int16_t>(call.outputs[0]).begin(), scaledLog);
    }};
}

/// Keeps a running mean of each channel as its noise, and takes that from the signal.
class SpectralSubtraction {
public:
    explicit SpectralSubtraction(const CustomOptions& options)
        : mixes_{mixOf(options, ""), mixOf(options, "alternate_")},
          leastPart_(options.integer("min_signal_remaining")),
          extraBits_(options.integer("smoothing_bits", 0, 31)),
          fractionBits_(options.integer("spectral_subtraction_bits", 0, 63)),
          clampsNoise_(options.flag("clamping")) {}

    void operator()(const ForwardCall& call) const {
        const auto input = viewAs<std::uint32_t>(call.inputs[0]);
        const auto noise = viewAs<std::uint32_t>(call.history);
        for (std::size_t channel = 0; channel < input.size(); ++channel) {
            const Mix& mix = mixes_[channel % 2];
            const std::uint32_t signal = input[channel] << extraBits_;
            const auto mean =
                static_cast<std::uint32_t>((signal * mix.fresh + noise[channel] * mix.kept) >> fractionBits_);
            const std::uint32_t removed = std::min(mean, signal);
            const auto least = static_cast<std::uint32_t>(input[channel] * leastPart_ >> fractionBits_);
            noise[channel] = clampsNoise_ ? removed : mean;
            viewAs<std::uint32_t>(call.outputs[0])[channel] =
                std::max((signal - removed) >> extraBits_, least);
        }
        std::ranges::copy(call.history, call.outputs[1].begin());
    }

private:
    struct Mix {
        std::uint64_t fresh;
        std::uint64_t kept;
    };

    static Mix mixOf(const CustomOptions& options, const std::string& prefix) {
        return {static_cast<std::uint64_t>(options.integer(prefix + "smoothing")),
                static_cast<std::uint64_t>(options.integer(prefix + "one_minus_smoothing"))};
    }

    std::array<Mix, 2> mixes_;  ///< For even and for odd channels.
    std::uint64_t leastPart_;
    int extraBits_;
    int fractionBits_;
    bool clampsNoise_;
};

ForwardKernel prepareSpectralSubtraction(const Operands& operands) {
    const CustomOptions options(*operands.op);
    requireElements(operands.input(), "the input", options.integer("num_channels"));
    return {.run = SpectralSubtraction(options), .history = operands.input().size()};
}

/// The table has the gains for a noise of 0, 1 and 2. Then, four entries apart, it has a parabola for each
/// further power of two.
std::int16_t gainForNoise(std::uint32_t noise, std::span<const std::int16_t> table) {
    if (noise <= 2) {
        return table[noise];
    }
    const int bits = 32 - std::countl_zero(noise);
    const auto parabola = table.subspan(4 * bits - 6, 3);
    const auto along = static_cast<std::int32_t>(std::uint64_t{noise} << 11 >> bits & 1023);
    const std::int32_t slope = (parabola[2] * along >> 5) + parabola[1] * 32;
    return static_cast<std::int16_t>(parabola[0] +
                                     (wrappingAdd(wrappingMultiply(slope, along), 1 << 14) >> 15));
}

/// Per-channel gain control. The ratio of signal to noise has 12 bits of fraction, and the output 6: a
/// quarter of the ratio's square below 2, and the ratio less 1 from there on.
ForwardKernel preparePcan(const Operands& operands) {
    constexpr std::int64_t gainEntries = 4 * 32 - 6 + 3;
    requireElements(operands.input(1), "the noise estimate", operands.input().elements());
    require(operands.input(2).elements() >= gainEntries, "its table of gains is {}, but needs {} entries",
            operands.input(2).description(), gainEntries);
    return {[shift = CustomOptions(*operands.op).integer("snr_shift", 0, 63)](const ForwardCall& call) {
        const auto normalized = [&](std::uint64_t signal, std::uint32_t noise) {
            const auto gain =
                static_cast<std::uint32_t>(gainForNoise(noise, viewAs<std::int16_t>(call.inputs[2])));
            const auto ratio = static_cast<std::uint32_t>(signal * gain >> shift);
            return ratio < 2U << 12 ? ratio * ratio >> 20 : (ratio >> 6) - 64;
        };
        std::ranges::transform(viewAs<std::uint32_t>(call.inputs[0]), viewAs<std::uint32_t>(call.inputs[1]),
                               viewAs<std::uint32_t>(call.outputs[0]).begin(), normalized);
    }};
}

}  // namespace

KernelRows filterBankKernels() {
    return {{OpCode::CUSTOM, {prepareFilterBank, nullptr, "uint32"}, custom::filterBank},
            {OpCode::CUSTOM, {prepareFilterBankRoot, nullptr, "uint64"}, custom::filterBankSquareRoot},
            {OpCode::CUSTOM, {prepareFilterBankLog, nullptr, "uint32"}, custom::filterBankLog},
            {OpCode::CUSTOM, {prepareSpectralSubtraction, nullptr, "uint32"}, custom::spectralSubtraction},
            {OpCode::CUSTOM, {preparePcan, nullptr, "uint32"}, custom::pcan}};
}

}  // namespace arenascope

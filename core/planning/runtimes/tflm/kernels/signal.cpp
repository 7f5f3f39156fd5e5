// What the operators of TFLite Micro's signal library allocate. Most keep their history in the tail.

#include "core/ir/custom_options.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::custom {
namespace {

constexpr const char* historyCause = "signal history";

/// A ring of int16 samples is stored twice over, so that any stretch of it can be read in one piece.
Bytes ringOf(const Preparation& kernel, std::int64_t samples) {
    return kernel.byPointerSize(24_B, 40_B) + productOf({4, samples});
}

/// `lists` arrays of pointers, then one block for each signal in the batch.
void keepForEachSignal(Preparation& kernel, std::int32_t innerAxes, int lists, Bytes block) {
    std::int64_t signals = 1;
    for (std::int32_t axis = 0; axis + innerAxes < rankOf(kernel.in(0)); ++axis) {
        signals = productOf({signals, dimensionOf(kernel.in(0), axis)}).value;
    }
    for (int list = 0; list < lists; ++list) {
        kernel.keep(productOf({kernel.device.pointerSize.value, signals}), "kernel data");
    }
    kernel.keep(productOf({alignUp(block, 16_B).value, signals}), historyCause);
}

void prepareFramer(Preparation& kernel, const CustomOptions& options) {
    kernel.keepInInit(kernel.byPointerSize(28_B, 40_B));
    keepForEachSignal(
        kernel, 1, 2,
        ringOf(kernel, roundUp(options.integer("frame_size"), options.integer("frame_step", 1))));
}

void prepareDelay(Preparation& kernel, const CustomOptions& options) {
    kernel.keepInInit(kernel.byPointerSize(20_B, 32_B));
    keepForEachSignal(kernel, 1, 2,
                      ringOf(kernel, dimensionOf(kernel.in(0), -1) + options.integer("delay_length")));
}

void prepareOverlapAdd(Preparation& kernel, const CustomOptions& /*options*/) {
    if (!hasType(kernel.in(0), ElementType::Float32) && !hasType(kernel.in(0), ElementType::Int16)) {
        kernel.refuse("reads neither float32 nor int16, which are all that its kernel takes; cast its input");
    }
    kernel.keepInInit(kernel.byPointerSize(24_B, 32_B));
    keepForEachSignal(kernel, 2, 1,
                      Bytes(bitsOf(kernel.operands.input().type) / 8) * dimensionOf(kernel.in(0), -1));
}

void prepareStacker(Preparation& kernel, const CustomOptions& options) {
    const std::int64_t frames =
        std::int64_t{1} + options.integer("stacker_left_context") + options.integer("stacker_right_context");
    kernel.keepInInit(kernel.byPointerSize(36_B, 56_B));
    kernel.keepInInit(ringOf(kernel, productOf({options.integer("num_channels"), frames}).value),
                      historyCause);
}

/// KISS FFT's state for a real transform: three pointers, 66 numbers for the factors, and complex tables.
void keepFftState(Preparation& kernel, std::int64_t length, Bytes header = 0_B) {
    const std::int64_t half = length / 2;
    const Bytes complex(bitsOf(kernel.operands.input().type) / 4);
    kernel.keepInInit(header + kernel.device.pointerSize * 3 + 4_B * 66 + complex * (half + half * 3 / 2),
                      "FFT tables");
}

void prepareRfft(Preparation& kernel, const CustomOptions& options) {
    const std::int64_t length = options.integer("fft_length");
    kernel.keepInInit(kernel.byPointerSize(32_B, 48_B));
    keepFftState(kernel, length);
    kernel.request(Bytes(bitsOf(kernel.operands.input().type) / 8) * length, "padded frame");
}

void prepareIrfft(Preparation& kernel, const CustomOptions& options) {
    kernel.keepInInit(kernel.byPointerSize(24_B, 32_B));
    // The float transform puts its length and a pointer before the state.
    keepFftState(kernel, options.integer("fft_length"),
                 hasType(kernel.in(0), ElementType::Float32) ? kernel.device.pointerSize * 2 : 0_B);
}

void prepareFilterBank(Preparation& kernel, const CustomOptions& options) {
    kernel.keepInInit(kernel.byPointerSize(36_B, 64_B));
    kernel.keepInInit(8_B + 8_B * options.integer("num_channels"));
}

void prepareSpectralSubtraction(Preparation& kernel, const CustomOptions& options) {
    kernel.keepInInit(kernel.byPointerSize(44_B, 56_B));
    kernel.keepInInit(4_B * options.integer("num_channels"), historyCause);
}

struct SignalKernel {
    std::string_view name;
    void (*prepare)(Preparation&, const CustomOptions&) = nullptr;
    Bytes plainData;  ///< Of a kernel that keeps only its options.
};

constexpr std::array signalKernels{
    SignalKernel{"SignalDelay", prepareDelay},
    SignalKernel{"SignalEnergy", nullptr, 8_B},
    SignalKernel{"SignalFftAutoScale"},
    SignalKernel{"SignalFilterBank", prepareFilterBank},
    SignalKernel{"SignalFilterBankLog", nullptr, 8_B},
    SignalKernel{"SignalFilterBankSpectralSubtraction", prepareSpectralSubtraction},
    SignalKernel{"SignalFilterBankSquareRoot"},
    SignalKernel{"SignalFramer", prepareFramer},
    SignalKernel{"SignalIrfft", prepareIrfft},
    SignalKernel{"SignalOverlapAdd", prepareOverlapAdd},
    SignalKernel{"SignalPCAN", nullptr, 4_B},
    SignalKernel{"SignalRfft", prepareRfft},
    SignalKernel{"SignalStacker", prepareStacker},
    SignalKernel{"SignalWindow", nullptr, 8_B},
};

}  // namespace

bool prepareSignal(Preparation& kernel) {
    const auto* found = std::ranges::find(signalKernels, kernel.operands.op->customName, &SignalKernel::name);
    if (found == signalKernels.end()) {
        return false;
    }
    kernel.describeAll();
    if (found->prepare != nullptr) {
        found->prepare(kernel, CustomOptions(*kernel.operands.op));
    } else if (found->plainData > 0_B) {
        kernel.keepInInit(found->plainData);
    }
    return true;
}

}  // namespace arenascope::tflm::custom

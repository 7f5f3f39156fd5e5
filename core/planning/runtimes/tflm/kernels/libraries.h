#pragma once

#include "core/planning/runtimes/tflm/kernels/preparation.h"

// Each kernel library says what its kernels allocate (`prepare`) and what they refuse (`check`). A library
// replaces some of the reference kernels and leaves the other operators to them.

namespace arenascope::tflm {

struct KernelRules {
    KernelLibrary library;
    void (*prepare)(Preparation&);
    void (*check)(Preparation&);
    const char* assumption;       ///< The kernels that the sizes hold for.
    bool unpacksWeights = false;  ///< Its layers read weights that COMPRESSION_METADATA packs.
};

const KernelRules& kernelRulesOf(KernelLibrary library);

/// What an operator of a model with COMPRESSION_METADATA needs besides.
void prepareUnpacking(Preparation& kernel, const KernelRules& rules);

/// The operator's options, as TFLite Micro copies them into the tail. The size is 0 if it copies none.
struct OptionsLayout {
    Bytes bytes;
    Bytes alignment{4};
};
OptionsLayout optionsLayoutOf(OpCode code, const Device& device);

namespace reference {
void prepare(Preparation& kernel);
void check(Preparation& kernel);

/// The dimensions that fit into TFLite Micro's RuntimeShape, which nearly every kernel uses.
constexpr std::int64_t shapeCapacity = 6;
std::int64_t highestRankOf(OpCode code);

// The parts of `check` that have a file of their own.
void checkTypes(Preparation& kernel);
void checkQuantization(Preparation& kernel);

// The parts of the reference kernels that the other libraries call as well.
void keepChannelTables(Preparation& kernel, std::int64_t channels);
void keepDenseTables(Preparation& kernel, const Tensor* weights);
void keepSoftmaxTables(Preparation& kernel);
void keepTransposedInputs(Preparation& kernel);
void keepOutputShape(Preparation& kernel);
void requestUnpackedWeights(Preparation& kernel);
void requestTransposeConvSums(Preparation& kernel);
void requestSvdfScratch(Preparation& kernel);
void prepareLstmBuffers(Preparation& kernel, int gateBuffers);
void requireZeroPointsOfZero(Preparation& kernel);
}  // namespace reference

namespace cmsis_nn {
void prepare(Preparation& kernel);
void check(Preparation& kernel);
}  // namespace cmsis_nn

namespace esp_nn {
void prepare(Preparation& kernel);
void check(Preparation& kernel);
}  // namespace esp_nn

/// Operators that are registered by name. They are the same under every library.
namespace custom {
void prepare(Preparation& kernel);

/// False if the operator is not one of the signal library's.
bool prepareSignal(Preparation& kernel);
}  // namespace custom

}  // namespace arenascope::tflm

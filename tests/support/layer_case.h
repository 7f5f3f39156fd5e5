#pragma once

#include "tests/support/kernel_harness.h"

namespace arenascope::testing {

/// One operator with the stored values of all its inputs, so that a test can work out the results itself.
struct LayerCase {
    Operator op;
    std::vector<Tensor> inputs;
    std::vector<Values> values;
    Tensor output;                ///< Its shape follows from the operator's rule.
    bool constantWeights = true;  ///< Of all inputs after the first. int4 and int32 always are.

    void addInput(ElementType type, Shape shape, Values stored, Quantization quantization = {});
    void addRandomInput(ElementType type, const Shape& shape, std::mt19937& random,
                        Quantization quantization = {});

    [[nodiscard]] std::unique_ptr<KernelHarness> harness() const;
    [[nodiscard]] Values forward() const { return harness()->forward(); }
};

/// Evenly spread over the type's values, or from -1 to 1.
Values randomStoredValues(ElementType type, std::int64_t count, std::mt19937& random);

enum class LayerSize : std::int8_t {
    Tiny,
    ManyChannels,
    ManyBands,  ///< Of one sample.
};

/// A convolution, FULLY_CONNECTED or a pool with random shapes, options, quantisation and values.
LayerCase randomLayer(OpCode code, LayerSize size, std::uint32_t seed,
                      ElementType type = ElementType::Float32, ElementType weightType = ElementType::Float32);

}  // namespace arenascope::testing

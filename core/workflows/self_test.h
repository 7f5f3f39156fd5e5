#pragma once

#include "core/ir/model.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// What a model gives for inputs that a few lines of C can make, so that firmware can check a rewritten model
/// on the device itself.
struct SelfTest {
    /// The inputs of one run. Noise alone drives many classifiers to one saturated answer, which hides a
    /// fault, so the runs differ in how long they hold a value and in their range.
    struct Pattern {
        std::int32_t hold = 1;
        std::int32_t divisor = 1;
    };
    static constexpr std::array<Pattern, 8> patterns{
        {{1, 1}, {7, 1}, {61, 1}, {509, 1}, {1, 4}, {7, 4}, {61, 4}, {509, 4}}};

    /// The linear congruential generator of Numerical Recipes. Its top byte, less 128, is a sample.
    static constexpr std::uint32_t multiplier = 1664525;
    static constexpr std::uint32_t increment = 1013904223;
    static constexpr std::uint32_t seed = 1;

    /// An element is `sample * scale + offset`. Indexes and flags get 0 or 1 instead: the sample's sign.
    struct Input {
        ElementType type = ElementType::Float32;
        std::int64_t elements = 0;
        double scale = 1;
        double offset = 0;
        bool isIndex = false;
    };

    struct Output {
        ElementType type = ElementType::Float32;
        std::int64_t stride = 1;  ///< Only every so many elements of a large output are kept.
        double tolerance = 0;
        std::vector<std::vector<double>> expected;  ///< As stored, for each run.
    };

    std::string modelName;
    std::int64_t resourceVariables = 0;
    std::vector<Input> inputs;
    std::vector<Output> outputs;

    /// False if every run gave the same outputs: the test may then pass though the model is broken.
    [[nodiscard]] bool outputsVary() const;
};

/// Runs the model once for each pattern, from its initial state. Fails if it cannot be run here, or has an
/// input or output that is not a plain number.
SelfTest selfTestOf(const ModelPtr& model, const PlanOptions& options);

}  // namespace arenascope

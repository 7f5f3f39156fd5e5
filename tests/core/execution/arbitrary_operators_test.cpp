#include <cmath>
#include <random>
#include <set>

#include "core/execution/operator_support.h"
#include "core/ir/op_names.h"
#include "core/ir/operator_rules.h"
#include "core/model_file/building/model_builder.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {
namespace {

/// Makes models of one operator, with operands and options that are mostly plausible and sometimes absurd.
class ArbitraryOperator {
public:
    /// Fails unless the operator's shape rule takes what was drawn.
    ModelPtr draw(OpCode code) {
        type_ = pick({Float32, Float32, Int8, UInt8, Int16, Int32, Bool});
        shape_ = shapeOfRank(pick({0, 1, 2, 2, 3, 4, 4, 4}));
        ModelBuilder builder;
        std::vector<TensorIndex> inputs(pick({1, 2, 2, 3, 4}));
        for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
            const bool holdsIndexes = (ruleFor(code)->shapeInputs >> slot & 1U) != 0 || rarely();
            inputs[slot] = holdsIndexes ? addIndexes(builder) : addValues(builder);
        }
        if (inputs.size() > 1 && rarely()) {
            inputs.back() = {};
        }
        const TensorIndex output = builder.apply(code, inputs, options());
        builder[output].type = pick({type_, type_, type_, Float32, Int8, Int32, Bool});
        builder[output].quantization = quantizationOf(builder[output].type);
        builder.output(output);
        return builder.build();
    }

private:
    using enum ElementType;

    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[random_() % choices.size()];
    }

    bool rarely() { return random_() % 12 == 0; }

    std::int32_t number() {
        return rarely() ? pick({INT32_MIN, -2, 1 << 16, INT32_MAX}) : pick({-1, 0, 0, 1, 1, 1, 2, 2, 3});
    }

    std::int32_t positiveNumber() { return rarely() ? number() : pick({1, 1, 2}); }

    Shape shapeOfRank(std::size_t rank) {
        Shape shape(rank);
        std::ranges::generate(shape, [&] { return rarely() ? pick({0, 3, 17}) : pick({1, 2, 2, 4}); });
        return shape;
    }

    Quantization quantizationOf(ElementType type) {
        if (type != Int8 && type != UInt8 && type != Int16) {
            return {};
        }
        Quantization quantization{{rarely() ? pick({0.0F, -1.0F, 1e-38F, 1e38F, NAN}) : 0.125F},
                                  {rarely() ? number() : 0}};
        quantization.scales.resize(rarely() ? pick({0, 2, 3}) : 1, 0.5F);
        return quantization;
    }

    TensorIndex addValues(ModelBuilder& builder) {
        const ElementType type = rarely() ? pick({Float16, Int4, Int64, UInt32, String}) : type_;
        const Shape shape = pick({shape_, shape_, shapeOfRank(shape_.size()), shapeOfRank(1), Shape{}});
        return builder.input(shape, type, quantizationOf(type));
    }

    TensorIndex addIndexes(ModelBuilder& builder) {
        const auto rank = static_cast<std::int32_t>(shape_.size());
        const std::int32_t count = pick({1, 1, 2, 4, rank, 2 * rank});
        std::vector<std::int32_t> values(count);
        std::ranges::generate(values, [&] { return number(); });
        return rarely() ? builder.input({count}, Int32) : builder.integers({count}, values);
    }

    OperatorOptions options() {
        return {.activation = pick({Activation::None, Activation::None, Activation::Relu6}),
                .padding = pick({Padding::Same, Padding::Valid}),
                .strideHeight = positiveNumber(),
                .strideWidth = positiveNumber(),
                .dilationHeight = positiveNumber(),
                .dilationWidth = positiveNumber(),
                .filterHeight = positiveNumber(),
                .filterWidth = positiveNumber(),
                .axis = number(),
                .batchDims = rarely() ? number() : 0,
                .blockSize = positiveNumber(),
                .keepDims = rarely(),
                .beginMask = number(),
                .endMask = number(),
                .ellipsisMask = rarely() ? number() : 0,
                .newAxisMask = number(),
                .shrinkAxisMask = number(),
                .alpha = pick({0.5F, -2.0F, 1e38F, NAN}),
                .beta = pick({1.0F, 0.0F, 1e38F, NAN}),
                .transposeLeft = rarely(),
                .transposeRight = rarely(),
                .alignCorners = rarely(),
                .halfPixelCenters = rarely(),
                .mirrorMode = pick<std::int8_t>({0, 1})};
    }

    std::mt19937 random_{1};
    ElementType type_ = Float32;
    Shape shape_;
};

}  // namespace

/// Byte mutation seldom gets past an operator's rule. Under the sanitizers, this shows what the rules let
/// through to the kernels.
class ArbitraryOperatorsTest : public QObject {
    Q_OBJECT

    static Array outputUnder(const ModelPtr& model, Runtime runtime) {
        Execution execution(planModel(model, {.runtime = {.name = runtime}}),
                            {.memoryLimit = Bytes(1 << 20)});
        execution.run();
        return execution.output(0);
    }

    /// Nothing if the model is refused with one of our errors.
    static std::optional<std::pair<ModelPtr, Array>> tryOne(ArbitraryOperator& arbitrary, OpCode code) {
        try {
            const ModelPtr model = arbitrary.draw(code);
            return std::pair(model, outputUnder(model, Runtime::Tflm));
        } catch (const InputError&) {
            return std::nullopt;
        } catch (const RunError&) {
            return std::nullopt;
        }
    }

private slots:
    void eachIsRefusedOrGivesOneResultWhereverItsBuffersLie() {
        ArbitraryOperator arbitrary;
        std::set<std::string> ran;
        for (const OperatorSupport& op : supportedOperators()) {
            for (int attempt = 0; attempt < 300 && opCodeNamed(op.name) != OpCode::CUSTOM; ++attempt) {
                if (const auto run = tryOne(arbitrary, opCodeNamed(op.name))) {
                    ran.insert(op.name);
                    QVERIFY2(outputUnder(run->first, Runtime::Ideal) == run->second,
                             fmt::format("{}, attempt {}", op.name, attempt).c_str());
                }
            }
        }
        QVERIFY2(ran.size() > 90, fmt::format("only {}", fmt::join(ran, " ")).c_str());
    }
};

const Suite<ArbitraryOperatorsTest> arbitraryOperatorsTest;

}  // namespace arenascope::testing

#include "arbitrary_operators_test.moc"

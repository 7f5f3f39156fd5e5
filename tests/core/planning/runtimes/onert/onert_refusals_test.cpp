#include "core/model_file/flat_view.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Operators like these were run on onert 8381ff0df, except where a test says that it follows the source.
class OnertRefusalsTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    static PlanPtr planOf(const ModelPtr& model) {
        return planModel(model, {.runtime = {.name = Runtime::Onert}, .budget = {.ram = Bytes(1 << 30)}});
    }

    static QString errorsOf(const ModelBuilder& model) { return errorsText(*planOf(model.build())); }

    static QString wrongResultsOf(const ModelBuilder& model) {
        return findingsText(*planOf(model.build()), FindingKind::WrongArithmetic);
    }

    static Quantization usualFor(ElementType type) {
        return type == Int8 || type == UInt8 || type == Int16 ? Quantization{{0.5F}, {0}} : Quantization();
    }

    static TensorIndex inputOf(ModelBuilder& model, Shape shape, ElementType type) {
        return model.input(std::move(shape), type, usualFor(type));
    }

    static TensorIndex zerosOf(ModelBuilder& model, const Shape& shape, ElementType type) {
        const std::vector<std::byte> zeros(static_cast<std::size_t>(sizeOf(type, shape).value));
        return model.constant(shape, type, zeros, usualFor(type));
    }

    /// Of five types, those in which onert runs the operator with so many equal inputs.
    static QString typesThatRun(OpCode code, std::size_t inputs) {
        QStringList types;
        for (const ElementType type : {Float32, Int8, UInt8, Int16, Int32}) {
            ModelBuilder model;
            model.output(model.apply(code, std::vector(inputs, inputOf(model, {1, 4, 4, 8}, type))));
            if (planOf(model.build())->verdict->fit == Fit::Fits) {
                types << QString::fromStdString(std::string(typeName(type)));
            }
        }
        return types.join(' ');
    }

    static ModelBuilder convolution(ElementType type, std::int32_t filterChannels, bool hasBias = true) {
        ModelBuilder model;
        std::vector inputs{inputOf(model, {1, 4, 4, 8}, type),
                           zerosOf(model, {2, 1, 1, filterChannels}, type)};
        if (hasBias) {
            inputs.push_back(zerosOf(model, {2}, type == Float32 ? Float32 : Int32));
        }
        model.output(model.apply(OpCode::CONV_2D, inputs));
        return model;
    }

    static ModelBuilder broadcastAtRank5(OpCode code) {
        ModelBuilder model;
        model.output(model.apply(code, {model.input({2, 2, 2, 2, 4}), model.input({2, 1, 2, 1, 4})}));
        return model;
    }

private slots:
    void knowsTheTypesOfEachKernel() {
        QCOMPARE(typesThatRun(OpCode::ADD, 2), "float32 int8 uint8 int32");
        QCOMPARE(typesThatRun(OpCode::DIV, 2), "float32");
        QCOMPARE(typesThatRun(OpCode::MAXIMUM, 2), "float32 uint8");
        QCOMPARE(typesThatRun(OpCode::MINIMUM, 2), "float32 uint8 int32");
        QCOMPARE(typesThatRun(OpCode::CONCATENATION, 2), "float32 int8 uint8 int16 int32");
        QCOMPARE(typesThatRun(OpCode::NEG, 1), "float32 int32");
        QCOMPARE(typesThatRun(OpCode::PRELU, 2), "");
    }

    void namesTheOperatorTheCauseAndTheCure() {
        const QString text = errorsText(*samplePlan("int8.tflite", {.runtime = {.name = Runtime::Onert}}));
        VERIFY_CONTAINS(text,
                        "operator 9 (MEAN) reads int8, but its kernel takes only float32 or uint8 there; use "
                        "the model in float32, or quantise it to uint8. Try --runtime tflm.");
        VERIFY_CONTAINS(text, "operator 10 (FULLY_CONNECTED) reads int8");
        VERIFY_CONTAINS(errorsText(*samplePlan("int8.circle")),
                        "As a tflite file, the model would run under --runtime tflm.");
    }

    void advisesNoRuntimeThatRefusesItToo() {
        ModelBuilder model;
        model.output(model.apply(OpCode::RELU, {inputOf(model, {4}, UInt8)}));
        VERIFY_CONTAINS(errorsOf(model), "(RELU) reads uint8");
        QVERIFY(!errorsOf(model).contains("--runtime"));
    }

    void quantisesToUInt8ButNotToInt8() {
        ModelBuilder model;
        const TensorIndex output = model.tensor({4}, UInt8, usualFor(UInt8));
        model.add({OpCode::QUANTIZE, {model.input({4})}, {output}});
        model.output(output);
        QCOMPARE(errorsOf(model), "");
        model[output].type = Int8;
        VERIFY_CONTAINS(errorsOf(model), "(QUANTIZE) writes int8");
    }

    void checksConvolutions() {
        QCOMPARE(errorsOf(convolution(Int8, 8)), "");
        VERIFY_CONTAINS(errorsOf(convolution(Float32, 8, false)), "has no bias");
        VERIFY_CONTAINS(wrongResultsOf(convolution(Float32, 4)), "(CONV_2D) has groups");
        ModelBuilder shifted = convolution(Int8, 8);
        shifted[TensorIndex(1)].quantization.zeroPoints = {3};
        VERIFY_CONTAINS(errorsOf(shifted), "a zero point other than 0");
    }

    void checksDenseLayers() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 4});
        const TensorIndex weights = zerosOf(model, {2, 4}, Int8);
        model.output(model.apply(OpCode::FULLY_CONNECTED, {input, weights, TensorIndex()}));
        QCOMPARE(errorsOf(model), "");
        model[weights].quantization = {{0.5F, 0.25F}, {0, 0}};
        VERIFY_CONTAINS(wrongResultsOf(model), "uses the first for all");
        model.graph().operators.back().inputs.pop_back();
        VERIFY_CONTAINS(errorsOf(model), "has two inputs");
    }

    void refusesAConstantOnTheLeftOfAProduct() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 4, 4});
        const TensorIndex constant = zerosOf(model, {1, 4, 4}, Float32);
        model.output(model.apply(OpCode::BATCH_MATMUL, {input, constant}));
        QCOMPARE(errorsOf(model), "");
        model.output(model.apply(OpCode::BATCH_MATMUL, {constant, input}));
        VERIFY_CONTAINS(errorsOf(model), "operator 1 (BATCH_MATMUL) has a constant left input");
    }

    void refusesToRescaleInAConcatenation() {
        ModelBuilder model;
        model.output(model.apply(OpCode::CONCATENATION,
                                 {inputOf(model, {4}, Int8), model.input({4}, Int8, {{0.25F}, {0}})}));
        VERIFY_CONTAINS(errorsOf(model), "another scale or zero point");
    }

    void tellsTheBroadcastsOfFiveDimensionsApart() {
        QCOMPARE(errorsOf(broadcastAtRank5(OpCode::SUB)), "");
        VERIFY_CONTAINS(errorsOf(broadcastAtRank5(OpCode::SQUARED_DIFFERENCE)), "would refuse");
        VERIFY_CONTAINS(errorsOf(broadcastAtRank5(OpCode::MAXIMUM)), "would compute wrong results");
        QCOMPARE(errorsOf(broadcastAtRank5(OpCode::FLOOR_DIV)), "");
        VERIFY_CONTAINS(wrongResultsOf(broadcastAtRank5(OpCode::FLOOR_DIV)), "By its source");
    }

    void reportsAnArgMaxOfInt8() {
        ModelBuilder model;
        const TensorIndex output = model.tensor({1}, Int32);
        model.add({OpCode::ARG_MAX, {inputOf(model, {1, 8}, Int8), model.integers({}, {1})}, {output}});
        model.output(output);
        VERIFY_CONTAINS(wrongResultsOf(model), "(ARG_MAX) reads int8");
        QCOMPARE(planOf(model.build())->verdict->fit, Fit::Unsafe);
    }

    /// By the source of its shape validator.
    void reducesOnlySomeAxesOfAnImage() {
        const auto errorsOfMean = [](const std::vector<std::int32_t>& axes, bool keepDims) {
            ModelBuilder model;
            const TensorIndex list = model.integers({static_cast<std::int32_t>(axes.size())}, axes);
            model.output(
                model.apply(OpCode::MEAN, {model.input({2, 3, 4, 5}), list}, {.keepDims = keepDims}));
            return errorsOf(model);
        };
        QCOMPARE(errorsOfMean({1, 2}, false), "");
        QCOMPARE(errorsOfMean({3}, false), "");
        QCOMPARE(errorsOfMean({1}, true), "");
        VERIFY_CONTAINS(errorsOfMean({1}, false), "set keep_dims");
    }

    void crashesOnInt16WithoutAQuantisation() {
        ModelBuilder model;
        model.output(model.apply(OpCode::SQUEEZE, {model.input({1, 4}, Int16)}));
        VERIFY_CONTAINS(errorsOf(model), "tensor 0 is int16 without a quantisation, which crashes");
    }

    void crashesOnAnOperatorWithoutOptions() {
        ModelBuilder builder;
        builder.output(builder.apply(OpCode::MUL, std::vector(2, builder.input({4}))));
        auto model = std::make_shared<Model>(*builder.build());
        model->graphs[mainGraph].operators.front().options.present = false;
        VERIFY_CONTAINS(errorsText(*planOf(model)), "(MUL) has no table of options");
    }

    void takesAnEmptySignatureForAScalar() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({1, 4});
        builder.output(addDense(builder, input, 2));
        builder[input].signature = {-1, 4};
        QCOMPARE(errorsOf(builder), "");

        // Our writer never stores an empty signature, so the length of this one is cleared in the file.
        constexpr int graphsField = 2;
        constexpr int signatureField = 7;
        std::string file = builder.serialize();
        const FlatView view(asData(file));
        const auto tensor = view.tables(view.tables(view.root(), graphsField).front(), 0).front();
        file[view.elements(tensor, signatureField).first - sizeof(std::uint32_t)] = 0;
        VERIFY_CONTAINS(errorsText(*planOf(parseModel(copyToSharedData(asData(file)), "empty.circle"))),
                        "an empty shape signature");
    }
};

const Suite<OnertRefusalsTest> onertRefusalsTest;

}  // namespace arenascope::testing

#include "onert_refusals_test.moc"

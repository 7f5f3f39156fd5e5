#include <QCryptographicHash>
#include <cmath>
#include <numbers>

#include "core/execution/execution.h"
#include "core/kernels/signal/real_fft.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/custom_models.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CustomOperatorsTest : public QObject {
    Q_OBJECT

    using enum ElementType;
    using Values = std::vector<double>;

    static void feed(Execution& execution, std::size_t input, const Values& values) {
        const Tensor tensor = execution.inputTensor(input);
        execution.setInput(input, arrayOf(tensor.type, tensor.shape, values).data);
    }

    static Values output(const Execution& execution, std::size_t index) {
        const Array array = execution.output(index);
        return storedValues(array.type, array.data);
    }

private slots:
    /// The start of the SHA-256 of what TFLite Micro (90b983c, reference kernels) gives for the seeds 0
    /// to 15.
    void givesTheBytesOfTheRealRuntime_data() {
        QTest::addColumn<QByteArray>("digest");
        for (const auto& [kind, digest] :
             std::map<std::string, const char*>{{"auto-scale", "b6e4d81eae73ef03"},
                                                {"delay", "bd701aa66f27c804"},
                                                {"detection", "c57b494eaa2c1936"},
                                                {"energy", "a42a3873f4609738"},
                                                {"fft", "f021080e816f356a"},
                                                {"filter-bank", "cad9d66b3b74cf84"},
                                                {"framer", "75b12323928f6aa2"},
                                                {"huffman", "207f702ff94e3751"},
                                                {"inverse-fft", "f2dc90ddca0ed3b2"},
                                                {"logarithm", "2973e6432a11e2cb"},
                                                {"lookup-table", "1b459fa7432f3658"},
                                                {"lstm", "a7c7259115856622"},
                                                {"overlap-add", "ed509d20d9cec247"},
                                                {"pcan", "1590d2bb1c05f61b"},
                                                {"pruning", "8b8664db25262326"},
                                                {"square-root", "b10378a87b3fb079"},
                                                {"stacker", "9d9024edd200b6c4"},
                                                {"subtraction", "ae15594bc796b6c7"},
                                                {"window", "249b89512452f097"}}) {
            QTest::newRow(kind.c_str()) << QByteArray(digest);
        }
    }

    void givesTheBytesOfTheRealRuntime() {
        QFETCH(const QByteArray, digest);
        QCryptographicHash hash(QCryptographicHash::Sha256);
        for (unsigned seed = 0; seed < 16; ++seed) {
            hash.addData(QByteArray::fromStdString(
                customResults(customModel(QTest::currentDataTag(), seed).build(ModelFormat::Tflite), seed)));
        }
        QCOMPARE(hash.result().toHex().left(digest.size()), digest);
    }

    void aFloatFftFindsATone() {
        constexpr int length = 120;
        std::vector<FftPoint<float>> pairs(length / 2);
        const auto tone = [](int time) {
            return static_cast<float>(std::sin(2 * std::numbers::pi * 7 * time / length));
        };
        for (int pair = 0; pair < length / 2; ++pair) {
            pairs[pair] = {tone(2 * pair), tone(2 * pair + 1)};
        }
        std::vector<FftPoint<float>> spectrum(length / 2 + 1);
        std::vector<FftPoint<float>> work(length / 2);
        RealFft<float>(length, false).forward(pairs, spectrum, work);
        for (int frequency = 0; frequency <= length / 2; ++frequency) {
            QCOMPARE_LT(std::hypot(spectrum[frequency].real,
                                   spectrum[frequency].imaginary + (frequency == 7 ? 60 : 0)),
                        1e-4);
        }
        RealFft<float>(length, true).inverse(spectrum, pairs, work);
        QCOMPARE_LT(std::abs(pairs[1].imaginary / length - tone(3)), 1e-5);
        VERIFY_CONTAINS(errorOf([] { RealFft<float>(14, false); }), "twice a product of 2, 3 and 5");
    }

    void steppingBackAndResettingRestoreAStream() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({2}, Int16);
        builder.output(builder.tensor({2}, Int16));
        builder.addCustom("SignalDelay", {input}, builder.graph().outputs, {{"delay_length", 1}});
        Execution execution(planModel(builder.build(ModelFormat::Tflite), {}));
        feed(execution, 0, {1, 2});
        execution.run();
        QCOMPARE(outputValues(execution), (Values{0, 1}));
        execution.beginNextRun();
        feed(execution, 0, {3, 4});
        execution.step();
        execution.stepBack();
        execution.runToEnd();
        QCOMPARE(outputValues(execution), (Values{2, 3}));
        execution.reset();
        execution.run();
        QCOMPARE(outputValues(execution), (Values{0, 3}));
    }

    void aDetectorGetsTheShapesThatItsFileLeavesEmpty() {
        ModelBuilder builder;
        const std::vector inputs{builder.input({1, 3, 4}), builder.input({1, 3, 2}, UInt8, {{0.125F}, {0}}),
                                 builder.floats({3, 4}, {1, 1, 2, 2, 1, 1.25F, 2, 2, 5, 5, 2, 2})};
        for (int slot = 0; slot < 4; ++slot) {
            builder.output(builder.tensor({}));
        }
        builder.addCustom("TFLite_Detection_PostProcess", inputs, builder.graph().outputs,
                          {{"max_detections", 3},
                           {"max_classes_per_detection", 1},
                           {"num_classes", 1},
                           {"nms_score_threshold", 0.25},
                           {"nms_iou_threshold", 0.5},
                           {"y_scale", 1},
                           {"x_scale", 1},
                           {"h_scale", 1},
                           {"w_scale", 1}});
        Execution execution(planModel(builder.build(), {.runtime = {.name = Runtime::Ideal}}));
        feed(execution, 0, Values(12));
        feed(execution, 1, {0, 6, 0, 7, 0, 4});
        execution.run();
        QCOMPARE(output(execution, 0), (Values{0, 0.25, 2, 2.25, 4, 4, 6, 6, 0, 0, 0, 0}));
        QCOMPARE(output(execution, 2), (Values{0.875, 0.5, 0}));
        QCOMPARE(output(execution, 3), Values{2});
    }

    void weightsWithALookupTableRun() {
        ModelBuilder builder;
        const std::vector<float> table{-1, 0, 0.5F, 10};
        const TensorIndex weights = builder.compressedConstant({2, 3}, Float32, asData("\x1b\xe0"),
                                                               {std::as_bytes(std::span(table)), 2});
        builder.output(builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 3}), weights, {}}));
        const ModelPtr model = builder.build(ModelFormat::Tflite);
        QCOMPARE(model->constantBytes(), 18_B);
        for (const Runtime runtime : {Runtime::Tflm, Runtime::Ideal, Runtime::Onert}) {
            Execution execution(planModel(model, {.runtime = {.name = runtime}}));
            feed(execution, 0, {1, 2, 4});
            execution.run();
            QCOMPARE(outputValues(execution), (Values{1, 32}));  // The rows are -1 0 0.5 and 10 10 0.5.
        }
        builder[weights].lookupTable->indexBits = 3;
        VERIFY_CONTAINS(errorOf([&] { std::ignore = builder.build(); }), "at 3 bits an element needs 3");
    }

    void twoBitWeightsRun() {
        ModelBuilder builder;
        const Quantization unit{{1}, {0}};
        const TensorIndex weights = builder.constant({1, 4}, Int2, asData("\xe1"), unit);  // 1, 0, -2, -1
        builder.output(
            builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 4}, Int8, unit), weights, {}}));
        Execution execution(
            planModel(builder.build(ModelFormat::Tflite), {.runtime = {.name = Runtime::Ideal}}));
        feed(execution, 0, {100, 50, 10, 1});
        execution.run();
        QCOMPARE(outputValues(execution), Values{79});
    }
};

const Suite<CustomOperatorsTest> customOperatorsTest;

}  // namespace arenascope::testing

#include "custom_operators_test.moc"

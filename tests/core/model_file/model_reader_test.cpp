#include "core/model_file/model_reader.h"

#include <QTemporaryDir>

#include "core/base/limits.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_source.h"
#include "sample_models/maker/samples.h"
#include "tests/support/flat_bytes.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ModelReaderTest : public QObject {
    Q_OBJECT

    /// The error for input -> RELU -> RELU, with tensors 0, 1 and 2, after `spoil` has changed it.
    static QString errorAfter(const std::function<void(ModelBuilder&, Graph&)>& spoil) {
        ModelBuilder builder;
        builder.output(builder.apply(OpCode::RELU, {builder.apply(OpCode::RELU, {builder.input({1, 4})})}));
        spoil(builder, builder.graph());
        return errorOf([&] { std::ignore = builder.build(); });
    }

    static QString errorForFile(std::string_view bytes) {
        return errorOf([&] { parseModel(copyToSharedData(asData(bytes)), "given.tflite"); });
    }

private slots:
    void readsBackWhatWasBuilt() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({1, 5, 5, 1}, ElementType::Int8, {{0.5F}, {-3}});
        const TensorIndex weights = builder.constant({1, 2, 2, 1}, ElementType::Int4, asData("\x21\x43"));
        const TensorIndex result = builder.tensor({1, 2, 1, 1});
        builder.add({OpCode::CONV_2D,
                     {input, weights, TensorIndex()},
                     {result},
                     {.activation = Activation::Relu6,
                      .padding = Padding::Valid,
                      .strideHeight = 2,
                      .strideWidth = 3,
                      .dilationWidth = 4}});
        builder.add({.code = OpCode::CUSTOM, .inputs = {result}, .customName = "Mine"});
        builder.add({.code = OpCode::GELU, .inputs = {result}});
        builder.add({.code = OpCode::RMS_NORM, .inputs = {result}, .options = {.epsilon = 0.25F}});
        builder.add({.code = OpCode::FULLY_CONNECTED, .options = {.biasType = ElementType::Int32}});
        const ModelPtr model = builder.build();

        const Graph& graph = model->graphs.front();
        const Operator& conv = graph.operators.front();
        QVERIFY(conv.options.present && !conv.inputs[2].valid());
        QCOMPARE(conv.options.activation, Activation::Relu6);
        QCOMPARE((std::array{conv.options.strideHeight, conv.options.strideWidth, conv.options.dilationHeight,
                             conv.options.dilationWidth}),
                 (std::array{2, 3, 1, 4}));
        QCOMPARE(graph.tensors[input].quantization, (Quantization{{0.5F}, {-3}}));
        QCOMPARE(asText(graph.tensors[weights].data), "\x21\x43");
        QCOMPARE(graph.operators.at(1).typeName(), "Mine");
        QCOMPARE(graph.operators.at(2).code, OpCode::GELU);
        QCOMPARE(graph.operators.at(3).options.epsilon, 0.25F);
        QCOMPARE(graph.operators.at(4).options.biasType, ElementType::Int32);
    }

    void namesWhatIsWrongWithTheStructure() {
        VERIFY_CONTAINS(
            errorAfter([](auto&, Graph& graph) { graph.operators.back().inputs = {TensorIndex(9)}; }),
            "built.circle: operator 1 (RELU): its inputs name tensor 9");
        VERIFY_CONTAINS(
            errorAfter([](auto&, Graph& graph) { graph.operators.front().inputs = {TensorIndex(2)}; }),
            "cycle");
        VERIFY_CONTAINS(
            errorAfter([](auto&, Graph& graph) { graph.operators.push_back(graph.operators.back()); }),
            "written twice");
        VERIFY_CONTAINS(errorAfter([](auto&, Graph& graph) { graph.inputs.clear(); }),
                        "tensor 0, which is never written");
        VERIFY_CONTAINS(errorAfter([](auto&, Graph& graph) {
                            graph.tensors.back().shape = {1, -4};
                        }),
                        "tensor 2: the shape [1, -4] has a negative");
        VERIFY_CONTAINS(
            errorAfter([](auto&, Graph& graph) { graph.tensors.back().shape = Shape(4, 1 << 30); }),
            "past the limit");
        VERIFY_CONTAINS(errorAfter([](auto&, Graph& graph) { graph.tensors.back().shape = Shape(9, 1); }),
                        "rank 9");
        VERIFY_CONTAINS(errorAfter([](ModelBuilder& builder, auto&) {
                            builder.floats({3}, {1, 2});
                        }),
                        "8 bytes of data, but float32 [3] needs 12");
    }

    void refusesEndlessCalls() {
        const auto callOf = [](int graph) {
            return Operator{.code = OpCode::CALL_ONCE, .options = {.firstChild = GraphIndex(graph)}};
        };
        VERIFY_CONTAINS(errorAfter([&](ModelBuilder& builder, auto&) { builder.add(callOf(0)); }),
                        "subgraph 0 calls itself");
        VERIFY_CONTAINS(errorAfter([&](ModelBuilder& builder, auto&) { builder.add(callOf(1)); }),
                        "calls subgraph 1, but");
        VERIFY_CONTAINS(errorAfter([&](ModelBuilder& builder, auto&) {
                            for (int depth = 1; depth <= limits::nesting + 1; ++depth) {
                                builder.add(callOf(depth));
                                builder.addGraph();
                            }
                        }),
                        "nested deeper");
    }

    void refusesAFileThatUnfoldsItsSharedNames() {
        ModelBuilder builder;
        builder.add({.code = OpCode::VAR_HANDLE, .options = {.sharedName = std::string(4096, 'v')}});
        for (int op = 0; op < 500; ++op) {
            builder.add({.code = OpCode::CALL_ONCE});
        }
        FlatBytes file(asData(builder.serialize()));
        constexpr int graphsField = 2;
        constexpr int operatorsField = 3;
        const FlatBytes::Position graph = file.tables(file.root(), graphsField).front();
        const FlatBytes::Elements operators = file.elements(graph, operatorsField);
        for (std::size_t op = 1; op < operators.count; ++op) {
            file.link(operators.first + 4 * op, file.follow(operators.first));
        }
        VERIFY_CONTAINS(errorForFile(file.text()), "repeats its own parts too often");
    }

    void saysWhatOtherFilesAre() {
        VERIFY_CONTAINS(errorForFile(""), "given.tflite: the file is empty");
        VERIFY_CONTAINS(errorForFile("\x89HDF\r\n\x1a\n...."), "Keras");
        VERIFY_CONTAINS(errorForFile("PK\x03\x04........"), "Keras");
        VERIFY_CONTAINS(errorForFile("\x08\x07\x12\x07pytorch"), "ONNX");
        VERIFY_CONTAINS(errorForFile(readFile(sourcePath("sample_models/int8.tflite")).substr(0, 5000)),
                        "cut short");
    }

    void readsCArrays() {
        QCOMPARE(parseCArray("int n[] = {1}; // {9, 9, 9, 9}\nchar m[] = {\r\n 0x41, /* b */ 66,\n 0X43, };"),
                 "ABC");
        VERIFY_CONTAINS(errorOf([] { parseCArray("char m[] = {\n1, 2,\n256};"); }), "line 3");
        VERIFY_CONTAINS(errorOf([] { parseCArray("extern char m[];"); }), "no array");
    }

    void opensAnNnpackage() {
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        VERIFY_CONTAINS(errorOf([&] { loadModel(folder); }), "not an nnpackage");
        std::filesystem::create_directory(folder / "metadata");
        std::filesystem::copy(sourcePath("sample_models/int8.tflite"), folder / "net.tflite");
        writeFile(folder / "metadata/MANIFEST", "{\"models\": [\"net.tflite\"]}");
        QCOMPARE(loadModel(folder)->format, ModelFormat::Tflite);
    }

    void samplesAreWhatTheirMakerWrites() {
        const auto files = makeSampleFiles();
        QVERIFY(!files.empty());
        for (const auto& [name, content] : files) {
            const std::string stored = readFile(sourcePath("sample_models") / name);
            // Compilers may order a flatbuffer's parts differently, so models are compared by their
            // constants.
            const auto essence = [&, &name = name](const std::string& file) {
                std::string values = name.ends_with(".npy") ? file : "";
                if (values.empty()) {
                    const ModelPtr model = parseModel(copyToSharedData(asData(file)), name);
                    for (const Tensor& tensor : model->graphs.front().tensors) {
                        values.append(tensor.description()).append(asText(tensor.data));
                    }
                }
                return values;
            };
            QVERIFY2(essence(stored) == essence(content), name.c_str());
        }
    }
};

const Suite<ModelReaderTest> modelReaderTest;

}  // namespace arenascope::testing

#include "model_reader_test.moc"

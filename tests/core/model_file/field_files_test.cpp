#include <QTemporaryDir>

#include "core/execution/execution.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/model_source.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/external_model.h"
#include "tests/support/flat_bytes.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Model files as converters and firmware projects really have them.
class FieldFilesTest : public QObject {
    Q_OBJECT

    static QString errorForSource(std::string_view name, std::string_view content) {
        const QTemporaryDir folder;
        const Path file = Path(folder.path().toStdString()) / name;
        writeFile(file, content);
        return errorOf([&] { loadModel(file); });
    }

    /// C source for a model whose input has this length.
    static std::string arrayOfModel(std::string_view declarator, std::int32_t length) {
        ModelBuilder builder;
        builder.output(builder.input({length}));
        const std::string bytes = builder.serialize(ModelFormat::Tflite);
        return fmt::format("const unsigned char {} = {{{}}};\r\n", declarator,
                           fmt::join(std::vector<int>(bytes.begin(), bytes.end()), ", "));
    }

private slots:
    void anExternalBufferIsAConstantInTfliteOnly() {
        const ModelPtr model = modelWithField10(0x80000100, "TFL3");
        QCOMPARE(model->constantBytes(), 16_B);
        const PlanPtr plan = planModel(model, {.runtime = {.name = Runtime::Ideal}});
        QCOMPARE(plan->requiredBytes, 16_B);
        VERIFY_CONTAINS(errorOf<RunError>([&] { Execution(plan).run(); }), "external file");
        VERIFY_CONTAINS(errorOf([] { modelWithField10(1, "CIR0"); }), "never written");
    }

    void readsTheNarrowTypes() {
        using enum ElementType;
        ModelBuilder builder;
        for (const ElementType type : {Int2, UInt4, Float8E4M3, Float8E5M2}) {
            builder.output(builder.input({9}, type));
        }
        const ModelPtr model = builder.build(ModelFormat::Tflite);
        std::vector<std::pair<int, Bytes>> found;
        const FlatBytes file(model->file.bytes);
        for (const FlatBytes::Position stored : file.tables(file.tables(file.root(), 2).front(), 0)) {
            found.emplace_back(file.scalar<std::int8_t>(stored, 1),
                               model->graphs[mainGraph].tensors[TensorIndex(found.size())].size());
        }
        QCOMPARE(found, (std::vector<std::pair<int, Bytes>>{{19, 3_B}, {20, 5_B}, {21, 9_B}, {22, 9_B}}));
        QCOMPARE(storedValues(Float8E4M3, asData("\x7e\x01\xb8")), (std::vector<double>{448, 0x1p-9, -1}));
        QCOMPARE(storedValues(Float8E5M2, asData("\x7b\x01\xbc")), (std::vector<double>{57344, 0x1p-16, -1}));
    }

    void anArrayOpensWhateverSurroundsIt() {
        for (const std::string_view source :
             {"#if A\nchar m[] = {\n#else\nchar m[] SECTION(\"/*\") = {\n#endif\n0x41, 0x42\n#if "
              "B\n};\n#endif",
              "#define MODEL { \\\n 65, \\\n 66 }", "std::array<char, 2> m{{0101, 0x42U}};",
              "#pragma message \"{1, 2, 3}\"\r// old\rchar m[] = {65, 66};"}) {
            QCOMPARE(parseCArray(source), "AB");
        }
        QCOMPARE(
            parseCArray("char m[] = \"\\x1c\\1\\t\\\"\"\n \"TFL3\"; char sound[] = {1,1,1,1,1,1,1,1,1,-1};"),
            "\x1c\1\t\"TFL3");
    }

    void asksWhichOfSeveralArraysIsMeant() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("models.cc").toStdString();
        const auto inputOf = [&](const std::string& choice) {
            return loadModel(file + choice)->graphs[mainGraph].tensors.front().shape;
        };
        writeFile(file, "#if 0\n" + arrayOfModel("wake[] ALIGNED(16)", 3) + "#endif\nint length = 7;\n" +
                            arrayOfModel("voice[SIZE]", 5));
        VERIFY_CONTAINS(errorOf([&] { inputOf(""); }), "2 models; say which by opening models.cc:wake (");
        VERIFY_CONTAINS(errorOf([&] { inputOf(":length"); }), "or models.cc:voice (");
        QCOMPARE(inputOf(":wake"), Shape{3});
        QCOMPARE(inputOf(":voice"), Shape{5});
        QCOMPARE(fileBehind(file + ":wake"), Path(file));

        writeFile(file,
                  "#if BIG\n" + arrayOfModel("net[]", 9) + "#else\n" + arrayOfModel("net[]", 4) + "#endif");
        VERIFY_CONTAINS(errorOf([&] { inputOf(":net"); }), "or models.cc:2 (net, ");
        QCOMPARE(inputOf(":2"), Shape{4});

        writeFile(file, arrayOfModel("net[]", 9) + arrayOfModel("copy[]", 9));
        QCOMPARE(inputOf(""), Shape{9});
    }

    void readsAnArrayInUtf16() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("model.cc").toStdString();
        const QString source =
            QString(u'\ufeff') + "// 上\r\n" + QString::fromStdString(arrayOfModel("net[]", 6));
        const std::string bytes(reinterpret_cast<const char*>(source.utf16()), source.size() * 2);
        writeFile(file, bytes);
        QCOMPARE(loadModel(file)->graphs[mainGraph].tensors.front().shape, Shape{6});
        VERIFY_CONTAINS(errorForSource("cut.cc", bytes + "x"), "marked as UTF-16");
    }

    void namesFilesThatHoldNoModel() {
        VERIFY_CONTAINS(errorForSource("net_compiled.cpp", "const int8_t weights[] = {3, -5, 90};"),
                        "export the .tflite");
        VERIFY_CONTAINS(errorForSource("net.pte", "....ET12eh00...."), "ExecuTorch");
        VERIFY_CONTAINS(errorForSource("net_pte.h", "char p[] = {1, 0, 0, 0, 69, 84, 49, 50};"),
                        "ExecuTorch");
    }
};

const Suite<FieldFilesTest> fieldFilesTest;

}  // namespace arenascope::testing

#include "field_files_test.moc"

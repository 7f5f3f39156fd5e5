#include <QTemporaryDir>

#include "core/execution/execution.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_edit.h"
#include "core/model_file/model_reader.h"
#include "core/planning/analysis/tracks.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PackageTest : public QObject {
    Q_OBJECT

    /// Model 0 doubles its input, model 1 squares that, and model 2 adds both results.
    ModelPtr packageWith(const std::string& edges, const std::string& outputs = R"("2:0:0")") {
        const Path folder = folder_.path().toStdString();
        create_directories(folder / "metadata");
        for (int model = 0; model < 3; ++model) {
            ModelBuilder builder;
            const TensorIndex input = builder.input({1, 4});
            const TensorIndex inner = builder.apply(model == 1 ? OpCode::MUL : OpCode::ADD,
                                                    {input, model == 2 ? builder.input({1, 4}) : input});
            builder.output(builder.apply(OpCode::RELU, {inner}));
            writeFile(folder / fmt::format("m{}.circle", model), builder.serialize());
        }
        writeFile(
            folder / "metadata/MANIFEST",
            R"({"models": ["m0.circle", "m1.circle", "m2.circle"], "pkg-inputs": ["0:0:0"], "pkg-outputs": [)" +
                outputs + R"(], "model-connect": [)" + edges + "]}");
        return loadModel(folder);
    }

    static inline const std::string diamond =
        R"({"from": "0:0:0", "to": ["1:0:0", "2:0:0"]}, {"from": "1:0:0", "to": ["2:0:1"]})";
    QTemporaryDir folder_;

private slots:
    void eachModelHasAnArenaAndReadersShareAnEdge() {
        const PlanPtr plan = planModel(packageWith(diamond), {});
        QVERIFY(!plan->hasErrors());
        const std::vector<Track> tracks = tracksOf(*plan);
        QCOMPARE(tracks[2].part.name, "m2.circle");
        QCOMPARE(plan->totalBytes, 48_B);
        QCOMPARE(tracks[3].part.name, "edges");
        QCOMPARE(tracks[3].part.buffers.size(), 2);
        Execution execution(plan, {.check = true});
        const std::array<float, 4> input{1, 2, -3, 0.5};
        execution.setInput(0, std::as_bytes(std::span(input)));
        execution.run();
        VERIFY_VALUES(outputValues(execution), {6, 20, 0, 2});
    }

    void whatOnertRefusesIsAnError() {
        const PlanPtr plan = planModel(packageWith(diamond, R"("2:0:0", "1:0:0")"), {});
        VERIFY_CONTAINS(QString::fromStdString(plan->findings.front().message), "but is in both");
        VERIFY_CONTAINS(
            errorOf([&] { planModel(packageWith(diamond), {.runtime = {.name = Runtime::Tflm}}); }),
            "several models");
        VERIFY_CONTAINS(errorOf([&] { ModelEdit edit(packageWith(diamond)); }), "several models");
    }

    void badEdgesAreNamed() {
        for (const auto& [edges, cause] :
             {std::pair{R"({"from": "0:0:0", "to": ["1:0:0"]})", "input 0 of m2.circle is in neither"},
              {R"({"from": "1:0:0", "to": ["0:0:0"]})", "in the order of their list"},
              {R"({"from": "0:0:3", "to": ["1:0:0"]})", "output 3 of m0.circle"},
              {R"({"from": "0:0", "to": []})", "model:subgraph:index"},
              {R"({"from": "7:0:0", "to": []})", "names model 7"},
              {R"({"from": "0:0:0", "to": ["1:0:0", "1:0:0"]})", "given twice"}}) {
            const std::string text = edges;
            const QString error = errorOf([&] { packageWith(text); });
            VERIFY_CONTAINS(error, "MANIFEST");
            VERIFY_CONTAINS(error, cause);
        }
    }
};

const Suite<PackageTest> packageTest;

}  // namespace arenascope::testing

#include "package_test.moc"

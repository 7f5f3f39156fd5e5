#include "core/compile/compile.h"

#include <QTemporaryDir>

#include "core/execution/batch_feed.h"
#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/open_plan.h"
#include "tests/support/compiled_programs.h"
#include "tests/support/random_network.h"
#include "tests/support/runs.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CompileTest : public QObject {
    Q_OBJECT

    static constexpr int runs = 3;

    /// Runs each program in an arena of exactly its size, on the bytes of `inputs`, and writes `outputs`.
    static constexpr std::string_view driver = R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
{}
static FILE* inputs;
static int next_row;
static void take(void* to, size_t size) {{ if (fread(to, 1, size, inputs) != size) exit(3); }}
void read_rows(void* size, int first, int count, void* to) {{
    if (first != next_row) exit(4);
    next_row += count;
    take(to, *(size_t*)size * (size_t)count);
}}
int main(void) {{
    FILE* outputs = fopen("outputs", "wb");
    inputs = fopen("inputs", "rb");
{}    fclose(inputs);
    return fclose(outputs);
}}
)";

    static std::string runningCode(const Plan& plan, std::size_t index) {
        std::string code =
            plan.schedule.options.runtime.inputRows
                ? fmt::format(
                      "size_t size = NET{0}_INPUT0_ROW_SIZE; next_row = 0; net{0}_run(arena, read_rows, "
                      "&size); if (next_row != NET{0}_INPUT0_ROWS) exit(5);",
                      index)
                : fmt::format("take(net{0}_input(arena, 0), NET{0}_INPUT0_SIZE); net{0}_run(arena);", index);
        for (std::size_t output = 0; output < plan.schedule.routines.front().outputs.size(); ++output) {
            code += fmt::format(" fwrite(net{0}_output(arena, {1}), 1, NET{0}_OUTPUT{1}_SIZE, outputs);",
                                index, output);
        }
        return fmt::format(R"(    {{
        void* arena = memset(malloc(NET{0}_ARENA_SIZE), 0xA5, NET{0}_ARENA_SIZE);
        net{0}_init(arena);
        for (int run = 0; run < {1}; ++run) {{ {2} }}
        free(arena);
    }}
)",
                           index, runs, code);
    }

    /// All are linked into one program. Every other one takes its input by rows.
    static QString differenceInC(const std::vector<ModelPtr>& models) {
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        std::string includes;
        std::string code;
        std::string inputs;
        std::vector<std::pair<std::size_t, Array>> expected;
        for (std::size_t index = 0; index < models.size(); ++index) {
            const PlanPtr plan = planModel(
                models[index], compiledOptions(KernelLibrary::Reference, Cpu::CortexM4, index % 2 == 1));
            const Path source = folder / fmt::format("net{}.c", index);
            writeProgram(compilePlan(models[index], plan, source), source);
            includes += fmt::format("#include \"net{}.h\"\n", index);
            code += runningCode(*plan, index);
            Execution original(trustedPlanOf(models[index], {}));
            for (int run = 0; run < runs; ++run) {
                const Array input = seededValues(original.inputTensor(0), 7 + run);
                inputs += asText(input.data);
                original.setInput(0, input.data);
                original.run();
                for (std::size_t output = 0; output < models[index]->graphs[mainGraph].outputs.size();
                     ++output) {
                    expected.emplace_back(index, original.output(output));
                }
            }
        }
        writeFile(folder / "main.c", fmt::format(driver, includes, code));
        writeFile(folder / "inputs", inputs);
        if (QString failure = failureOfCProgram(temporary.path()); !failure.isEmpty()) {
            return failure;
        }
        const std::string outputs = readFile(folder / "outputs");
        for (std::size_t at = 0; const auto& [index, array] : expected) {
            const SharedData got = copyToSharedData(
                asData(outputs.substr(std::exchange(at, at + array.data.size()), array.data.size())));
            if (!std::ranges::equal(storedValues(array.type, array.data), storedValues(array.type, got.bytes),
                                    [](double wanted, double value) {
                                        return std::abs(wanted - value) <= 1e-4 * (1 + std::abs(wanted));
                                    })) {
                return QString("model %1 gives other outputs").arg(index);
            }
        }
        return {};
    }

    static ModelPtr unaryModel(OpCode code, OperatorOptions options = {}) {
        Network net(1);
        const TensorIndex input = net.input({1, 4, 6});
        const bool needsPositives = isOneOf(code, {OpCode::LOG, OpCode::SQRT, OpCode::RSQRT});
        const TensorIndex spread =
            net.builder.apply(needsPositives ? OpCode::ADD : OpCode::DIV,
                              {input, net.builder.floats({}, {needsPositives ? 2 : 0.125F})});
        net.builder.output(net.builder.apply(code, {spread}, std::move(options)));
        return net.builder.build();
    }

private slots:
    void theSamplesRunInExactlyTheirArena() {
        Network reshaping(1);
        reshaping.builder.output(reshaping.flatten(reshaping.input({1, 2, 3})));
        const ModelPtr noLayers = reshaping.builder.build();
        VERIFY_NO(differenceInC({sampleModel("chain.circle"), sampleModel("residual.circle"),
                                 sampleModel("branching.circle"), sampleModel("int8.tflite"),
                                 sampleModel("int8.circle"), sampleModel("shapes.circle"), streamingModel(),
                                 streamingModel(), noLayers, noLayers, oddlyNamedModel()}));
    }

    void randomNetworksRunInExactlyTheirArena() {
        std::vector<ModelPtr> models;
        for (std::uint32_t seed = 0; seed < 45; ++seed) {
            models.push_back(randomCompilableNetwork(seed + seed / 2));
        }
        VERIFY_NO(differenceInC(models));
    }

    void eachFunctionOfFloatsRuns() {
        using enum OpCode;
        std::vector<ModelPtr> models{unaryModel(GELU, {.approximate = true})};
        for (const OpCode code : {ABS, CEIL, ELU, EXP, FLOOR, GELU, HARD_SWISH, LOG, LOGISTIC, NEG,
                                  RELU_0_TO_1, RELU_N1_TO_1, ROUND, RSQRT, SQRT, SQUARE, TANH}) {
            models.push_back(unaryModel(code));
        }
        VERIFY_NO(differenceInC(models));
    }

    void aSelfTestPassesAndCanFail() {
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        const ModelPtr model = sampleModel("int8.tflite");
        const PlanPtr plan = planModel(model, compiledOptions());
        writeProgram(compilePlan(model, plan, "net.c"), folder / "net.c");
        writeFile(folder / "check.h", compiledSelfTest(selfTestOf(model, {}), *plan, "net.c", "check.h"));
        writeFile(folder / "main.c", R"(#include <stdlib.h>
#include "check.h"
#include "net.h"
static int invoke(void* arena) { net_run(arena); return 0; }
static int skip(void* arena) { return arena == NULL; }
int main(void) {
    void* arena = calloc(NET_ARENA_SIZE, 1);
    net_init(arena);
    void* inputs[] = {net_input(arena, 0)};
    const void* outputs[] = {net_output(arena, 0)};
    const int failed = check_run(inputs, outputs, invoke, arena) != 0 || check_run(inputs, outputs, skip, arena) == 0;
    free(arena);
    return failed;
}
)");
        VERIFY_NO(failureOfCProgram(temporary.path()));
    }

    void itHoldsOnlyTheKernelsThatItCalls() {
        const ModelPtr model = sampleModel("int8.tflite");
        const auto sourceFor = [&](KernelLibrary kernels) {
            return QString::fromStdString(
                compilePlan(model, planModel(model, compiledOptions(kernels)), "net.c").source);
        };
        const QString portable = sourceFor(KernelLibrary::Reference);
        QCOMPARE(portable, sourceFor(KernelLibrary::Reference));
        QVERIFY(portable.contains("as_convolve_s8") && !portable.contains("_f32") &&
                !portable.contains("arm_"));
        const QString fast = sourceFor(KernelLibrary::CmsisNn);
        QVERIFY(fast.contains("arm_convolve_s8") && !fast.contains("wrapper") && !fast.contains("1_x_n"));
    }

    void aPlanWithACollisionIsNotWritten() {
        const ModelPtr model = sampleModel("int8.tflite");
        const PlanPtr plan = planModel(model, compiledOptions());
        const Step& first = plan->schedule.steps.front();
        const PlanPtr faulty =
            withBufferAt(*plan, first.bufferAt(Port::Output), plan->offsets[first.bufferAt(Port::Input)]);
        VERIFY_CONTAINS(errorOf<RunError>([&] { compilePlan(model, faulty, "net.c"); }),
                        "nothing was written");
    }

    void aPlanOfAnotherModelIsNotWritten() {
        const auto modelWithSeed = [](std::uint32_t seed) {
            Network net(seed);
            net.builder.output(net.conv(net.input({1, 6, 6, 2}), 3, 3));
            return net.builder.build();
        };
        const PlanPtr plan = planModel(modelWithSeed(1), compiledOptions());
        VERIFY_CONTAINS(errorOf<RunError>([&] { compilePlan(modelWithSeed(2), plan, "net.c"); }),
                        "gives other outputs");
    }

    void aFailedWriteLeavesTheOldHeader() {
        const QTemporaryDir temporary;
        const Path source = Path(temporary.path().toStdString()) / "net.c";
        create_directory(source);
        writeFile(headerOfProgram(source), "old");
        QVERIFY(!errorOf<std::exception>([&] { writeProgram({"source", "new"}, source); }).isEmpty());
        QCOMPARE(readFile(headerOfProgram(source)), "old");
        VERIFY_CONTAINS(errorOf([] { headerOfProgram("a\"b.c"); }), "cannot include");
    }
};

const Suite<CompileTest> compileTest;

}  // namespace arenascope::testing

#include "compile_test.moc"

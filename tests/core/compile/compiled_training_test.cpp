#include <QTemporaryDir>

#include "core/compile/compile.h"
#include "core/execution/batch_feed.h"
#include "core/formats/device_state.h"
#include "core/model_file/building/network.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/trainable_search.h"
#include "core/workflows/training.h"
#include "tests/support/compiled_programs.h"
#include "tests/support/random_network.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CompiledTrainingTest : public QObject {
    Q_OBJECT

    static constexpr int updates = 3;
    static constexpr float rate = 0.01F;

    static PlanOptions optionsFor(const Model& model, std::uint32_t seed) {
        PlanOptions options = compiledOptions();
        auto& training = options.training;
        training.mode = Mode::Training;
        training.loss = seed % 3 == 0 ? Loss::MeanSquaredError : Loss::CrossEntropy;
        training.optimizer = seed % 4 == 1 ? Optimizer::Adam : Optimizer::Sgd;
        options.shapes.batch = seed % 2 == 0 ? 1 : 4;
        training.microBatch = seed % 6 == 1   ? std::optional(2)
                              : seed % 6 == 3 ? std::optional(1)
                                              : std::nullopt;
        training.recompute = seed % 5 < 2;
        training.recomputeFor = seed % 5 == 0 ? std::optional(1_B) : std::nullopt;
        if (seed % 7 == 3) {
            training.trainLayers = 3;
        } else if (seed % 7 == 5) {
            training.trainableOps = weightedOperators(model, {});
            std::ranges::for_each(training.trainableOps,
                                  [](auto& listed) { listed.second = TrainedPart::Bias; });
        }
        return options;
    }

    /// The usual kernels, with no recomputation and no micro-batches.
    static Execution referenceFor(const ModelPtr& model, PlanOptions options) {
        options.runtime.name = Runtime::Ideal;
        options.training.recompute = false;
        options.training.recomputeFor.reset();
        options.training.microBatch.reset();
        // A large epsilon keeps Adam from magnifying the roundings of gradients near 0.
        return setUpTraining(planModel(model, options), {.learningRate = rate, .epsilon = 0.01F});
    }

    /// It keeps the addresses, predicts before every call, and saves the state in a file of that number.
    static std::string trainingCode(std::size_t index) {
        return fmt::format(R"(    {{
        void* arena = memset(malloc(NET{0}_ARENA_SIZE), 0xA5, NET{0}_ARENA_SIZE);
        net{0}_init(arena);
        void* input = net{0}_input(arena, 0);
        void* target = net{0}_target(arena);
        for (int call = 0; call < {1} * NET{0}_BATCH / NET{0}_SAMPLES; ++call) {{
            memset(input, 0, NET{0}_INPUT0_SIZE);
            net{0}_run(arena);
            take(input, NET{0}_INPUT0_SIZE);
            take(target, NET{0}_OUTPUT0_SIZE);
            net{0}_train(arena, {2});
        }}
        FILE* state = fopen("{0}", "wb");
        net{0}_save(arena, give, state);
        if (ftell(state) != NET{0}_STATE_SIZE || fclose(state) != 0 || net{0}_weights(arena, -1)) exit(4);
        free(arena);
    }}
)",
                           index, updates, rate);
    }

    /// Trains the reference, and gives its samples in the order in which the program takes them.
    static std::string trainOnSeededSamples(Execution& reference, std::size_t rounds) {
        std::string samples;
        for (int update = 0; update < updates; ++update) {
            const Array input = seededValues(reference.inputTensor(0), update);
            const Tensor form = reference.targetTensor();
            std::vector<double> classes(form.elements());
            for (std::int32_t sample = 0; sample < form.shape.front(); ++sample) {
                classes[sample * form.shape.back() + (sample + update) % form.shape.back()] = 1;
            }
            const Array target = arrayOf(form.type, form.shape, classes);
            reference.setInput(0, input.data);
            reference.setTarget(target.data);
            reference.train();
            for (std::size_t round = 0; round < rounds; ++round) {
                for (const Array* array : {&input, &target}) {
                    samples += asText(array->data)
                                   .substr(round * array->data.size() / rounds, array->data.size() / rounds);
                }
            }
        }
        return samples;
    }

    using Case = std::pair<ModelPtr, PlanOptions>;

    /// Leaves the states in the folder.
    static QString differenceInC(const std::vector<Case>& cases, const QTemporaryDir& temporary) {
        const Path folder = temporary.path().toStdString();
        std::string includes;
        std::string code;
        std::string inputs;
        std::vector<Execution> references;
        for (const auto& [model, options] : cases) {
            const std::size_t index = references.size();
            const Path source = folder / fmt::format("net{}.c", index);
            CompiledProgram program = compilePlan(model, planModel(model, options), source);
            program.header.insert(0, fmt::format("#define NET{}_EPSILON 0.01F\n", index));
            writeProgram(program, source);
            includes += fmt::format("#include \"net{}.h\"\n", index);
            code += trainingCode(index);
            inputs += trainOnSeededSamples(references.emplace_back(referenceFor(model, options)),
                                           roundsOf(options));
        }
        writeFile(folder / "inputs", inputs);
        writeFile(folder / "main.c", fmt::format(R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
{}
static FILE* inputs;
static void take(void* to, size_t size) {{ if (fread(to, 1, size, inputs) != size) exit(3); }}
static void give(void* file, const void* bytes, size_t size) {{ fwrite(bytes, 1, size, file); }}
int main(void) {{
    inputs = fopen("inputs", "rb");
{}    return fclose(inputs);
}}
)",
                                                 includes, code));
        if (QString failure = failureOfCProgram(temporary.path()); !failure.isEmpty()) {
            return failure;
        }
        for (std::size_t index = 0; index < cases.size(); ++index) {
            Execution merged = executionOfState(cases[index].first, folder / std::to_string(index));
            const auto isClose = [](float wanted, float value) {
                return std::abs(wanted - value) <= 2e-5F * (1 + std::abs(wanted));
            };
            if (merged.stepsTrained() != updates ||
                !std::ranges::equal(references[index].trainables(), merged.trainables(),
                                    [&](const auto& wanted, const auto& got) {
                                        return std::ranges::equal(wanted.weights, got.weights, isClose);
                                    })) {
                return QString("case %1 trains to other weights").arg(index);
            }
        }
        return {};
    }

private slots:
    void randomNetworksGetTheWeightsOfTrain() {
        std::vector<Case> cases;
        for (std::uint32_t seed = 0; seed < 36; ++seed) {
            const ModelPtr model = randomTrainableNetwork(seed);
            cases.emplace_back(model, optionsFor(*model, seed));
        }
        VERIFY_NO(differenceInC(cases, QTemporaryDir()));
    }

    void aFloatHeadTrainsOnAnInt8Backbone() {
        std::vector<Case> cases;
        for (std::uint32_t seed = 0; seed < 10; ++seed) {
            const ModelPtr model =
                seed == 0 ? sampleModel("int8.tflite") : randomTrainableNetwork(seed, true);
            PlanOptions options = optionsFor(*model, seed);
            options.training.trainableOps.clear();
            options.training.trainLayers = 2;
            cases.emplace_back(model, options);
        }
        VERIFY_NO(differenceInC(cases, QTemporaryDir()));
        const PlanPtr plan = planModel(cases.front().first, cases.front().second);
        QVERIFY(plan->schedule.steps.front().rows);
        QVERIFY(plan->totalBytes < referenceFor(cases.front().first, cases.front().second).plan().totalBytes);
    }

    void aStateThatIsNotThisTrainingsIsRefused() {
        const ModelPtr model = randomTrainableNetwork(2);
        PlanOptions options = optionsFor(*model, 2);
        const QTemporaryDir temporary;
        VERIFY_NO(differenceInC({{model, options}}, temporary));
        const std::string state = readFile(temporary.filePath("0").toStdString());
        const auto errorFor = [&](const ModelPtr& other, const std::string& bytes) {
            return errorOf([&] { parseDeviceState(planModel(other, options)->schedule, asData(bytes)); });
        };
        QCOMPARE(errorFor(model, state), QString());
        VERIFY_CONTAINS(errorFor(randomTrainableNetwork(4), state), "another model");
        VERIFY_CONTAINS(errorFor(model, state.substr(0, state.size() - 1)), "where this state takes");
        std::string damaged = state;
        damaged[state.size() - 9] ^= 1;
        VERIFY_CONTAINS(errorFor(model, damaged), "checksum");
        options.training.optimizer = Optimizer::Adam;
        VERIFY_CONTAINS(errorFor(model, state), "other options");
    }

    void anOperatorWithNoBackwardKernelIsNamed() {
        Network net(1);
        net.builder.output(net.dense(net.builder.apply(OpCode::GELU, {net.dense(net.input({1, 4}), 3)}), 2));
        const ModelPtr model = net.builder.build();
        VERIFY_CONTAINS(errorOf([&] { planModel(model, optionsFor(*model, 2)); }), "GELU");
    }

    void aPlanOfAnotherModelIsNotWritten() {
        const auto modelWithSeed = [](std::uint32_t seed) {
            Network net(seed);
            net.builder.output(net.dense(net.input({1, 6}), 3));
            return net.builder.build();
        };
        const PlanPtr plan = planModel(modelWithSeed(1), optionsFor(*modelWithSeed(1), 2));
        VERIFY_CONTAINS(errorOf<RunError>([&] { compilePlan(modelWithSeed(2), plan, "net.c"); }),
                        "other weights");
    }
};

const Suite<CompiledTrainingTest> compiledTrainingTest;

}  // namespace arenascope::testing

#include "compiled_training_test.moc"

#include "tests/fuzz/readers.h"

#include <random>

#include "core/compile/c_program.h"
#include "core/devices/boards.h"
#include "core/execution/execution.h"
#include "core/formats/buffer_csv.h"
#include "core/formats/checkpoint.h"
#include "core/formats/firmware_json.h"
#include "core/formats/log_reader.h"
#include "core/formats/npy.h"
#include "core/formats/plan_json.h"
#include "core/formats/samples.h"
#include "core/formats/training_config.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/model_source.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/diagnosis_report.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/summary.h"
#include "core/rewrite/rewrite_search.h"
#include "tests/support/custom_models.h"

namespace arenascope::testing {
namespace {

/// A valid model may well take long to run, which is no fault: only small ones are run.
void reportAndRun(const PlanPtr& plan) {
    constexpr Bytes small = 256_B * 1024;
    planSummary(*plan);
    if (plan->schedule.model && !plan->schedule.model->imagined && plan->requiredBytes <= small) {
        Execution(plan, {.check = true, .maxRounds = 8, .memoryLimit = small * 4}).run();
        if (plan->schedule.programBytes) {
            cProgramSource(*plan, "net", "net.h");
        }
    }
}

template <typename Work>
bool isAccepted(const Work& work) {
    try {
        work();
        return true;
    } catch (const InputError&) {
        return false;
    } catch (const RunError&) {
        return false;
    }
}

/// Whatever was planned can be saved, and then opens again with the same numbers.
void requireSavedPlanOpens(const Plan& plan, const ModelPtr& model) {
    try {
        if (parsePlan(planJson(plan), model)->requiredBytes != plan.requiredBytes) {
            throw std::logic_error("a plan changed on its way through a file");
        }
    } catch (const InputError& error) {
        throw std::logic_error(std::string("a saved plan does not open: ") + error.what());
    }
}

/// Mostly a runtime's defaults, and now and then each option that changes the schedule.
PlanOptions drawnOptions(std::mt19937_64& dice) {
    const auto oneIn = [&](unsigned chances) { return dice() % chances == 0; };
    const auto anyOf = [&]<typename Enum>(Enum kind) {
        return static_cast<Enum>(dice() % namesOf(kind).size());
    };
    PlanOptions options{.runtime = {.name = anyOf(Runtime{})}};
    const bool ideal = options.runtime.name == Runtime::Ideal;
    const bool isCompiled = options.runtime.name == Runtime::Compiled;
    options.runtime.inputRows = isCompiled && oneIn(2);
    options.runtime.planner = !isCompiled && oneIn(4) ? std::optional(anyOf(Planner{})) : std::nullopt;
    options.shapes.context = oneIn(16) ? std::optional(5) : std::nullopt;
    options.shapes.batch = oneIn(4) ? std::optional(2) : std::nullopt;
    if (oneIn(3) && traitsOf(options).trains) {
        options.training.mode = Mode::Training;
        options.training.trainLayers = oneIn(4) ? std::optional(1) : std::nullopt;
        options.training.loss = anyOf(Loss{});
        options.training.optimizer = anyOf(Optimizer{});
        options.training.recompute = ideal && oneIn(2);
        options.training.microBatch =
            ideal && options.shapes.batch && oneIn(2) ? std::optional(1) : std::nullopt;
    } else {
        options.runtime.executor =
            options.runtime.name == Runtime::Onert ? anyOf(Executor{}) : Executor::Linear;
        options.runtime.keepInput = (ideal || options.runtime.name == Runtime::OnertMicro) && oneIn(4);
        options.runtime.overlap = ideal && oneIn(2);
    }
    options.device.cpu = oneIn(2) ? std::optional(anyOf(Cpu{})) : std::nullopt;
    if (oneIn(6)) {
        options.whatIf = {.int8 = oneIn(2),
                          .resolution = oneIn(2) ? std::optional(8) : std::nullopt,
                          .widthPercent = oneIn(2) ? std::optional(50) : std::nullopt};
    }
    return options;
}

/// The input's own bytes choose the options, so that the fuzzer reaches them all.
void feedModel(std::string_view input, const Path& /*samples*/) {
    const ModelPtr model = parseModel(copyToSharedData(asData(input)), "input");
    std::mt19937_64 dice(std::hash<std::string_view>()(input));
    const auto oneIn = [&](unsigned chances) { return dice() % chances == 0; };
    const PlanPtr plan = planModel(model, drawnOptions(dice));
    if (oneIn(8)) {
        requireSavedPlanOpens(*plan, model);
    }
    if (oneIn(8)) {
        isAccepted([&] {
            findRewrites(model,
                         {.runtime = {.name = Runtime::Tflm, .overlap = true}, .device = {.cpu = Cpu::Host}},
                         {.simplify = true, .strip = oneIn(2)})
                .best()
                .verification.get();
        });
    }
    if (oneIn(64) && plan->schedule.steps.size() < 16) {
        isAccepted([&] {
            findRewrites(model, {.runtime = {.name = Runtime::Tflm}}, {.tile = true, .effort = 0.002});
        });
    }
    reportAndRun(plan);
}

/// Two bytes choose a model with a custom operator or with compressed weights. Each three that follow
/// overwrite one byte of its file, so that most inputs get past the verifier.
void feedCustom(std::string_view input, const Path& samples) {
    static const std::vector<std::string> kinds = customModelKinds();
    const auto bytes = viewAs<std::uint8_t>(asData(input));
    if (bytes.size() < 2) {
        return;
    }
    std::string file = customModel(kinds[bytes[0] % kinds.size()], bytes[1]).serialize(ModelFormat::Tflite);
    for (std::size_t at = 2; at + 2 < bytes.size(); at += 3) {
        file[(bytes[at] << 8 | bytes[at + 1]) % file.size()] = input[at + 2];
    }
    isAccepted([&] { feedModel(file, samples); });
    reportAndRun(planModel(parseModel(copyToSharedData(asData(file)), "input"), {}));
}

const ModelPtr& fuzzedSample(const Path& samples) {
    static const ModelPtr model = loadModel(samples / "shapes.circle");
    return model;
}

void feedPlan(std::string_view input, const Path& samples) {
    if (isFirmwareJson(input)) {
        const Firmware firmware = parseFirmware(input);
        pageAsText(firmwarePage(firmware));
        firmwareJson(firmware);
        return;
    }
    const PlanPtr alone = parsePlan(input);
    planJson(*alone);
    reportAndRun(alone);
    Schedule again = alone->schedule;
    again.options.runtime.planner = Planner::Greedy;
    placeSchedule(std::move(again));
    reportAndRun(parsePlan(input, fuzzedSample(samples)));
}

void feedCsv(std::string_view input, const Path& /*samples*/) {
    isAccepted([&] { parseBoards(input, "input"); });
    isAccepted([&] { parseSampleTable(input, "input"); });
    isAccepted([&] { parseSampleTable(input, "input", {true, "1-2"}); });
    const BufferCsv buffers(input, "input");
    Problem problem = buffers.problem();
    problem.timeLimit = 0;
    const Placement placement =
        problem.stays.empty() ? place(Planner::Greedy, problem) : place(Planner::Optimal, problem, {}, {});
    if (const auto collision =
            buffers.findCollision(problem, [&](ItemIndex index) { return placement.offsets[index]; })) {
        throw std::logic_error(*collision);
    }
    std::ignore = buffers.withOffsets(placement.offsets);
    reportAndRun(placeSchedule(buffers.schedule()));
}

void feedNpy(std::string_view input, const Path& /*samples*/) {
    isAccepted([&] { parseCArray(input); });
    const Array array = parseNpy(input);
    if (parseNpy(npyOf(array)) != array) {
        throw std::logic_error("an array changed on its way through a file");
    }
}

void feedConfig(std::string_view input, const Path& samples) {
    const TrainableOps operators = parseTrainingConfig(asData(input));
    const Runtime runtime = input.size() % 2 == 0 ? Runtime::OnertMicro : Runtime::Ideal;
    reportAndRun(planModel(
        fuzzedSample(samples),
        {.runtime = {.name = runtime}, .training = {.mode = Mode::Training, .trainableOps = operators}}));
}

void feedCheckpoint(std::string_view input, const Path& samples) {
    static const PlanPtr plan = planModel(
        fuzzedSample(samples), {.training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}});
    checkpointBytes(plan->schedule, parseCheckpoint(plan->schedule, asData(input)));
}

/// onert's logs are held against a model that it can train.
void feedLog(std::string_view input, const Path& samples) {
    static const ModelPtr model = loadModel(samples / "int8.tflite");
    const Diagnosis diagnosis = parseDeviceLog(input).runtime
                                    ? diagnose({fuzzedSample(samples)}, {}, input)
                                    : diagnose({model}, {.device = {.cpu = Cpu::CortexM4}}, input);
    pageAsText(diagnosisPage(diagnosis));
    diagnosisJson(diagnosis);
}

}  // namespace

bool feedReader(std::string_view reader, std::string_view input, const Path& sampleFolder) {
    static const std::map<std::string_view, void (*)(std::string_view, const Path&)> readers{
        {"model", feedModel},   {"plan", feedPlan},     {"csv", feedCsv},
        {"npy", feedNpy},       {"config", feedConfig}, {"checkpoint", feedCheckpoint},
        {"custom", feedCustom}, {"log", feedLog}};
    const auto feed = readers.at(reader);
    return isAccepted([&] { feed(input, sampleFolder); });
}

}  // namespace arenascope::testing

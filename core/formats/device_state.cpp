#include "core/formats/device_state.h"

#include <cmath>
#include <cstring>
#include <map>

#include "core/base/text.h"
#include "core/formats/origin.h"
#include "core/formats/packed_numbers.h"
#include "core/ir/training_graph.h"
#include "core/kernels/portable/kernels.h"
#include "core/planning/options/option.h"

namespace arenascope {
namespace {

constexpr std::string_view stateFormat = "arenascope-state ";

std::string stateField(ConstData file, std::string_view name) {
    constexpr std::size_t longestHeader = 1 << 16;
    const std::string_view start = asText(file).substr(0, longestHeader);
    const std::string header = fmt::format("\n{}\n", start.substr(0, start.find("\n\n")));
    const std::size_t line = header.find(fmt::format("\n{} ", name));
    require(line != std::string::npos, "its header has no line \"{}\"; was it cut short, or sent as text?",
            name);
    const std::size_t value = line + name.size() + 2;
    return header.substr(value, header.find('\n', value) - value);
}

void requireStateOf(const Model& model, ConstData file) {
    require(isDeviceState(file), "it is not the state of a generated program, which starts with \"{}\"",
            trimmed(stateFormat));
    const std::string version = stateField(file, trimmed(stateFormat));
    require(version == "1", "it is a state of version {}, and this program reads version 1",
            printable(version));
    require(stateField(file, "model") == sha256Of(model),
            "it belongs to another model than {}: to the one with the SHA-256 {}", model.name,
            printable(stateField(file, "model")));
}

}  // namespace

std::string stateHeaderOf(const Schedule& schedule) {
    TrainableOps trained;
    for (const Step& step : schedule.steps) {
        if (std::ranges::any_of(
                step.operands, [&](const Operand& operand) { return schedule.isTrainedBy(step, operand); })) {
            trained[indexInOptions(*schedule.model, step.op)] = step.part;
        }
    }
    return fmt::format("{}1\nmodel {}\nsubgraph {}\noptimizer {}\ntrainable-ops {}\n\n", stateFormat,
                       originOf(schedule).sha256, schedule.entry, nameOf(schedule.training->optimizer),
                       trainableOpsText(trained));
}

std::vector<BufferId> stateBuffersOf(const Schedule& schedule) {
    std::map<std::pair<TensorIndex, Port>, BufferId> found;
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            if (const bool isMoment = operand.port == Port::FirstMoment || operand.port == Port::SecondMoment;
                isMoment || schedule.isTrainedBy(step, operand)) {
                found[{schedule.buffers[operand.buffer].tensor, isMoment ? operand.port : Port::Output}] =
                    operand.buffer;
            }
        }
    }
    std::vector<BufferId> buffers;
    buffers.reserve(found.size());
    for (const auto& [place, buffer] : found) {
        buffers.push_back(buffer);
    }
    return buffers;
}

bool isDeviceState(ConstData file) {
    return asText(file).starts_with(stateFormat);
}

Optimizer optimizerOfState(ConstData file) {
    return parseName<Optimizer>(stateField(file, "optimizer"), "optimizer");
}

PlanOptions optionsOfState(const Model& model, ConstData file) {
    requireStateOf(model, file);
    PlanOptions options{.training = {.mode = Mode::Training, .optimizer = optimizerOfState(file)}};
    const std::string trained = stateField(file, "trainable-ops");
    require(trained.find(':') != std::string::npos, "it names no trained operator");
    optionNamed("trainable-ops").set(options, trained);
    for (const Signature& signature : model.signatures) {
        if (signature.graph != mainGraph &&
            std::to_string(signature.graph.value) == stateField(file, "subgraph")) {
            options.shapes.signature = signature.name;
        }
    }
    return options;
}

Checkpoint parseDeviceState(const Schedule& schedule, ConstData file) {
    requireStateOf(*schedule.model, file);
    const std::string header = stateHeaderOf(schedule);
    require(asText(file).starts_with(header), "it belongs to other options: {} and {}",
            mention("optimizer", printable(stateField(file, "optimizer"))),
            mention("trainable-ops", printable(stateField(file, "trainable-ops"))));
    const std::vector<BufferId> buffers = stateBuffersOf(schedule);
    std::size_t end = header.size() + sizeof(std::uint32_t);
    std::ranges::for_each(buffers, [&](BufferId id) { end += schedule.buffers[id].size.count(); });
    require(file.size() == end + sizeof(std::uint32_t), "it has {} bytes, where this state takes {}",
            file.size(), end + sizeof(std::uint32_t));
    require(packedNumber<std::uint32_t>(file, end, "the checksum") ==
                as_checksum(stateChecksumStart, file.data(), end),
            "its checksum is wrong, so it was damaged on its way");

    Checkpoint checkpoint{.steps = packedNumber<std::uint32_t>(file, header.size(), "the number of updates")};
    ConstData rest = file.subspan(header.size() + sizeof(std::uint32_t));
    for (const BufferId id : buffers) {
        const Buffer& buffer = schedule.buffers[id];
        Checkpoint::Weights& weights =
            buffer.role == Role::Weight ? checkpoint.weights.emplace_back(Checkpoint::Weights{buffer.tensor})
                                        : checkpoint.weights.back();
        std::vector<float>& values = weights.values.empty()        ? weights.values
                                     : weights.firstMoment.empty() ? weights.firstMoment
                                                                   : weights.secondMoment;
        values.resize(buffer.size.count() / sizeof(float));
        std::memcpy(values.data(), std::exchange(rest, rest.subspan(buffer.size.count())).data(),
                    buffer.size.count());
        require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
                "it has a value for tensor {} that is not finite, so the training diverged", buffer.tensor);
    }
    return checkpoint;
}

}  // namespace arenascope

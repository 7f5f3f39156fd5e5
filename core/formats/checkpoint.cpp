// Both layouts are a header, a section of weights, two sections of moments for Adam, and a footer. A section
// is a table of offsets from the file's start, then the data. onert's table has an entry for each constant,
// in an order that comes from its hash tables; onert-micro's has one for each tensor, with 0 where nothing is
// stored.

#include "core/formats/checkpoint.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "core/formats/device_state.h"
#include "core/formats/packed_numbers.h"
#include "core/ir/training_graph.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {
namespace {

constexpr std::uint16_t checkpointMagic = 429;
constexpr std::uint8_t checkpointVersion = 1;
constexpr std::size_t checkpointHeaderSize = 20;

using FileOffset = std::uint32_t;
using SectionData = std::map<TensorIndex, ConstData>;

struct CheckpointLayout {
    std::vector<TensorIndex> table;
    bool sparse = false;  ///< onert-micro's: 0 stands for what is absent, be it a tensor or a section.
};

CheckpointLayout layoutOf(const Graph& graph, const RuntimeTraits& runtime) {
    if (rulesOf(runtime.runtime).checkpointTensors != nullptr) {
        return {rulesOf(runtime.runtime).checkpointTensors(graph)};
    }
    CheckpointLayout layout{.sparse = true};
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        layout.table.push_back(tensor);
    }
    return layout;
}

/// The table entries that have data, in the order of the data. onert-micro stores the constants of its own
/// trained operators, last first; whatever else was trained follows.
std::vector<std::size_t> storedEntries(const Schedule& schedule, const CheckpointLayout& layout,
                                       const Checkpoint& checkpoint) {
    std::vector<std::size_t> entries;
    if (!layout.sparse) {
        entries.resize(layout.table.size());
        std::iota(entries.begin(), entries.end(), 0);
        return entries;
    }
    const Graph& graph = schedule.model->graphs[schedule.entry];
    std::set<TensorIndex> seen;
    const auto store = [&](TensorIndex tensor) {
        if (tensor.valid() && graph.tensors[tensor].isConstant() && seen.insert(tensor).second) {
            entries.push_back(static_cast<std::size_t>(tensor.value));
        }
    };
    const TrainableOps last = listedOperators(*schedule.model, schedule.entry,
                                              schedule.options.training.trainLayers.value_or(0), {});
    for (auto entry = last.rbegin(); entry != last.rend(); ++entry) {
        const Operator& op = graph.operators[entry->first];
        if (op.code == OpCode::CONV_2D || op.code == OpCode::FULLY_CONNECTED || op.code == OpCode::GRU) {
            std::ranges::for_each(op.inputs, store);
        }
    }
    std::ranges::for_each(checkpoint.weights, store, &Checkpoint::Weights::tensor);
    return entries;
}

FileOffset checkedOffset(std::size_t offset) {
    require(offset <= std::numeric_limits<FileOffset>::max(),
            "a checkpoint cannot pass the 4 GiB of its offsets");
    return static_cast<FileOffset>(offset);
}

void overwriteOffset(std::string& file, std::size_t position, std::size_t offset) {
    std::string packed;
    appendPacked(packed, checkedOffset(offset));
    file.replace(position, packed.size(), packed);
}

/// A tensor of `data` is filled up with zeros to its whole size.
void appendSection(std::string& file, const Graph& graph, const CheckpointLayout& layout,
                   const std::vector<std::size_t>& entries, const SectionData& data) {
    const std::size_t table = file.size();
    file.resize(table + layout.table.size() * sizeof(FileOffset));
    for (const std::size_t entry : entries) {
        const TensorIndex tensor = layout.table[entry];
        overwriteOffset(file, table + entry * sizeof(FileOffset), file.size());
        if (const auto stored = data.find(tensor); stored != data.end()) {
            const std::size_t end = file.size() + graph.tensors[tensor].data.size();
            file += asText(stored->second);
            file.resize(end);
        }
    }
}

SectionData parseSection(ConstData file, const CheckpointLayout& layout, std::size_t start, std::size_t end) {
    const std::size_t dataStart = start + layout.table.size() * sizeof(FileOffset);
    std::vector<std::pair<std::size_t, std::size_t>> offsets;
    for (std::size_t entry = 0; entry < layout.table.size(); ++entry) {
        const std::size_t offset =
            packedNumber<FileOffset>(file, start + entry * sizeof(FileOffset), "an offset");
        if (offset != 0 || !layout.sparse) {
            require(dataStart <= offset && offset <= end,
                    "tensor {} lies at byte {}, outside its section ({} to {})", layout.table[entry], offset,
                    dataStart, end);
            offsets.emplace_back(offset, entry);
        }
    }
    std::ranges::sort(offsets);
    SectionData data;
    for (std::size_t at = 0; at < offsets.size(); ++at) {
        const auto [offset, entry] = offsets[at];
        const std::size_t next = at + 1 < offsets.size() ? offsets[at + 1].first : end;
        if (next > offset) {
            data.emplace(layout.table[entry], packedBytes(file, offset, next - offset, "a tensor"));
        }
    }
    return data;
}

void requireModelSizes(const Graph& graph, const SectionData& data) {
    for (const auto& [tensor, bytes] : data) {
        require(bytes.size() == graph.tensors[tensor].data.size(),
                "it has {} bytes for tensor {}, where the model has {}; is it another model's?", bytes.size(),
                tensor, graph.tensors[tensor].data.size());
    }
}

/// The first `size` bytes of a tensor's data; zeros if it has none.
std::vector<float> floatsOf(const SectionData& data, TensorIndex tensor, Bytes size) {
    std::vector<float> values(size.count() / sizeof(float));
    if (const auto stored = data.find(tensor); stored != data.end()) {
        const MutableData bytes = std::as_writable_bytes(std::span(values));
        std::ranges::copy(stored->second.first(std::min(bytes.size(), stored->second.size())), bytes.begin());
    }
    require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
            "it has a value for tensor {} that is not finite", tensor);
    return values;
}

/// For each weight that the schedule updates, the bytes of each of its moments.
std::map<TensorIndex, Bytes> momentSizesOf(const Schedule& schedule) {
    std::map<TensorIndex, Bytes> sizes;
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            if (!schedule.isTrainedBy(step, operand)) {
                continue;
            }
            const Tensor& tensor = *schedule.tensorOf(operand.buffer);
            const BufferId moment = step.bufferAt(Port::FirstMoment, operand.slot);
            const Bytes size = moment.valid() ? std::min(schedule.buffers[moment].size, tensor.size()) : 0_B;
            sizes[schedule.buffers[operand.buffer].tensor] = size;
        }
    }
    return sizes;
}

CheckpointLayout layoutWith(const Schedule& schedule, std::size_t entries) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    // A checkpoint may come from another runtime, but the plan's own is the likeliest.
    std::vector candidates{traitsOf(schedule.options)};
    std::ranges::copy(allRuntimes(), std::back_inserter(candidates));
    for (const RuntimeTraits& candidate : candidates) {
        if (CheckpointLayout layout = layoutOf(graph, candidate); layout.table.size() == entries) {
            return layout;
        }
    }
    fail(
        "it lists {} tensors, which is neither all {} of the model's nor its constants; is it another "
        "model's?",
        entries, graph.tensors.size());
}

struct CheckpointHeader {
    FileOffset firstMoments;
    FileOffset secondMoments;  ///< 0 if there are no moments.
    FileOffset footer;
    std::uint32_t entries;
};

CheckpointHeader checkpointHeaderOf(ConstData file) {
    const auto magic = packedNumber<std::uint16_t>(file, 0, "the magic number");
    require(magic == checkpointMagic, "not a checkpoint: it starts with the number {}, and not {}", magic,
            checkpointMagic);
    const auto version = packedNumber<std::uint8_t>(file, 2, "the version");
    require(version == checkpointVersion, "it has version {}; only {} is known", version, checkpointVersion);
    return packedNumber<CheckpointHeader>(file, 4, "the header");
}

}  // namespace

bool holdsMoments(ConstData file) {
    return isDeviceState(file) ? optimizerOfState(file) == Optimizer::Adam
                               : checkpointHeaderOf(file).secondMoments != 0;
}

std::string checkpointBytes(const Schedule& schedule, const Checkpoint& checkpoint) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    const CheckpointLayout layout = layoutOf(graph, traitsOf(schedule.options));
    const std::vector<std::size_t> entries = storedEntries(schedule, layout, checkpoint);
    std::array<SectionData, 3> sections;
    auto& [weights, first, second] = sections;
    for (const std::size_t entry : entries) {
        weights[layout.table[entry]] = graph.tensors[layout.table[entry]].data;
        if (layout.sparse) {
            first[layout.table[entry]] = second[layout.table[entry]] = {};
        }
    }
    for (const Buffer& buffer : schedule.buffers) {
        if (buffer.role == Role::OptimizerState) {
            first[buffer.tensor] = second[buffer.tensor] = {};
        }
    }
    for (const Checkpoint::Weights& trained : checkpoint.weights) {
        weights[trained.tensor] = std::as_bytes(std::span(trained.values));
        first[trained.tensor] = std::as_bytes(std::span(trained.firstMoment));
        second[trained.tensor] = std::as_bytes(std::span(trained.secondMoment));
    }

    const bool hasMoments = schedule.training->optimizer == Optimizer::Adam;
    std::string file(checkpointHeaderSize, '\0');
    std::array<std::size_t, 3> starts{};
    for (std::size_t section = 0; section < (hasMoments ? sections.size() : 1); ++section) {
        starts[section] = file.size();
        appendSection(file, graph, layout, entries, sections[section]);
    }
    std::string header;
    appendPacked(header, checkpointMagic);
    appendPacked(header, checkpointVersion);
    appendPacked(header, std::uint8_t{0});
    for (const std::size_t word : {hasMoments || layout.sparse ? starts[1] : file.size(), starts[2],
                                   file.size(), layout.table.size()}) {
        appendPacked(header, checkedOffset(word));
    }
    file.replace(0, header.size(), header);
    appendPacked(file, static_cast<std::uint32_t>(checkpoint.steps));
    appendPacked(file, static_cast<std::uint32_t>(layout.sparse ? checkpoint.epochs : 0));
    return file;
}

Checkpoint parseCheckpoint(const Schedule& schedule, ConstData file) {
    if (isDeviceState(file)) {
        return parseDeviceState(schedule, file);
    }
    const auto [firstStart, secondStart, footer, entries] = checkpointHeaderOf(file);
    const auto [steps, epochs] = packedNumber<std::array<std::uint32_t, 2>>(file, footer, "the footer");

    const Graph& graph = schedule.model->graphs[schedule.entry];
    const CheckpointLayout layout = layoutWith(schedule, entries);
    const bool hasMoments = holdsMoments(file);
    SectionData weights = parseSection(file, layout, checkpointHeaderSize, hasMoments ? firstStart : footer);
    const SectionData first =
        hasMoments ? parseSection(file, layout, firstStart, secondStart) : SectionData();
    const SectionData second = hasMoments ? parseSection(file, layout, secondStart, footer) : SectionData();
    requireModelSizes(graph, weights);
    requireModelSizes(graph, first);
    requireModelSizes(graph, second);

    Checkpoint checkpoint{.steps = steps, .epochs = epochs};
    for (const auto& [tensor, momentSize] : momentSizesOf(schedule)) {
        weights.try_emplace(tensor, graph.tensors[tensor].data);
        checkpoint.weights.push_back({tensor, floatsOf(weights, tensor, graph.tensors[tensor].size()),
                                      floatsOf(first, tensor, momentSize),
                                      floatsOf(second, tensor, momentSize)});
        weights.erase(tensor);
    }
    for (const auto& [tensor, bytes] : weights) {
        require(std::ranges::equal(bytes, graph.tensors[tensor].data),
                "it has other values than the model for tensor {}, which this run does not train; resume "
                "with the model and the layers that it was made with",
                tensor);
    }
    return checkpoint;
}

}  // namespace arenascope

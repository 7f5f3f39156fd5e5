#include "core/model_file/model_patch.h"

#include <algorithm>
#include <limits>

#include "core/model_file/far_data.h"
#include "core/model_file/flat_bytes.h"

namespace arenascope {
namespace {

using Position = FlatBytes::Position;

/// Field numbers in the file format.
namespace field {
constexpr int modelVersion = 0;
constexpr int modelGraphs = 2;
constexpr int modelBuffers = 4;
constexpr int modelMetadata = 6;
constexpr int graphTensors = 0;
constexpr int graphOperators = 3;
constexpr int tensorBuffer = 2;
constexpr int metadataName = 0;
constexpr int trainableOperators = 10;
}  // namespace field

constexpr std::size_t constantAlignment = 16;
constexpr std::size_t keptAlignment = 64;  ///< The original moves by a multiple of this.

/// Overwrites what it can. New buffers and metadata entries need longer lists in the root table, and since
/// offsets point only forwards, a new root and those lists go in front of the original.
class Patcher {
public:
    explicit Patcher(const Model& model)
        : model_(model),
          file_(model.file.bytes),
          graphs_(file_.tables(file_.root(), field::modelGraphs)),
          buffers_(file_.tables(file_.root(), field::modelBuffers)) {
        for (const Graph& graph : model.graphs) {
            for (const Tensor& tensor : graph.tensors) {
                ++owners_[tensor.data.data()];
            }
        }
        for (const auto& [name, data] : model.metadata) {
            ++owners_[data.data()];
        }
    }

    void setConstant(GraphIndex graph, TensorIndex index, ConstData values) {
        const ConstData old = model_.graphs[graph].tensors[index].data;
        require(old.size() == values.size(), "tensor {} has {} bytes of values, not {}", index, old.size(),
                values.size());
        if (overwrite(old, values)) {
            return;
        }
        const Position slot = file_.elements(graphs_.at(graph.value), field::graphTensors).first;
        const auto at = file_.field(file_.follow(slot + 4 * Position(index.value)), field::tensorBuffer);
        if (!at) {
            fail("tensor {} shares buffer 0 with another, and cannot be given its own", index);
        }
        file_.set(*at, addBuffer(values));
    }

    void setMetadata(const std::string& name, ConstData content) {
        const auto old = model_.metadata.find(name);
        if (old == model_.metadata.end() || !overwrite(old->second, content)) {
            newEntries_[name] = addBuffer(content);
        }
    }

    void setOrder(GraphIndex graph, const std::vector<OperatorIndex>& order) {
        const std::vector<Position> operators = file_.tables(graphs_.at(graph.value), field::graphOperators);
        const Position slots = file_.elements(graphs_.at(graph.value), field::graphOperators).first;
        std::vector<std::int32_t> newIndex(operators.size(), -1);
        for (std::size_t position = 0; position < order.size(); ++position) {
            newIndex.at(order[position].value) = static_cast<std::int32_t>(position);
        }
        require(order.size() == operators.size() && std::ranges::count(newIndex, -1) == 0,
                "an order must name each of the {} operators once", operators.size());
        for (std::size_t position = 0; position < order.size(); ++position) {
            file_.link(slots + 4 * position, operators[order[position].value]);
        }
        if (graph == mainGraph) {
            renumberTrainableOperators(newIndex);
        }
    }

    std::string finish() {
        if (newBuffers_.empty()) {
            return file_.text();
        }
        writeFront();
        const Position shift = front_.grow(0, keptAlignment);
        require(shift + file_.root() < std::numeric_limits<std::int32_t>::max(), "the file would pass 2 GiB");
        for (const auto& [at, target] : linksToOriginal_) {
            front_.link(at, shift + target);
        }
        shiftFarData(file_, shift);
        return front_.text() + file_.text();
    }

private:
    bool overwrite(ConstData old, ConstData values) {
        if (old.empty() || old.size() != values.size() || owners_[old.data()] != 1) {
            return false;
        }
        file_.write(static_cast<Position>(old.data() - model_.file.bytes.data()), values);
        return true;
    }

    std::uint32_t addBuffer(ConstData content) {
        if (buffers_.empty() && newBuffers_.empty()) {
            newBuffers_.emplace_back();  // Buffer 0 is that of every tensor without values.
        }
        newBuffers_.push_back(content);
        return static_cast<std::uint32_t>(buffers_.size() + newBuffers_.size() - 1);
    }

    void renumberTrainableOperators(const std::vector<std::int32_t>& newIndex) {
        const auto entry = model_.metadata.find("CIRCLE_TRAINING");
        if (entry == model_.metadata.end() || entry->second.empty()) {
            return;
        }
        FlatBytes training(entry->second);
        const FlatBytes::Elements list = training.elements(training.root(), field::trainableOperators);
        for (std::size_t index = 0; index < list.count; ++index) {
            const auto op = training.get<std::uint32_t>(list.first + 4 * index);
            if (op < newIndex.size()) {
                training.set(list.first + 4 * index, newIndex[op]);
            }
        }
        training_ = training.text();
        setMetadata(entry->first, asData(training_));
    }

    /// Every field of the root but the version is an offset, also in newer schemas than ours.
    void writeFront() {
        const Position oldRoot = file_.root();
        std::vector<std::uint16_t> distances(std::max(file_.fieldCount(oldRoot), field::modelMetadata + 1));
        std::uint16_t size = 4;
        for (int number = 0; number < std::ssize(distances); ++number) {
            if (number == field::modelBuffers || number == field::modelMetadata ||
                file_.field(oldRoot, number)) {
                distances[number] = std::exchange(size, size + 4);
            }
        }
        front_.write(front_.grow(8, 4), file_.read(0, 8));
        const Position root = front_.addTable(distances, size);
        front_.link(0, root);
        for (int number = 0; number < std::ssize(distances); ++number) {
            const Position at = root + distances[number];
            if (number == field::modelBuffers) {
                writeBuffers(at);
            } else if (number == field::modelMetadata) {
                writeMetadata(at);
            } else if (const auto old = file_.field(oldRoot, number)) {
                front_.set(at, file_.get<std::uint32_t>(*old));
                if (number != field::modelVersion) {
                    linksToOriginal_.emplace_back(at, file_.follow(*old));
                }
            }
        }
    }

    /// A list that starts with tables of the original. Gives the first of the added slots.
    Position writeList(Position at, const std::vector<Position>& kept, std::size_t added) {
        const Position list = front_.addVector(kept.size() + added, 4);
        front_.link(at, list);
        for (std::size_t index = 0; index < kept.size(); ++index) {
            linksToOriginal_.emplace_back(list + 4 + 4 * index, kept[index]);
        }
        return list + 4 + 4 * kept.size();
    }

    void writeBytes(Position at, ConstData content, std::size_t alignment) {
        const Position vector = front_.addVector(content.size(), 1, alignment);
        front_.write(vector + 4, content);
        front_.link(at, vector);
    }

    void writeBuffers(Position at) {
        Position slot = writeList(at, buffers_, newBuffers_.size());
        for (const ConstData content : newBuffers_) {
            const Position table = content.empty() ? front_.addTable({}, 4) : front_.addTable({4}, 8);
            front_.link(std::exchange(slot, slot + 4), table);
            if (!content.empty()) {
                writeBytes(table + 4, content, constantAlignment);
            }
        }
    }

    void writeMetadata(Position at) {
        std::vector<Position> kept = file_.tables(file_.root(), field::modelMetadata);
        std::erase_if(kept, [&](Position entry) {
            const FlatBytes::Elements name = file_.elements(entry, field::metadataName);
            return newEntries_.contains(std::string(asText(file_.read(name.first, name.count))));
        });
        Position slot = writeList(at, kept, newEntries_.size());
        for (const auto& [name, buffer] : newEntries_) {
            const Position table = front_.addTable({4, 8}, 12);
            front_.link(std::exchange(slot, slot + 4), table);
            front_.set(table + 8, buffer);
            writeBytes(table + 4, asData(name), 4);
        }
    }

    const Model& model_;
    FlatBytes file_;
    std::vector<Position> graphs_;
    std::vector<Position> buffers_;
    std::map<const std::byte*, int> owners_;
    std::string training_;  ///< The new metadata, kept until the file is written.
    std::vector<ConstData> newBuffers_;
    std::map<std::string, std::uint32_t> newEntries_;
    FlatBytes front_;
    std::vector<std::pair<Position, Position>> linksToOriginal_;
};

}  // namespace

std::string patchedFile(const Model& model, const ModelPatch& patch) {
    detachFromFile(model.file);
    return within(model.name, [&] {
        Patcher patcher(model);
        for (const auto& [place, values] : patch.constants) {
            patcher.setConstant(place.first, place.second, values);
        }
        for (const auto& [graph, order] : patch.orders) {
            patcher.setOrder(graph, order);
        }
        for (const auto& [name, content] : patch.metadata) {
            patcher.setMetadata(name, content);
        }
        return patcher.finish();
    });
}

}  // namespace arenascope

#include "core/model_file/buffer_list.h"

#include <model_generated.h>
#include <set>

namespace arenascope {

namespace {

std::set<const std::byte*> valuesIn(const Model& model) {
    std::set<const std::byte*> values;
    for (const Graph& graph : model.graphs) {
        for (const Tensor& tensor : graph.tensors) {
            values.insert({tensor.data.data(), tensor.lookupTable.value_or(LookupTable()).values.data()});
        }
    }
    for (const auto& [name, content] : model.metadata) {
        values.insert(content.data());
    }
    return values;
}

}  // namespace

BufferList::BufferList(TableWriter& file, const Model& model, const Model& original, OriginalBytes treatment)
    : file_(file), treatment_(treatment), original_(original.file.bytes) {
    const FlatView& old = file.original();
    if (!original_.empty()) {
        old_ = old.tables(old.root(), schema::Model::VT_BUFFERS);
    }
    if (old_.empty()) {
        added_.push_back(file_.table(tableLayout("Buffer"), {}, {}));  // That of every tensor without values.
    }
    const std::set<const std::byte*> needed = valuesIn(model);
    const std::set<const std::byte*> neededBefore = valuesIn(original);
    for (std::uint32_t index = 0; index < old_.size(); ++index) {
        auto [first, count] = old.elements(old_[index], schema::Buffer::VT_DATA);
        if (const auto far = old.scalar<std::uint64_t>(old_[index], schema::Buffer::VT_OFFSET);
            count == 0 && far > 1 && far <= old.end()) {
            first = far;
            count = std::min<std::size_t>(old.scalar<std::uint64_t>(old_[index], schema::Buffer::VT_SIZE),
                                          old.end() - far);
        }
        const ConstData data = old.read(first, count);
        const bool isFirst = count > 0 && indexes_.emplace(data.data(), index).second;
        // What we never saw in use may be used by a field that we do not know.
        const bool mayGo =
            treatment == OriginalBytes::Stripped ? count > 0 : isFirst && neededBefore.contains(data.data());
        if (mayGo && !needed.contains(data.data())) {
            free_[index] = data;
        }
    }
}

std::uint32_t BufferList::indexOf(ConstData data, std::uint32_t former) {
    if (data.empty()) {
        return 0;
    }
    const auto [known, isNew] = indexes_.emplace(data.data(), old_.size() + added_.size());
    if (!isNew) {
        return known->second;
    }
    auto place = free_.find(former);
    if (place == free_.end() || place->second.size() != data.size()) {
        place = std::ranges::find_if(free_, [&](const auto& free) {
            constexpr std::ptrdiff_t alignment = 16;
            return free.second.size() == data.size() &&
                   (free.second.data() - original_.data()) % alignment == 0;
        });
    }
    if (place != free_.end() && treatment_ == OriginalBytes::Kept) {
        file_.overwrite(place->second.data() - original_.data(), data);
        return known->second = free_.extract(place).key();
    }
    added_.push_back(
        file_.table(tableLayout("Buffer"), {}, {{schema::Buffer::VT_DATA, file_.vector(data, 1)}}));
    return known->second;
}

std::vector<TableWriter::Link> BufferList::tables() {
    std::vector<TableWriter::Link> tables;
    for (std::uint32_t index = 0; index < old_.size(); ++index) {
        const bool isDropped = treatment_ == OriginalBytes::Stripped && free_.contains(index);
        tables.push_back(
            file_.table(tableLayout("Buffer"), isDropped ? std::nullopt : std::optional(old_[index]), {}));
    }
    tables.insert(tables.end(), added_.begin(), added_.end());
    return tables;
}

}  // namespace arenascope

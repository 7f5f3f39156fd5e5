#include "core/model_file/file_account.h"

#include <algorithm>
#include <set>

namespace arenascope {
namespace {

/// The walk needs memory in proportion to the file, and must not slow down the planning of a desktop's
/// models.
constexpr std::size_t largestAccountedFile = std::size_t{64} << 20;

class FileAccountant {
    using Position = FlatView::Position;

    struct Claim {
        std::uint32_t begin;
        FileUse use;
        std::uint32_t end;
    };

public:
    explicit FileAccountant(const Model& model)
        : model_(model), file_(model.file.bytes), visited_(file_.end()) {}

    Position endOfModel() && {
        claimAll();
        return std::ranges::max(claims_, {}, &Claim::end).end;
    }

    FileAccount account() && {
        claimAll();
        std::ranges::sort(claims_, {}, [](const Claim& one) { return std::pair(one.begin, one.use); });
        FileAccount account{{FileUse::Padding, Bytes(file_.end())}};
        std::uint32_t counted = 0;
        for (const auto& [begin, use, end] : claims_) {
            const Bytes fresh(std::max(end, counted) - std::max(begin, counted));
            account[use] += fresh;
            account[FileUse::Padding] -= fresh;
            counted = std::max(end, counted);
        }
        std::erase_if(account, [](const auto& entry) { return entry.second == 0_B; });
        return account;
    }

private:
    void claimAll() {
        for (const Graph& graph : model_.graphs) {
            for (const Tensor& tensor : graph.tensors) {
                claimData(tensor.data, FileUse::Constants);
                claimData(tensor.lookupTable ? tensor.lookupTable->values : ConstData(), FileUse::Constants);
            }
        }
        for (const auto& [name, content] : model_.metadata) {
            claimData(content, FileUse::Metadata);
        }
        constexpr std::size_t rootAndIdentifier = 8;
        claim(0, rootAndIdentifier, FileUse::Structure);
        visitTable(file_.root(), tableLayout("Model"), FileUse::Structure);
    }

    void claim(Position at, std::size_t size, FileUse use) {
        const Position end = at + file_.read(at, size).size();
        claims_.push_back({static_cast<std::uint32_t>(at), use, static_cast<std::uint32_t>(end)});
    }

    void claimData(ConstData data, FileUse use) {
        const ConstData whole = model_.file.bytes;
        if (!data.empty() && !std::less()(data.data(), whole.data()) &&
            std::less()(data.data(), whole.data() + whole.size())) {
            claim(data.data() - whole.data(), data.size(), use);
        }
    }

    void visitTable(Position table, const TableLayout& layout, FileUse use) {
        const Position vtable = file_.vtableOf(table);
        if (visited_[table]) {
            return;
        }
        visited_[table] = true;
        if (vtables_.insert(vtable).second) {
            claim(vtable, file_.get<std::uint16_t>(vtable), FileUse::Structure);
        }
        claim(table, std::min<std::size_t>(file_.get<std::uint16_t>(vtable + 2), file_.end() - table), use);
        for (int number = 0; number < std::ssize(layout.fields); ++number) {
            try {
                visitField(table, layout, number, use);
            } catch (const InputError&) {
                // No reader checks a field that it does not use. What a damaged one leads to stays unclaimed.
                continue;
            }
        }
    }

    void visitField(Position table, const TableLayout& layout, int number, FileUse useOfTable) {
        const FieldLayout& field = layout.fields[number];
        const std::optional<Position> at = file_.field(table, number);
        if (!at || field.kind == FieldLayout::Scalar) {
            return;
        }
        const FileUse use = field.use.value_or(useOfTable);
        if (field.kind == FieldLayout::Table) {
            return visitTable(file_.follow(*at), layout.layoutBehind(file_, table, number), use);
        }
        const FlatView::Elements list = file_.elements(table, number);
        const std::size_t size = list.count * field.width + (field.kind == FieldLayout::Text ? 1 : 0);
        if (use == FileUse::Unused) {  // A buffer's length is in use even if its data is not.
            claim(list.first, size, use);
            claim(list.first - 4, 4, FileUse::Structure);
        } else {
            claim(list.first - 4, 4 + size, use);
        }
        if (field.kind == FieldLayout::Tables) {
            for (const Position element : file_.tables(table, number)) {
                visitTable(element, *field.table, use);
            }
        }
    }

    const Model& model_;
    FlatView file_;
    std::vector<Claim> claims_;
    std::vector<bool> visited_;  ///< By a table's position.
    std::set<Position> vtables_;
};

}  // namespace

FileAccount accountOf(const Model& model) {
    if (model.package) {
        FileAccount sum;
        for (const Model::Package::Member& member : model.package->members) {
            for (const auto& [use, bytes] : accountOf(*member.model)) {
                sum[use] += bytes;
            }
        }
        return sum;
    }
    const std::size_t size = model.file.bytes.size();
    return size == 0 || size > largestAccountedFile ? FileAccount() : FileAccountant(model).account();
}

ConstData appendixOf(const Model& model) {
    constexpr std::size_t mostPadding = 64;  // An edit fills the file up to its alignment.
    const ConstData rest = model.file.bytes.subspan(FileAccountant(model).endOfModel());
    const bool isPadding =
        rest.size() < mostPadding && std::ranges::count(rest, std::byte{0}) == std::ssize(rest);
    return isPadding ? ConstData() : rest;
}

}  // namespace arenascope

#include "core/model_file/file_extension.h"

#include <algorithm>
#include <set>

namespace arenascope {
namespace {

/// The original moves by a multiple of this, so that its constants stay aligned.
constexpr std::size_t extensionAlignment = 32;

/// A flatbuffer ends at 2 GiB. This leaves room for the new tables.
constexpr Bytes largestEditedFile{std::int64_t{3} << 29};

flatbuffers::voffset_t slotOfField(int number) {
    return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(number));
}

}  // namespace

FileExtension::FileExtension(ConstData original) : original_(original) {
    require(Bytes(original.size()) <= largestEditedFile, "a file of more than {} cannot be edited",
            roundedSize(largestEditedFile));
    builder_.PreAlign(original.size(), extensionAlignment);
    builder_.PushBytes(viewAs<std::uint8_t>(original).data(), original.size());
    originalFromEnd_ = builder_.GetSize();
}

FileExtension::Link FileExtension::linkTo(Position inOriginal) const {
    require(inOriginal < original_.end(), "an offset points to byte {} of {}", inOriginal, original_.end());
    return {static_cast<flatbuffers::uoffset_t>(originalFromEnd_ - inOriginal)};
}

/// A flatbuffer does not record the types of its fields. A field of a newer schema than ours is taken for an
/// offset if it points to an aligned place after its table, as every offset does and few numbers do.
bool FileExtension::isOffset(const TableKind& kind, int number, Position at, Position tableEnd) const {
    if (number < kind.knownFields) {
        return std::ranges::count(kind.offsets, number) > 0;
    }
    const Position target = original_.follow(at);
    return target % sizeof(flatbuffers::uoffset_t) == 0 && target >= tableEnd && target < original_.end();
}

void FileExtension::copyFields(const TableKind& kind, Position old, const std::vector<int>& skipped) {
    const Position tableEnd = old + original_.get<std::uint16_t>(original_.vtableOf(old) + 2);
    std::set<Position> starts{tableEnd};
    for (int number = 0; number < original_.fieldCount(old); ++number) {
        starts.insert(original_.field(old, number).value_or(old));
    }
    for (int number = 0; number < original_.fieldCount(old); ++number) {
        const std::optional<Position> at = original_.field(old, number);
        if (!at || std::ranges::count(skipped, number) > 0) {
            continue;
        }
        require(*at < tableEnd, "a field lies outside its table");
        // Copying the widest number that fits before the next field takes some padding along, which is
        // harmless.
        const auto holds = [&](std::size_t size) {
            return *at % size == 0 && *at + size <= *starts.upper_bound(*at);
        };
        const flatbuffers::voffset_t slot = slotOfField(number);
        if (holds(4) && isOffset(kind, number, *at, tableEnd)) {
            builder_.AddOffset(slot, linkTo(original_.follow(*at)));
        } else if (holds(8)) {
            builder_.AddElement(slot, original_.get<std::uint64_t>(*at));
        } else if (holds(4)) {
            builder_.AddElement(slot, original_.get<std::uint32_t>(*at));
        } else if (holds(2)) {
            builder_.AddElement(slot, original_.get<std::uint16_t>(*at));
        } else {
            builder_.AddElement(slot, original_.get<std::uint8_t>(*at));
        }
    }
}

FileExtension::Link FileExtension::table(const TableKind& kind, std::optional<Position> old,
                                         const Fields& changes) {
    if (old && changes.empty()) {
        return linkTo(*old);
    }
    const flatbuffers::uoffset_t start = builder_.StartTable();
    std::vector<int> changed;
    for (const auto& [number, value] : changes) {
        changed.push_back(number);
        if (const Link* link = std::get_if<Link>(&value)) {
            builder_.AddOffset(slotOfField(number), *link);
        } else if (const auto* word = std::get_if<std::int32_t>(&value)) {
            builder_.AddElement(slotOfField(number), *word);
        } else {
            builder_.AddElement(slotOfField(number), std::get<std::int8_t>(value));
        }
    }
    if (old) {
        copyFields(kind, *old, changed);
    }
    return {builder_.EndTable(start)};
}

FileExtension::Link FileExtension::integers(const std::vector<std::int32_t>& values) {
    Link& known = integers_[values];
    if (known.IsNull()) {
        known = builder_.CreateVector(values).Union();
    }
    return known;
}

FileExtension::Finished FileExtension::finish(Link root) {
    const std::string identifier(asText(original_.read(4, flatbuffers::kFileIdentifierLength)));
    builder_.TrackMinAlign(extensionAlignment);
    builder_.Finish(root, identifier.c_str());
    return {FlatBytes(std::as_bytes(std::span(builder_.GetBufferPointer(), builder_.GetSize()))),
            builder_.GetSize() - originalFromEnd_};
}

}  // namespace arenascope

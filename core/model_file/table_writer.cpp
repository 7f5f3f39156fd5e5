#include "core/model_file/table_writer.h"

#include <model_generated.h>

#include "core/base/error.h"

namespace arenascope {

namespace {

constexpr std::size_t alignmentOfConstants = 16;
/// The original moves by a multiple of this, so that its constants stay as aligned as they were.
constexpr Bytes alignmentOfOriginal{32};
/// A flatbuffer ends at 2 GiB. This leaves room for the new tables.
constexpr Bytes largestExtendedFile{std::int64_t{3} << 29};

/// The widest number that fits before the next field. Any padding that it takes along is harmless.
std::size_t roomOfField(const FlatView& file, FlatView::Position table, FlatView::Position at) {
    FlatView::Position next = table + file.get<std::uint16_t>(file.vtableOf(table) + 2);
    require(at < next, "a field lies outside its table");
    for (int number = 0; number < file.fieldCount(table); ++number) {
        const FlatView::Position other = file.field(table, number).value_or(0);
        next = other > at ? std::min(next, other) : next;
    }
    std::size_t width = sizeof(std::uint64_t);
    while (width > 1 && (at % width != 0 || at + width > next)) {
        width /= 2;
    }
    return width;
}

/// A flatbuffer does not record the types of its fields. One of a newer schema than ours is taken for an
/// offset if it points to an aligned place after its table, as every offset does and few numbers do.
bool looksLikeOffset(const FlatView& file, FlatView::Position table, FlatView::Position at) {
    constexpr std::size_t width = sizeof(flatbuffers::uoffset_t);
    return roomOfField(file, table, at) >= width && file.follow(at) % width == 0 &&
           file.follow(at) < file.end() &&
           file.follow(at) >= table + file.get<std::uint16_t>(file.vtableOf(table) + 2);
}

}  // namespace

TableWriter::TableWriter(ConstData original, OriginalBytes treatment)
    : original_(original), treatment_(treatment) {
    if (treatment == OriginalBytes::Kept) {
        originalFromEnd_ = alignUp(Bytes(original.size()), alignmentOfOriginal).count();
    }
}

// A builder works from the end of the file to its start, so the original goes in first. It is put off, since
// an edit that only overwrites bytes works on a file of any size.
flatbuffers::FlatBufferBuilder& TableWriter::builder() {
    if (builder_.GetSize() == 0) {
        require(Bytes(original_.end()) <= largestExtendedFile, "a file of more than {} cannot be edited",
                roundedSize(largestExtendedFile));
        if (originalFromEnd_ > 0) {
            builder_.PreAlign(original_.end(), alignmentOfOriginal.count());
            builder_.PushBytes(viewAs<std::uint8_t>(original_.read(0, original_.end())).data(),
                               original_.end());
        }
    }
    return builder_;
}

TableWriter::Link TableWriter::linkTo(Position inOriginal) const {
    require(inOriginal < original_.end(), "an offset points to byte {} of {}", inOriginal, original_.end());
    return {static_cast<flatbuffers::uoffset_t>(originalFromEnd_ - inOriginal)};
}

TableWriter::Value TableWriter::oldValue(const TableLayout& layout, Position table, int number) {
    const FieldLayout field = layout.field(number);
    const Position at = original_.field(table, number).value_or(0);
    if (treatment_ == OriginalBytes::Stripped) {
        require(field.kind != FieldLayout::Unknown &&
                    (field.table == nullptr || field.table->name != "Opaque") &&
                    (!field.isFar || original_.get<std::uint64_t>(at) <= 1),
                "a part that cannot be copied is in field {} of its {}", number, layout.name);
    }
    if (field.kind == FieldLayout::Unknown ? looksLikeOffset(original_, table, at)
                                           : field.kind != FieldLayout::Scalar) {
        return treatment_ == OriginalBytes::Kept ? linkTo(original_.follow(at))
                                                 : copyTarget(layout, table, number);
    }
    Value value;
    value.width = field.width > 0 ? field.width : roomOfField(original_, table, at);
    std::memcpy(&value.bits, original_.read(at, value.width).data(), value.width);
    return value;
}

TableWriter::Link TableWriter::copyTarget(const TableLayout& layout, Position table, int number) {
    const FieldLayout field = layout.field(number);
    if (field.kind == FieldLayout::Table) {
        return this->table(layout.layoutBehind(original_, table, number), original_.target(table, number),
                           {});
    }
    if (field.kind == FieldLayout::Tables) {
        std::vector<Link> elements;
        for (const Position element : original_.tables(table, number)) {
            elements.push_back(this->table(*field.table, element, {}));
        }
        return builder().CreateVector(elements).Union();
    }
    if (field.kind == FieldLayout::Text) {
        return text(original_.textAt(table, number));
    }
    // Shapes are not joined, since a kernel may write its output's shape where it finds it.
    const bool isJoined = layout.name == "Buffer" || layout.name == "Quantization";
    const FlatView::Elements list = original_.elements(table, number);
    const ConstData bytes = original_.read(list.first, list.count * field.width);
    Link& known = copiedVectors_[{isJoined ? 0 : list.first, field.width, asText(bytes)}];
    return known = known.IsNull() ? vector(bytes, field.width) : known;
}

TableWriter::Link TableWriter::table(const TableLayout& layout, std::optional<Position> old, Fields fields) {
    if (old && fields.empty() && treatment_ == OriginalBytes::Kept) {
        return linkTo(*old);
    }
    const auto isDropped = [&](FieldNumber number) {
        return treatment_ == OriginalBytes::Stripped && layout.field(number).isUnread;
    };
    for (int number = 0; old && number < original_.fieldCount(*old); ++number) {
        if (original_.field(*old, number) && !fields.contains(number) && !isDropped(number)) {
            fields[number] = oldValue(layout, *old, number);
        }
    }
    std::erase_if(fields,
                  [&](const auto& field) { return field.second == Link() || isDropped(field.first); });
    Link& known = tables_[fields];
    if (!known.IsNull()) {
        return known;
    }
    // With the widest first, the least padding is needed.
    std::vector<std::pair<FieldNumber, Value>> sorted(fields.begin(), fields.end());
    std::ranges::stable_sort(sorted, std::greater{}, [](const auto& field) { return field.second.width; });
    const flatbuffers::uoffset_t start = builder().StartTable();
    for (const auto& [number, value] : sorted) {
        const auto slot = flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(number.value));
        if (value.isLink) {
            builder_.AddOffset(slot, Link(static_cast<flatbuffers::uoffset_t>(value.bits)));
        } else if (value.width == 1) {
            builder_.AddElement(slot, static_cast<std::uint8_t>(value.bits));
        } else if (value.width == 2) {
            builder_.AddElement(slot, static_cast<std::uint16_t>(value.bits));
        } else if (value.width == 4) {
            builder_.AddElement(slot, static_cast<std::uint32_t>(value.bits));
        } else {
            builder_.AddElement(slot, value.bits);
        }
    }
    return known = builder_.EndTable(start);
}

void TableWriter::setList(Fields& fields, std::optional<Position> old, FieldNumber field,
                          const std::vector<Link>& tables) {
    const FlatView::Elements list = old ? original_.elements(*old, field) : FlatView::Elements();
    const auto followsList = [&](Link link) {
        return link.o + list.first + 4 * list.count <= originalFromEnd_;
    };
    if (tables.size() != list.count || !std::ranges::all_of(tables, followsList) || !old ||
        treatment_ != OriginalBytes::Kept) {
        fields[field] = builder().CreateVector(tables).Union();
        return;
    }
    std::vector<flatbuffers::uoffset_t> offsets;
    offsets.reserve(tables.size());
    for (const Link link : tables) {
        offsets.push_back(
            static_cast<flatbuffers::uoffset_t>(originalFromEnd_ - link.o - list.first - 4 * offsets.size()));
    }
    overwrite(list.first, std::as_bytes(std::span(offsets)));
}

TableWriter::Link TableWriter::text(std::string_view content) {
    return builder().CreateSharedString(content.data(), content.size()).Union();
}

TableWriter::Link TableWriter::integers(const std::vector<std::int32_t>& values) {
    Link& known = integers_[values];
    return known = known.IsNull() ? builder().CreateVector(values).Union() : known;
}

TableWriter::Link TableWriter::vector(ConstData elements, std::size_t width) {
    const std::size_t count = elements.size() / width;
    builder().ForceVectorAlignment(count, width, width == 1 && count > 0 ? alignmentOfConstants : width);
    builder_.StartVector(count, width);
    builder_.PushBytes(viewAs<std::uint8_t>(elements).data(), elements.size());
    return builder_.EndVector(count);
}

/// Tables may be shared, so each distance is collected before any is changed.
void TableWriter::shiftFarData(std::string& file, std::size_t shift) {
    const FlatView written(asData(file));
    std::map<Position, std::uint64_t> distances;
    const auto collect = [&](const TableLayout& layout, const std::vector<Position>& tables) {
        const auto far = static_cast<int>(std::ranges::find(layout.fields, true, &FieldLayout::isFar) -
                                          layout.fields.begin());
        for (const Position table : tables) {
            if (const auto at = written.field(table, far); at && written.get<std::uint64_t>(*at) > 1) {
                distances[*at] = written.get<std::uint64_t>(*at);
            }
        }
    };
    collect(tableLayout("Buffer"), written.tables(written.root(), schema::Model::VT_BUFFERS));
    for (const Position graph : written.tables(written.root(), schema::Model::VT_GRAPHS)) {
        collect(tableLayout("Operator"), written.tables(graph, schema::Graph::VT_OPERATORS));
    }
    for (const auto& [at, distance] : distances) {
        storeAt<std::uint64_t>(file, at, distance + shift);
    }
}

std::string TableWriter::finish(Link root, std::string_view identifier) && {
    std::string file;
    std::size_t shift = 0;
    if (builder_.GetSize() == 0) {
        file = asText(original_.read(0, original_.end()));
    } else {
        builder_.TrackMinAlign(originalFromEnd_ > 0 ? alignmentOfOriginal.count() : 1);
        builder_.Finish(root, std::string(identifier).c_str());
        shift = builder_.GetSize() - originalFromEnd_;
        const std::size_t size = originalFromEnd_ > 0 ? shift + original_.end() : shift;
        file = asText(std::as_bytes(std::span(builder_.GetBufferPointer(), size)));
    }
    for (const auto& [at, bytes] : overwrites_) {
        file.replace(shift + at, bytes.size(), bytes);
    }
    if (shift > 0 && originalFromEnd_ > 0) {
        shiftFarData(file, shift);
    }
    return file;
}

}  // namespace arenascope

#include "core/model_file/file_stripper.h"

#include <algorithm>
#include <flatbuffers/flatbuffers.h>

#include "core/model_file/file_layout.h"

namespace arenascope {
namespace {

class FileStripper {
    using Position = FlatBytes::Position;
    using Link = flatbuffers::Offset<void>;

    /// A field of a new table. The widest sort first, which needs the least padding.
    struct NewField {
        std::size_t width = 0;
        int number = 0;
        bool isLink = false;
        std::uint64_t value = 0;
        auto operator<=>(const NewField&) const = default;
    };

public:
    FileStripper(const Model& model, const std::set<std::string, std::less<>>& keptMetadata)
        : file_(model.file.bytes), keptMetadata_(keptMetadata) {
        const auto keep = [&](ConstData data) {
            if (!data.empty()) {
                usedData_.insert(data.data() - model.file.bytes.data());
            }
        };
        for (const Graph& graph : model.graphs) {
            for (const Tensor& tensor : graph.tensors) {
                require(!tensor.storedAfterFlatbuffer, "its constants lie outside the flatbuffer");
                keep(tensor.data);
                keep(tensor.lookupTable ? tensor.lookupTable->values : ConstData());
            }
        }
        // The file's own list, since a name may come twice in it.
        constexpr int buffersField = 4;
        constexpr int metadataField = 6;
        const std::vector<Position> buffers = file_.tables(file_.root(), buffersField);
        for (const Position entry : file_.tables(file_.root(), metadataField)) {
            const auto buffer = file_.scalar<std::uint32_t>(entry, 1);
            if (keptMetadata.contains(textAt(entry, 0)) && buffer < buffers.size()) {
                require(file_.scalar<std::uint64_t>(buffers[buffer], 1) <= 1,
                        "its metadata '{}' lies outside the flatbuffer", textAt(entry, 0));
                usedData_.insert(file_.elements(buffers[buffer], 0).first);
            }
        }
    }

    std::string write() && {
        const std::string identifier(
            asText(file_.read(4, flatbuffers::FlatBufferBuilder::kFileIdentifierLength)));
        builder_.Finish(copyTable(file_.root(), file_layout::model()), identifier.c_str());
        return {builder_.GetBufferPointer(), builder_.GetBufferPointer() + builder_.GetSize()};
    }

private:
    Link copyTable(Position table, const TableLayout& layout) {
        std::vector<NewField> fields;
        for (int number = 0; number < file_.fieldCount(table); ++number) {
            const FieldLayout field = layout.field(number);
            const std::optional<Position> at = file_.field(table, number);
            if (!at || field.isUnread || (&layout == &file_layout::buffer() && isDropped(table, number))) {
                continue;
            }
            require(field.kind != FieldLayout::Unknown, "a part that cannot be copied is in field {} of a {}",
                    number, layout.name);
            if (field.kind == FieldLayout::Scalar) {
                NewField& scalar = fields.emplace_back(NewField{widthOf(field, table, *at), number});
                std::memcpy(&scalar.value, file_.read(*at, scalar.width).data(), scalar.width);
            } else {
                fields.push_back({4, number, true, copyTarget(table, layout, number).o});
            }
        }
        std::ranges::sort(fields, std::greater{});
        const auto [known, isNew] = tables_.try_emplace(fields);
        if (isNew) {
            known->second = newTable(fields);
        }
        return known->second;
    }

    /// For a field of a buffer. Data that nothing kept refers to is dropped; an empty list stays one.
    [[nodiscard]] bool isDropped(Position buffer, int number) const {
        const FlatBytes::Elements data = file_.elements(buffer, 0);
        return number > 0 || (data.count > 0 && !usedData_.contains(data.first));
    }

    /// Where the width is not known, it is the most that the field's place allows. A reader looks only at the
    /// low bytes of a scalar that was copied too wide.
    [[nodiscard]] std::size_t widthOf(const FieldLayout& field, Position table, Position at) const {
        if (field.width > 0) {
            return field.width;
        }
        Position next = file_.end();
        for (int number = 0; number < file_.fieldCount(table); ++number) {
            if (const Position other = file_.field(table, number).value_or(0); other > at) {
                next = std::min(next, other);
            }
        }
        std::size_t width = sizeof(std::uint64_t);
        while (width > 1 && (at % width != 0 || at + width > next)) {
            width /= 2;
        }
        return width;
    }

    Link copyTarget(Position table, const TableLayout& layout, int number) {
        const FieldLayout field = layout.field(number);
        const Position target = file_.follow(*file_.field(table, number));
        if (field.kind == FieldLayout::Table || field.kind == FieldLayout::Options) {
            return copyTable(target, field.table != nullptr
                                         ? *field.table
                                         : file_layout::optionsLayout(file_, table, number));
        }
        if (field.kind == FieldLayout::Tables) {
            std::vector<Link> elements;
            for (const Position element : file_.tables(table, number)) {
                if (field.table != &file_layout::metadata() || keptMetadata_.contains(textAt(element, 0))) {
                    elements.push_back(copyTable(element, *field.table));
                }
            }
            return builder_.CreateVector(elements).Union();
        }
        if (field.kind == FieldLayout::Text) {
            return builder_.CreateSharedString(std::string(textAt(table, number))).Union();
        }
        // Shapes are not joined, since a kernel may write its output's shape where it finds it.
        const bool isJoined = &layout == &file_layout::buffer() || &layout == &file_layout::quantization();
        const FlatBytes::Elements list = file_.elements(table, number);
        const ConstData bytes = file_.read(list.first, list.count * field.width);
        const auto [known, isNew] = vectors_.try_emplace({isJoined ? 0 : target, field.width, asText(bytes)});
        if (isNew) {
            known->second = field.width == 1   ? newVector<std::uint8_t>(bytes)
                            : field.width == 4 ? newVector<std::uint32_t>(bytes)
                                               : newVector<std::uint64_t>(bytes);
        }
        return known->second;
    }

    [[nodiscard]] std::string_view textAt(Position table, int number) const {
        const FlatBytes::Elements text = file_.elements(table, number);
        return asText(file_.read(text.first, text.count));
    }

    template <typename Element>
    Link newVector(ConstData bytes) {
        std::vector<Element> elements(bytes.size() / sizeof(Element));
        std::ranges::copy(bytes, std::as_writable_bytes(std::span(elements)).begin());
        if (sizeof(Element) == 1 && !elements.empty()) {
            constexpr std::size_t alignmentOfData = 16;
            builder_.ForceVectorAlignment(elements.size(), 1, alignmentOfData);
        }
        return builder_.CreateVector(elements).Union();
    }

    Link newTable(const std::vector<NewField>& fields) {
        const flatbuffers::uoffset_t start = builder_.StartTable();
        for (const auto& [width, number, isLink, value] : fields) {
            const auto slot = flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(number));
            if (isLink) {
                builder_.AddOffset(slot, Link(static_cast<flatbuffers::uoffset_t>(value)));
            } else if (width == 1) {
                builder_.AddElement(slot, static_cast<std::uint8_t>(value));
            } else if (width == 2) {
                builder_.AddElement(slot, static_cast<std::uint16_t>(value));
            } else if (width == 4) {
                builder_.AddElement(slot, static_cast<std::uint32_t>(value));
            } else {
                builder_.AddElement(slot, value);
            }
        }
        return {builder_.EndTable(start)};
    }

    FlatBytes file_;
    const std::set<std::string, std::less<>>& keptMetadata_;
    std::set<Position> usedData_;
    flatbuffers::FlatBufferBuilder builder_;
    std::map<std::vector<NewField>, Link> tables_;
    std::map<std::tuple<Position, std::size_t, std::string_view>, Link> vectors_;
};

}  // namespace

std::string strippedFile(const Model& model, const std::set<std::string, std::less<>>& keptMetadata) {
    require(model.format == ModelFormat::Tflite, "it is no tflite file");
    require(model.file.bytes.size() < FLATBUFFERS_MAX_BUFFER_SIZE / 2, "it is too large");
    return FileStripper(model, keptMetadata).write();
}

}  // namespace arenascope

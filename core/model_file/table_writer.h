#pragma once

#include <flatbuffers/flatbuffers.h>
#include <map>

#include "core/model_file/file_layout.h"

namespace arenascope {

/// Writes the tables of a flatbuffer, each from new fields and from those of a table of an original.
class TableWriter {
public:
    using Position = FlatView::Position;
    using Link = flatbuffers::Offset<void>;

    /// A number, or a link. A null link leaves the field out.
    struct Value {
        Value() = default;
        Value(Link link) : isLink(true), bits(link.o) {}
        template <typename Number>
            requires std::is_arithmetic_v<Number>
        Value(Number number) : width(sizeof(Number)) {
            std::memcpy(&bits, &number, sizeof(Number));
        }
        auto operator<=>(const Value&) const = default;

        std::size_t width = sizeof(flatbuffers::uoffset_t);
        bool isLink = false;
        std::uint64_t bits = 0;
    };
    using Fields = std::map<FieldNumber, Value>;

    /// `original` is empty for a file that is made from nothing.
    TableWriter(ConstData original, OriginalBytes treatment);

    [[nodiscard]] const FlatView& original() const { return original_; }

    /// A table with these fields and, if there is an `old` one, all its other fields.
    Link table(const TableLayout& layout, std::optional<Position> old, Fields fields);

    /// Makes these tables the list in a field. Where the old list can hold them, `fields` needs no entry.
    void setList(Fields& fields, std::optional<Position> old, FieldNumber field,
                 const std::vector<Link>& tables);

    Link text(std::string_view content);
    /// Equal lists of integers are written once.
    Link integers(const std::vector<std::int32_t>& values);
    /// Elements of `width` bytes. Single bytes are aligned as constants must be.
    Link vector(ConstData elements, std::size_t width);

    /// Changes bytes of a kept original where they lie.
    void overwrite(Position at, ConstData bytes) { overwrites_[at] = asText(bytes); }

    std::string finish(Link root, std::string_view identifier) &&;

private:
    flatbuffers::FlatBufferBuilder& builder();
    [[nodiscard]] Link linkTo(Position inOriginal) const;
    [[nodiscard]] Value oldValue(const TableLayout& layout, Position table, int number);
    Link copyTarget(const TableLayout& layout, Position table, int number);
    static void shiftFarData(std::string& file, std::size_t shift);

    FlatView original_;
    OriginalBytes treatment_;
    std::size_t originalFromEnd_ = 0;  ///< With the padding after it.
    flatbuffers::FlatBufferBuilder builder_;
    std::map<Position, std::string> overwrites_;
    std::map<Fields, Link> tables_;
    std::map<std::vector<std::int32_t>, Link> integers_;
    std::map<std::tuple<Position, std::size_t, std::string_view>, Link> copiedVectors_;
};

}  // namespace arenascope

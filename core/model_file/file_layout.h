#pragma once

#include "core/base/names.h"
#include "core/model_file/flat_view.h"

// Every field of the tflite format, for work that must visit all of a file. circle agrees on those it has.

namespace arenascope {

/// What bytes of a model's file are for. Where two claim the same bytes, the earlier one gets them.
enum class FileUse : std::int8_t { Constants, Metadata, Quantization, Names, Structure, Unused, Padding };
constexpr auto namesOf(FileUse /*tag*/) {
    return Names{"constants", "metadata", "quantization", "names", "structure", "unused", "padding"};
}

struct TableLayout;

struct FieldLayout {
    enum Kind : std::int8_t {
        Scalar,
        Vector,
        Text,
        Table,
        Tables,
        Options,  ///< A table whose kind the field before it tells; see `optionsLayout`.
        Unknown,  ///< It points to something that we cannot follow.
    };
    Kind kind = Scalar;
    std::size_t width = 4;  ///< Of a scalar, or of a vector's elements. 0 for a scalar of unknown width.
    const TableLayout* table = nullptr;
    std::optional<FileUse> use;  ///< Of what it points to. If absent, that of its own table.
    bool isUnread = false;       ///< TFLite Micro never looks at it.
};

struct TableLayout {
    std::string_view name;
    std::vector<FieldLayout> fields;  ///< By their numbers.
    bool mayHaveMore = false;         ///< Further fields are scalars. Otherwise nothing is known of them.

    [[nodiscard]] FieldLayout field(int number) const;
};

namespace file_layout {
const TableLayout& model();
const TableLayout& buffer();
const TableLayout& metadata();
const TableLayout& quantization();

/// Of the table that the `Options` field with this number points to.
const TableLayout& optionsLayout(const FlatView& file, FlatView::Position table, int number);
}  // namespace file_layout

}  // namespace arenascope

#pragma once

#include <optional>
#include <vector>

#include "core/base/names.h"
#include "core/model_file/flat_view.h"

namespace arenascope {

// What resources/schema/model.fbs says of each field, for work that must visit or copy all of a file.

/// What bytes of a model's file are for. Where two claim the same bytes, the earlier one gets them.
enum class FileUse : std::int8_t { Constants, Metadata, Quantization, Names, Structure, Unused, Padding };
constexpr auto namesOf(FileUse /*tag*/) {
    return Names{"constants", "metadata", "quantization", "names", "structure", "unused", "padding"};
}

/// What becomes of the file that a new one is made from.
enum class OriginalBytes : std::int8_t {
    /// They follow the new tables, which may point into them. So parts that we know nothing of survive.
    Kept,
    /// Only what TFLite Micro reads is copied, and equal lists once. A part that we do not know is refused.
    Stripped,
};

struct TableLayout;

struct FieldLayout {
    /// `Unknown` is a field of a newer schema than ours.
    enum Kind : std::int8_t { Scalar, Vector, Text, Table, Tables, Unknown };

    Kind kind = Scalar;
    std::size_t width = 0;  ///< Of a scalar, or of a vector's elements. 0 for a scalar of unknown width.
    const TableLayout* table = nullptr;
    std::optional<FileUse> use;  ///< Of what it points to. If absent, that of its own table.
    bool isUnread = false;
    bool isFar = false;
};

struct TableLayout {
    std::string_view name;
    std::vector<FieldLayout> fields;  ///< By their numbers.

    [[nodiscard]] FieldLayout field(FieldNumber number) const;
    /// Of the tables that a field of this one leads to. For options, that depends on the field before.
    [[nodiscard]] const TableLayout& layoutBehind(const FlatView& file, FlatView::Position table,
                                                  FieldNumber number) const;
};

/// By its name in the schema.
const TableLayout& tableLayout(std::string_view name);

const TableLayout& optionsLayout(std::uint8_t kind);

}  // namespace arenascope

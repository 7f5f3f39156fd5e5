#pragma once

#include <flatbuffers/flatbuffers.h>
#include <map>
#include <variant>

#include "core/model_file/flat_bytes.h"

namespace arenascope {

/// Writes new tables in front of an existing flatbuffer. Offsets point only forwards, so the new tables can
/// refer to every part of the original, which stays as it is.
class FileExtension {
public:
    using Position = FlatBytes::Position;
    using Link = flatbuffers::Offset<void>;

    /// Which fields of one kind of table are offsets.
    struct TableKind {
        int knownFields = 0;
        std::vector<int> offsets;
    };

    /// New values by field number. A null link leaves the field out.
    using Fields = std::map<int, std::variant<Link, std::int8_t, std::int32_t>>;

    explicit FileExtension(ConstData original);

    [[nodiscard]] const FlatBytes& original() const { return original_; }
    flatbuffers::FlatBufferBuilder& builder() { return builder_; }

    [[nodiscard]] Link linkTo(Position inOriginal) const;

    /// A table with the given fields and, if there is an `old` table, all its other fields. Without changes
    /// that is the old table itself.
    Link table(const TableKind& kind, std::optional<Position> old, const Fields& changes);

    /// Adds the fields of `old` that are not `skipped` to the table that the builder has started.
    void copyFields(const TableKind& kind, Position old, const std::vector<int>& skipped);

    Link list(const std::vector<Link>& tables) { return builder_.CreateVector(tables).Union(); }

    /// Equal lists of integers are written once.
    Link integers(const std::vector<std::int32_t>& values);

    struct Finished {
        FlatBytes file;
        Position shift = 0;  ///< Where the original starts in it.
    };
    Finished finish(Link root);

private:
    [[nodiscard]] bool isOffset(const TableKind& kind, int number, Position at, Position tableEnd) const;

    FlatBytes original_;
    flatbuffers::FlatBufferBuilder builder_;
    flatbuffers::uoffset_t originalFromEnd_ = 0;
    std::map<std::vector<std::int32_t>, Link> integers_;
};

}  // namespace arenascope

#pragma once

#include "core/planning/problem.h"
#include "core/planning/schedule.h"
#include "core/tables/csv_table.h"

namespace arenascope {

/// MiniMalloc's list of buffers: the columns `id`, `lower`, `upper` and `size`, and perhaps `alignment`,
/// `gaps` and `offset`. A buffer is alive from `lower` up to, but without, `upper`. An offset that is given
/// pins it. Older lists say `buffer` or `buffer_id`, `start` or `begin`, and `end`, which is the last time
/// alive.
class BufferCsv {
public:
    BufferCsv(std::string_view text, const std::string& fileName);

    /// An item for each row. One that is never alive takes no bytes. Pins that collide are an error.
    [[nodiscard]] Problem problem() const;

    [[nodiscard]] const std::string& fileName() const { return fileName_; }

    /// Whether the list gives each buffer's last time alive, and not the first time after that.
    [[nodiscard]] bool endsIncluded() const { return !table_.findColumn("upper"); }

    /// A step for each stretch of time in which no buffer starts or ends, however long it is. The first
    /// `singleSteps` times from 0 have a step each in any case.
    [[nodiscard]] Schedule schedule(std::int32_t singleSteps = 0) const;

    /// The rows and columns as they were given, with the column `offset` filled in.
    [[nodiscard]] std::string withOffsets(const IndexedVector<ItemIndex, Bytes>& offsets) const;

    /// Tells of two buffers of `problem()` that share bytes, among those that have an offset.
    using OffsetOf = std::function<std::optional<Bytes>(ItemIndex)>;
    [[nodiscard]] std::optional<std::string> findCollision(const Problem& problem,
                                                           const OffsetOf& offsetOf) const;

private:
    struct Entry {
        std::int64_t lower = 0;
        std::int64_t upper = 0;
        Item item;
    };

    void readEntries();
    void readGaps();
    [[nodiscard]] std::optional<std::string> findCollisionOfStays(const OffsetOf& offsetOf) const;
    [[nodiscard]] std::string collisionText(ItemIndex one, ItemIndex other, std::int64_t time) const;
    void requireDistinctIds() const;
    void requireNoTotalRow() const;

    std::string fileName_;
    CsvTable table_;
    IndexedVector<ItemIndex, Entry> entries_;
    IndexedVector<ItemIndex, std::vector<Stay>> stays_;  ///< Empty if no buffer has gaps.
};

/// For the window and the reports. It has no model and one arena, and its planner is `optimal`.
Schedule loadBufferSchedule(const Path& path);

}  // namespace arenascope

#include "core/formats/arena_csv.h"

#include <algorithm>
#include <set>

#include "core/base/limits.h"
#include "core/base/sentence.h"
#include "core/planning/checking/lifetimes.h"
#include "core/planning/placement.h"
#include "core/tables/csv_table.h"

namespace arenascope {

std::vector<ArenaIndex> plannedArenas(const Schedule& schedule) {
    std::vector<ArenaIndex> arenas;
    for (const ArenaIndex arena : schedule.arenas.indexes()) {
        if (!schedule.arenas[arena].events.empty()) {
            arenas.push_back(arena);
        }
    }
    return arenas;
}

ArenaIndex plannedArenaNamed(const Schedule& schedule, std::string_view name) {
    const std::vector<ArenaIndex> arenas = plannedArenas(schedule);
    require(!arenas.empty(), "the plan has no buffer to place");
    std::vector<std::string> names;
    for (const ArenaIndex arena : arenas) {
        if (names.emplace_back(schedule.arenas[arena].name) == name || (name.empty() && arenas.size() == 1)) {
            return arena;
        }
    }
    fail("{}; name one of these with {}: {}",
         name.empty() ? "the plan has several arenas"
                      : fmt::format("the plan has no arena '{}' to fill", name),
         mention("arena"), fmt::join(names, ", "));
}

std::string arenaCsv(const Schedule& schedule, ArenaIndex arena) {
    const auto [problem, buffers] = problemOf(schedule, arena);
    const IndexedVector<BufferId, Lifetime> lifetimes = lifetimesOfRoots(schedule, rootsOf(schedule));
    const bool hasPins =
        std::ranges::any_of(problem.items, [](const Item& item) { return item.pinned.has_value(); });
    std::string csv = fmt::format("id,lower,upper,size,alignment{}\n", hasPins ? ",offset" : "");
    for (const BufferId id : buffers) {
        const Buffer& buffer = schedule.buffers[id];
        csv += fmt::format("{},{},{},{},{}{}{}\n", id, lifetimes[id].first + 1, lifetimes[id].last + 2,
                           buffer.size, buffer.alignment, hasPins ? "," : "",
                           buffer.pinned ? std::to_string(buffer.pinned->value) : "");
    }
    return csv;
}

void readArenaOffsets(std::string_view text, const std::string& fileName, const Schedule& schedule,
                      ArenaIndex arena, IndexedVector<BufferId, Bytes>& offsets) {
    constexpr std::string_view idColumnNames = "id|buffer_id|buffer";
    const CsvTable table = CsvTable::withColumns(text, fileName, {idColumnNames, "offset"});
    const std::size_t idColumn = table.column(idColumnNames);
    const std::size_t offsetColumn = table.column("offset");
    const std::optional<std::size_t> sizeColumn = table.findColumn("size");
    const IndexedVector<ItemIndex, BufferId> buffers = problemOf(schedule, arena).buffers;
    std::set<std::int64_t> waiting;
    for (const BufferId id : buffers) {
        waiting.insert(id.value);
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::int64_t number = table.wholeNumber(row, idColumn);
        if (waiting.erase(number) == 0) {
            fail("{}: buffer {} is listed twice, or is not in the arena '{}'", table.placeOf(row, idColumn),
                 number, schedule.arenas[arena].name);
        }
        const BufferId id(number);
        if (sizeColumn && table.size(row, *sizeColumn) != schedule.buffers[id].size) {
            fail(
                "{}: buffer {} has {} bytes in this plan, so the list was made for another model or with "
                "other options",
                table.placeOf(row, *sizeColumn), id, schedule.buffers[id].size);
        }
        offsets[id] = table.size(row, offsetColumn);
        if (offsets[id] < 0_B || offsets[id] > limits::bufferSize) {
            fail("{}: {} is not from 0 to {}", table.placeOf(row, offsetColumn), offsets[id],
                 limits::bufferSize);
        }
    }
    if (!waiting.empty()) {
        fail("{}: it has no offset for {}, of which the first has the id {}", fileName,
             counted(std::ssize(waiting), "buffer"), *waiting.begin());
    }
}

}  // namespace arenascope

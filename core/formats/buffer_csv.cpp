#include "core/formats/buffer_csv.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <numeric>
#include <unordered_map>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/buffer_gaps.h"

namespace arenascope {
namespace {

constexpr std::string_view idNames = "id|buffer_id|buffer";
constexpr std::string_view lowerNames = "lower|start|begin";
constexpr std::string_view upperNames = "upper|end";

/// Keeps every sum of sizes, paddings and offsets far from overflow.
constexpr Bytes largestListedTotal{std::int64_t{1} << 56};

Bytes listedBytes(const CsvTable& table, std::size_t row, std::size_t column, Bytes least, Bytes most) {
    const Bytes value = table.size(row, column);
    if (value < least || value > most) {
        fail("{}: {} is out of range; it must be from {} to {}", table.placeOf(row, column), value, least,
             most);
    }
    return value;
}

}  // namespace

BufferCsv::BufferCsv(std::string_view text, const std::string& fileName)
    : fileName_(fileName),
      table_(CsvTable::withColumns(text, fileName, {idNames, lowerNames, upperNames, "size"})) {
    require(table_.rows() <= limits::tensors, "{}: {} buffers are more than the limit of {}", fileName,
            groupedDigits(static_cast<std::int64_t>(table_.rows())), groupedDigits(limits::tensors));
    readEntries();
    readGaps();
    requireDistinctIds();
    requireNoTotalRow();
}

void BufferCsv::readEntries() {
    const std::size_t lower = table_.column(lowerNames);
    const std::size_t upper = table_.column(upperNames);
    const std::size_t size = table_.column("size");
    const std::optional<std::size_t> alignment = table_.findColumn("alignment");
    const std::optional<std::size_t> offset = table_.findColumn("offset");
    const bool included = endsIncluded();
    entries_.reserve(table_.rows());
    Bytes total;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
        Entry entry{table_.wholeNumber(row, lower), table_.wholeNumber(row, upper), {}};
        entry.upper += included && entry.upper < INT64_MAX ? 1 : 0;
        if (entry.upper < entry.lower) {
            fail("{}: the buffer ends at {}, before it starts at {}", table_.placeOf(row, upper),
                 table_.wholeNumber(row, upper), entry.lower);
        }
        Item& item = entry.item;
        item.size = listedBytes(table_, row, size, 0_B, limits::bufferSize);
        if (alignment && !table_.text(row, *alignment).empty()) {
            item.alignment = listedBytes(table_, row, *alignment, 1_B, limits::bufferSize);
        }
        if (offset && !table_.text(row, *offset).empty()) {
            item.pinned = listedBytes(table_, row, *offset, 0_B, largestListedTotal);
            if (alignUp(*item.pinned, item.alignment) != item.pinned) {
                fail("{}: {} is no multiple of the alignment, {}", table_.placeOf(row, *offset), *item.pinned,
                     item.alignment);
            }
        }
        total += item.size + item.alignment;
        if (total > largestListedTotal) {
            fail("{}: the sizes add up to more than {}", table_.placeOf(row, size),
                 exactSize(largestListedTotal));
        }
        item.size = entry.lower == entry.upper ? 0_B : item.size;
        entries_.add(std::move(entry));
    }
}

void BufferCsv::readGaps() {
    const std::optional<std::size_t> gaps = table_.findColumn("gaps");
    const bool included = endsIncluded();
    bool any = false;
    for (std::size_t row = 0; gaps && row < table_.rows(); ++row) {
        const Entry& entry = entries_[ItemIndex(row)];
        const std::string_view text = table_.text(row, *gaps);
        any = any || !text.empty();
        stays_.add(within(
            [&] { return table_.placeOf(row, *gaps); },
            [&] {
                return staysBetweenGaps({entry.lower, entry.upper, 0_B, entry.item.size}, text, included);
            }));
    }
    if (!any) {
        stays_ = {};
    }
}

void BufferCsv::requireDistinctIds() const {
    const std::size_t id = table_.column(idNames);
    std::unordered_map<std::string_view, std::size_t> rowsById(table_.rows());
    for (std::size_t row = 0; row < table_.rows(); ++row) {
        if (table_.text(row, id).empty()) {
            fail("{}: the buffer has no id", table_.placeOf(row, id));
        }
        const auto [known, added] = rowsById.emplace(table_.text(row, id), row);
        if (!added) {
            fail("{}: '{}' is already the id on line {}", table_.placeOf(row, id), known->first,
                 table_.lineOf(known->second));
        }
    }
}

/// A spreadsheet's last row of sums would pass for one more buffer.
void BufferCsv::requireNoTotalRow() const {
    if (table_.rows() < 2) {
        return;
    }
    const std::size_t last = table_.rows() - 1;
    const std::size_t id = table_.column(idNames);
    const std::size_t size = table_.column("size");
    const std::string name = lowerCase(table_.text(last, id));
    if (name == "sum" || name.find("total") != std::string::npos) {
        std::int64_t others = 0;
        for (std::size_t row = 0; row < last; ++row) {
            others += table_.size(row, size).value;
        }
        require(others != table_.size(last, size).value,
                "{}: this looks like a row of totals; remove it, or rename it if it is a buffer",
                table_.placeOf(last, id));
    }
}

Problem BufferCsv::problem() const {
    enum Order : std::int8_t { Ends, Starts, EndsAtOnce };
    std::vector<std::tuple<std::int64_t, Order, ItemIndex>> changes;
    changes.reserve(2 * entries_.size());
    Problem problem{.stays = stays_};
    problem.items.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        const ItemIndex index = problem.items.add(entry.item);
        changes.emplace_back(entry.lower, Starts, index);
        changes.emplace_back(entry.upper, entry.lower == entry.upper ? EndsAtOnce : Ends, index);
    }
    std::ranges::sort(changes);
    problem.events.reserve(changes.size());
    for (const auto& [time, order, index] : changes) {
        problem.events.push_back(
            {order == Starts ? Event<ItemIndex>::Claim : Event<ItemIndex>::Release, index});
    }
    if (const auto collision =
            findCollision(problem, [&](ItemIndex index) { return problem.items[index].pinned; })) {
        fail("{}; leave one of their offsets empty", *collision);
    }
    return problem;
}

std::optional<std::string> BufferCsv::findCollision(const Problem& problem, const OffsetOf& offsetOf) const {
    if (!stays_.empty()) {
        return findCollisionOfStays(offsetOf);
    }
    std::map<Bytes, ItemIndex> aliveByEnd;
    for (const auto& [kind, index] : problem.events) {
        const std::optional<Bytes> offset = offsetOf(index);
        const Bytes size = problem.items[index].size;
        if (!offset || size == 0_B) {
            continue;
        }
        if (kind == Event<ItemIndex>::Release) {
            aliveByEnd.erase(*offset + size);
            continue;
        }
        const auto next = aliveByEnd.upper_bound(*offset);
        if (next != aliveByEnd.end() && offsetOf(next->second) < *offset + size) {
            return collisionText(index, next->second, entries_[index].lower);
        }
        aliveByEnd.emplace_hint(next, *offset + size, index);
    }
    return std::nullopt;
}

std::optional<std::string> BufferCsv::findCollisionOfStays(const OffsetOf& offsetOf) const {
    struct Held {
        std::int64_t lower;
        std::int64_t upper;
        Bytes first;
        Bytes past;
        ItemIndex item;
    };
    std::vector<Held> all;
    for (const ItemIndex item : stays_.indexes()) {
        for (const Stay& stay : stays_[item]) {
            if (const std::optional<Bytes> offset = offsetOf(item)) {
                all.push_back({stay.lower, stay.upper, *offset + stay.first, *offset + stay.past, item});
            }
        }
    }
    std::ranges::stable_sort(all, {}, &Held::lower);
    std::map<Bytes, Held> byEnd;  // One that has ended stays until another takes its bytes.
    for (const Held& held : all) {
        for (auto next = byEnd.upper_bound(held.first); next != byEnd.end() && next->second.first < held.past;
             next = byEnd.erase(next)) {
            if (next->second.upper > held.lower) {
                return collisionText(held.item, next->second.item, held.lower);
            }
        }
        byEnd.emplace(held.past, held);
    }
    return std::nullopt;
}

std::string BufferCsv::collisionText(ItemIndex one, ItemIndex other, std::int64_t time) const {
    return fmt::format("{}: line {}: the buffer collides with the one on line {} at time {}", fileName_,
                       table_.lineOf(one.value), table_.lineOf(other.value), time);
}

Schedule BufferCsv::schedule(std::int32_t singleSteps) const {
    std::vector<std::int64_t> times(singleSteps > 0 ? singleSteps + 1 : 0);
    std::iota(times.begin(), times.end(), 0);
    times.reserve(2 * entries_.size());
    for (const Entry& entry : entries_) {
        times.insert(times.end(), {entry.lower, entry.upper});
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    const auto stepAt = [&](std::int64_t time) {
        return StepIndex(std::ranges::lower_bound(times, time) - times.begin());
    };

    Schedule schedule;
    schedule.origin.name = Path(fileName_).filename().string();
    schedule.options.runtime.name = Runtime::Ideal;
    schedule.options.runtime.planner = Planner::Optimal;
    if (!stays_.empty()) {
        schedule.assumptions.emplace_back(
            "Buffers keep their bytes during their gaps here; only `arenascope pack` uses the gaps.");
    }
    schedule.steps.resize(std::max<std::size_t>(times.size(), 2) - 1);
    for (std::size_t step = 0; step + 1 < times.size(); ++step) {
        schedule.steps[StepIndex(step)].type = fmt::format("time {}", times[step]);
    }
    const ArenaIndex arena = schedule.arenas.add({});
    const std::size_t id = table_.column(idNames);
    schedule.buffers.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        Buffer buffer;
        buffer.key = buffer.name = table_.text(schedule.buffers.size(), id);
        buffer.size = entry.item.size;
        buffer.alignment = entry.item.alignment;
        buffer.pinned = entry.item.pinned;
        buffer.arena = arena;
        buffer.first = std::min(stepAt(entry.lower), schedule.steps.nextIndex() - 1);
        buffer.last = std::max(buffer.first, stepAt(entry.upper) - 1);
        buffer.rule = fmt::format("The list has it alive from time {} until {}.", entry.lower, entry.upper);
        schedule.buffers.add(std::move(buffer));
    }
    schedule.arenas[arena].name = "arena";
    schedule.arenas[arena].events = eventsFromLifetimes(schedule, arena);
    return schedule;
}

std::string BufferCsv::withOffsets(const IndexedVector<ItemIndex, Bytes>& offsets) const {
    const std::size_t offsetColumn = table_.findColumn("offset").value_or(table_.columns());
    std::vector<std::string> fields(std::max(table_.columns(), offsetColumn + 1), "offset");
    std::ranges::transform(table_.header(), fields.begin(), csvFieldAsGiven);
    std::string text = fmt::format("{}\n", fmt::join(fields, ","));
    for (std::size_t row = 0; row < table_.rows(); ++row) {
        for (std::size_t column = 0; column < table_.columns(); ++column) {
            fields[column] = csvFieldAsGiven(table_.text(row, column));
        }
        fields[offsetColumn] = std::to_string(offsets[ItemIndex(row)].value);
        fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(fields, ","));
    }
    return text;
}

Schedule loadBufferSchedule(const Path& path) {
    return BufferCsv(readFile(path), path.string()).schedule();
}

}  // namespace arenascope

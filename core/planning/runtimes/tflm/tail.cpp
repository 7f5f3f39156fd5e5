#include "core/planning/runtimes/tflm/tail.h"

#include <algorithm>

#include "core/base/sentence.h"
#include "core/base/text.h"
#include "core/planning/runtimes/tflm/allocations.h"

namespace arenascope::tflm {
namespace {

/// Adds up the tail by operator and cause. Padding counts towards the allocation that causes it.
class TailEntries {
public:
    explicit TailEntries(const Model& model) : model_(model) {}

    void add(const Allocation& allocation, Bytes bytes) {
        if (bytes == 0_B) {
            return;
        }
        const auto [position, isNew] =
            positions_.try_emplace({allocation.graph, allocation.op, allocation.cause}, entries_.size());
        if (isNew) {
            entries_.push_back(
                {labelOf(allocation), 0_B, std::string(allocation.cause), allocation.graph, allocation.op});
        }
        entries_[position->second].bytes += bytes;
    }

    /// What belongs to no operator comes first.
    std::vector<OutsidePart::Entry> sorted() && {
        std::ranges::stable_sort(entries_, {},
                                 [](const auto& entry) { return std::pair(entry.graph, entry.op); });
        return std::move(entries_);
    }

private:
    [[nodiscard]] std::string labelOf(const Allocation& allocation) const {
        return allocation.op.valid()
                   ? fmt::format("{}: {}", operatorLabel(model_, allocation.graph, allocation.op),
                                 allocation.cause)
                   : std::string(allocation.cause);
    }

    const Model& model_;
    std::map<std::tuple<GraphIndex, OperatorIndex, std::string_view>, std::size_t> positions_;
    std::vector<OutsidePart::Entry> entries_;
};

}  // namespace

std::vector<OutsidePart> partsBesideHead(const ModelNeeds& needs, std::optional<Bytes> measuredTail) {
    Replay replay;
    TailEntries entries(*needs.model);
    for (const auto& allocations :
         {allocatorObjects(needs.device, AllocatorKind::Plain), allocationsOf(needs)}) {
        for (const Allocation& allocation : allocations) {
            const Bytes before = replay.tail();
            replay.apply(allocation);
            entries.add(allocation, replay.tail() - before);
        }
    }
    OutsidePart tail{.name = "persistent"};
    if (measuredTail) {
        tail.bytes = *measuredTail;
        tail.why = sentence("The tail of the arena, as {} gives it.", mention("persistent"));
    } else {
        tail.bytes = replay.tail();
        tail.exact = needs.exact;
        tail.entries = std::move(entries).sorted();
        tail.why = "What the runtime keeps at the end of the arena for as long as the model is loaded.";
    }
    const Bytes inInvoke = descriptorsInInvoke(needs);
    std::vector<OutsidePart> parts{
        std::move(tail),
        {.name = "start-up",
         .bytes = std::max(replay.need() - replay.tail() - inInvoke, 0_B),
         .exact = needs.exact,
         .why = "AllocateTensors keeps temporary records where the head will be, and they need this much "
                "more than the head.",
         .borrowsArenas = true},
        {.name = "padding",
         .why = "It rounds the arena up to a multiple of 16 bytes, because the tail is aligned from the "
                "arena's end.",
         .roundsTotalTo = arenaAlignment}};
    if (inInvoke > 0_B) {
        parts.insert(
            parts.begin() + 1,
            {.name = "descriptors",
             .bytes = inInvoke,
             .why = "In this SDK, some kernels keep temporary records above the head while they run. "
                    "Without room for them, AllocateTensors succeeds and Invoke fails."});
    }
    return parts;
}

}  // namespace arenascope::tflm

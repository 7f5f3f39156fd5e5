#include "core/planning/runtimes/tflm/log_comparison.h"

#include <algorithm>
#include <functional>

#include "core/base/text.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/tflm/allocations.h"

namespace arenascope::tflm {
namespace {

using Shortage = DeviceLog::Shortage;

bool couldBe(const Allocation& allocation, const Shortage& shortage) {
    switch (shortage.kind) {
        case Shortage::Kind::Tail:
            return allocation.area == Area::Tail && allocation.bytes == shortage.requested;
        case Shortage::Kind::Temporary:
            return allocation.area == Area::Temporary && allocation.bytes == shortage.requested;
        case Shortage::Kind::Resize:
            return (allocation.area == Area::Requests || allocation.area == Area::Head) &&
                   allocation.bytes == shortage.requested;
        case Shortage::Kind::PlannerRecords: break;
    }
    return allocation.area == Area::Planner && allocation.bytes > plannerRecord * shortage.buffersThatFit;
}

/// The arenas in which this allocation, which needs `need`, fails with the shortage's figures.
LogComparison::Range arenasBehind(const Shortage& shortage, const Allocation& allocation, Bytes need) {
    if (shortage.kind != Shortage::Kind::PlannerRecords) {
        return {need - shortage.missing, need - shortage.missing};
    }
    const auto arenaFor = [&](std::int64_t buffers) {
        return need - alignUp(allocation.bytes, arenaAlignment) +
               alignUp(plannerRecord * buffers, arenaAlignment);
    };
    return {arenaFor(shortage.buffersThatFit), arenaFor(shortage.buffersThatFit + 1) - arenaAlignment};
}

/// The line of RecordingMicroAllocator's report that counts an allocation; empty if none does.
std::string_view recordedPartOf(const Allocation& allocation) {
    static const std::map<std::string_view, std::string_view> byCause{
        {causes::tensorRecords, "TfLiteEvalTensor data"},
        {causes::operatorRecords, "NodeAndRegistration struct"},
        {causes::descriptors, "Persistent TfLiteTensor data"},
        {causes::descriptorScales, "Persistent TfLiteTensor quantization data"},
        {causes::variableTensors, "TfLiteTensor variable buffer data"}};
    if (const auto found = byCause.find(allocation.cause); found != byCause.end()) {
        return found->second;
    }
    return allocation.alignment == arenaAlignment ? "Persistent buffer data" : "";
}

/// The shortest of the lists of differences that `of` gives for each model; the last of equals.
std::vector<std::string> fewestDifferences(std::size_t models, const auto& of) {
    std::vector<std::string> fewest = of(models - 1);
    for (std::size_t model = models - 1; model-- > 0 && !fewest.empty();) {
        if (std::vector<std::string> differences = of(model); differences.size() < fewest.size()) {
            fewest = std::move(differences);
        }
    }
    return fewest;
}

void compareBytes(std::vector<std::string>& differences, std::string_view what, std::optional<Bytes> logged,
                  Bytes predicted) {
    if (logged && *logged != predicted) {
        differences.push_back(fmt::format("{} has {} in the log, and {} in the plan", what,
                                          counted(logged->value, "byte"), groupedDigits(predicted.value)));
    }
}

class LogComparer {
public:
    LogComparer(std::span<const PlanPtr> plans, const DeviceLog& log) : plans_(plans), log_(log) {
        // Each model asks for the largest head so far.
        for (const PlanPtr& plan : plans) {
            head_ = std::max(head_, plan->totalBytes);
            needs_.push_back(needsOf(*plan->schedule.model, plan->schedule.options));
            allocations_.push_back(allocationsOf(needs_.back(), head_));
        }
    }

    LogComparison compare() && {
        if (log_.failure.shortage) {
            explain(*log_.failure.shortage);
        }
        // A recording or a list of buffers does not say after which model it was printed.
        for (const auto& differences :
             {fewestDifferences(plans_.size(),
                                [&](std::size_t model) { return differencesInRecording(model); }),
              fewestDifferences(plans_.size(),
                                [&](std::size_t model) { return differencesInBuffers(model); })}) {
            result_.differences.insert(result_.differences.end(), differences.begin(), differences.end());
        }
        return std::move(result_);
    }

private:
    struct Suspect {
        std::size_t model;
        const Allocation* allocation;
        LogComparison::Range arena;
    };

    /// The allocations that can have been the first to fail, each with the arena that this would mean.
    [[nodiscard]] std::vector<Suspect> suspectsOf(const Shortage& shortage) const {
        Replay replay;
        replay.apply(allocatorObjects(needs_.front().device, AllocatorKind::Plain));
        Bytes earlierNeed = replay.checkedNeed();
        std::vector<Suspect> suspects;
        for (std::size_t model = 0; model < plans_.size(); ++model) {
            for (const Allocation& allocation : allocations_[model]) {
                replay.apply(allocation);
                if (couldBe(allocation, shortage)) {
                    if (const auto arena = arenasBehind(shortage, allocation, replay.checkedNeed());
                        arena.most >= earlierNeed) {
                        suspects.push_back({model, &allocation, arena});
                    }
                }
                earlierNeed = std::max(earlierNeed, replay.checkedNeed());
            }
        }
        return suspects;
    }

    static void prefer(std::vector<Suspect>& suspects, const auto& isLikely) {
        if (std::ranges::any_of(suspects, isLikely)) {
            std::erase_if(suspects, std::not_fn(isLikely));
        }
    }

    void explain(const Shortage& shortage) {
        const auto hasIt = [&](const std::vector<Allocation>& ofModel) {
            return std::ranges::any_of(ofModel,
                                       [&](const Allocation& each) { return couldBe(each, shortage); });
        };
        if (std::ranges::none_of(allocations_, hasIt)) {
            return reportUnexpected(shortage);
        }
        std::vector<Suspect> suspects = suspectsOf(shortage);
        prefer(suspects,
               [](const Suspect& each) { return each.arena.least.value % arenaAlignment.value == 0; });
        prefer(suspects, [&](const Suspect& each) { return each.allocation->op == log_.failure.op; });
        if (suspects.empty()) {
            return;
        }
        result_.arenaGiven = {suspects.front().arena.least, suspects.back().arena.most};
        const std::size_t model = suspects.front().model;
        if (model == suspects.back().model) {
            result_.failedModel = model;
        }
        if (const Allocation& failed = *suspects.front().allocation; suspects.size() == 1) {
            result_.failedAllocation = fmt::format(
                "the {}{}", failed.cause,
                failed.op.valid() ? " for " + operatorLabel(*needs_[model].model, failed.graph, failed.op)
                                  : "");
        }
    }

    void reportUnexpected(const Shortage& shortage) {
        if (shortage.kind == Shortage::Kind::Resize) {
            compareBytes(result_.differences, "The head", shortage.requested, head_);
        } else if (shortage.kind == Shortage::Kind::PlannerRecords) {
            result_.differences.push_back(fmt::format(
                "The log has more than {}, and the plan has {}", counted(shortage.buffersThatFit, "buffer"),
                std::ranges::max_element(needs_, {}, &ModelNeeds::headBuffers)->headBuffers));
        } else {
            result_.differences.push_back(
                fmt::format("An allocation of {} failed, and the plan has none of that size",
                            counted(shortage.requested.value, "byte")));
        }
    }

    /// The recording allocator is larger than the plain one, so its tail is replayed anew.
    [[nodiscard]] std::vector<std::string> differencesInRecording(std::size_t lastModel) const {
        Replay replay;
        replay.apply(allocatorObjects(needs_.front().device, AllocatorKind::Recording));
        std::map<std::string_view, Bytes> parts;
        for (const std::vector<Allocation>& ofModel : std::span(allocations_).first(lastModel + 1)) {
            for (const Allocation& allocation : ofModel) {
                const Bytes before = replay.tail();
                replay.apply(allocation);
                parts[recordedPartOf(allocation)] += replay.tail() - before;
            }
        }
        std::vector<std::string> differences;
        compareBytes(differences, "The head", log_.recordedHead, replay.head());
        compareBytes(differences, "The tail, with the recorder's own bytes,", log_.recordedTail,
                     replay.tail());
        for (const auto& [name, bytes] : log_.recordedParts) {
            compareBytes(differences, fmt::format("'{}'", name), bytes, parts[name]);
        }
        return differences;
    }

    /// TFLite Micro's clock gives the first step the time 1.
    static std::string differenceIn(const Plan& plan, BufferId id, const DeviceLog::PlannedBuffer& logged) {
        const Buffer& buffer = plan.schedule.buffers[id];
        if (logged.size != buffer.size || logged.offset != plan.offsets[id]) {
            return fmt::format("has {} at offset {} in the log, and {} at offset {} in the plan",
                               counted(logged.size.value, "byte"), groupedDigits(logged.offset.value),
                               groupedDigits(buffer.size.value), groupedDigits(plan.offsets[id].value));
        }
        const std::int64_t first = logged.firstUsed - 1;
        const std::int64_t last = logged.lastUsed ? *logged.lastUsed - 1 : buffer.last.value;
        // Inputs, variables and what an offline plan fixes have lifetimes that the plan tells in its own way.
        const bool isPlain = buffer.first.valid() && buffer.storage == Storage::Transient && !buffer.pinned;
        if (isPlain && (first != buffer.first.value || last != buffer.last.value)) {
            return fmt::format("lives in steps {} to {} in the log, and {} to {} in the plan", first, last,
                               buffer.first, buffer.last);
        }
        return {};
    }

    [[nodiscard]] std::vector<std::string> differencesInBuffers(std::size_t model) const {
        const Plan& plan = *plans_[model];
        std::vector<std::string> differences;
        // The parts of a work space come last, and are not TFLite Micro's.
        std::vector<BufferId> listed =
            buffersWhere(plan.schedule, [](BufferId, const Buffer& buffer) { return buffer.arena.valid(); });
        listed.resize(std::min(listed.size(), static_cast<std::size_t>(needs_[model].headBuffers)));
        const std::int64_t loggedCount = log_.buffers.empty() ? 0 : log_.buffers.rbegin()->first + 1;
        if (loggedCount > std::ssize(listed) || (log_.listsAllBuffers && loggedCount != std::ssize(listed))) {
            differences.push_back(fmt::format("The log lists {}, and the plan has {}",
                                              counted(loggedCount, "buffer"), listed.size()));
        }
        for (const auto& [place, logged] : log_.buffers) {
            if (place >= std::ssize(listed)) {
                break;
            }
            const BufferId id = listed[static_cast<std::size_t>(place)];
            if (const std::string difference = differenceIn(plan, id, logged); !difference.empty()) {
                differences.push_back(
                    fmt::format("Buffer {} ({}) {}", place, plan.schedule.buffers[id].key, difference));
            }
        }
        return differences;
    }

    std::span<const PlanPtr> plans_;
    const DeviceLog& log_;
    Bytes head_;
    std::vector<ModelNeeds> needs_;
    std::vector<std::vector<Allocation>> allocations_;
    LogComparison result_;
};

}  // namespace

LogComparison compareLog(std::span<const PlanPtr> plans, const DeviceLog& log) {
    return LogComparer(plans, log).compare();
}

}  // namespace arenascope::tflm

#include "core/execution/write_tracker.h"

#include <algorithm>

#include "core/planning/checking/lifetimes.h"
#include "core/planning/checking/sharing.h"

namespace arenascope {

WriteTracker::WriteTracker(const Plan& plan)
    : plan_(plan), roots_(rootsOf(plan.schedule)), arenas_(plan.arenas.size()), expected_(roots_.size()) {
    for (const BufferId id : roots_.indexes()) {
        isView_.push_back(!liesOn(plan, id, Share::View).empty());
    }
}

std::pair<Bytes, Bytes> WriteTracker::extentOf(BufferId id) const {
    const Buffer& buffer = plan_.schedule.buffers[id];
    // Nothing writes the padding at the end of a view.
    const Bytes size = isView_[id] ? std::ranges::max(buffer.shares, {}, &Share::end).end : buffer.size;
    return {plan_.offsets[id], plan_.offsets[id] + (buffer.arena.valid() ? size : 0_B)};
}

bool WriteTracker::holds(const Value& value, BufferId buffer) const {
    // A view's step has read its sources, so whatever has stayed there since is right.
    const Value& expected = expected_[buffer];
    return value == expected || (isView_[buffer] && value.call < expected.call);
}

WriteTracker::Stretches::iterator WriteTracker::cutAt(Stretches& stretches, Bytes offset) {
    const auto next = stretches.lower_bound(offset);
    if (next == stretches.begin() || std::prev(next)->second.range.end <= offset) {
        return next;
    }
    Stretch upper = std::prev(next)->second;
    std::prev(next)->second.range.end = upper.range.begin = offset;
    return stretches.emplace_hint(next, offset, upper);
}

void WriteTracker::mark(BufferId buffer, StepIndex step) {
    const auto [begin, end] = extentOf(buffer);
    if (begin == end) {
        return;
    }
    expected_[buffer] = {calls_, roots_[buffer]};
    Stretches& stretches = arenas_[plan_.schedule.buffers[buffer].arena];
    for (const auto& [from, to] : changedRanges(plan_, buffer)) {
        const auto first = cutAt(stretches, from);
        const auto after = stretches.erase(first, cutAt(stretches, to));
        stretches.emplace_hint(after, from, Stretch{{from, to, buffer, step}, expected_[buffer]});
    }
}

void WriteTracker::write(BufferId buffer, StepIndex step) {
    ++calls_;
    mark(buffer, step);
}

void WriteTracker::read(BufferId buffer, StepIndex step) {
    const auto [begin, end] = extentOf(buffer);
    if (begin == end) {
        return;
    }
    const Stretches& stretches = arenas_[plan_.schedule.buffers[buffer].arena];
    auto at = stretches.upper_bound(begin);
    if (at != stretches.begin() && std::prev(at)->second.range.end > begin) {
        --at;
    }
    for (Bytes checked = begin; checked < end; checked = at->second.range.end, ++at) {
        if (at == stretches.end() || at->first > checked) {
            return report(
                {step, buffer, {}, {}, checked, at == stretches.end() ? end : std::min(end, at->first)});
        }
        if (const auto& [range, value] = at->second; !holds(value, buffer)) {
            return report({step, buffer, range.writer, range.step, checked, std::min(end, range.end)});
        }
    }
}

void WriteTracker::call(StepIndex step) {
    ++calls_;
    const std::vector<Operand>& operands = plan_.schedule.steps[step].operands;
    // An output that may not share its bytes with an input can destroy that input before it is read.
    const auto writesEarly = [&](const Operand& operand) {
        return !operand.reads() && roots_[operand.buffer] == operand.buffer &&
               !plan_.overlaps[operand.buffer].valid() &&
               !shareLoopValue(plan_, operand.buffer, plan_.schedule.steps[step].bufferAt(Port::Input));
    };
    for (const Operand& operand : operands) {
        if (writesEarly(operand)) {
            mark(operand.buffer, step);
        }
    }
    for (const Operand& operand : operands) {
        if (operand.reads()) {
            read(operand.buffer, step);
        }
    }
    for (const Operand& operand : operands) {
        if (operand.writes() && !writesEarly(operand)) {
            mark(operand.buffer, step);
        }
    }
}

void WriteTracker::report(ReadFault fault) {
    constexpr std::size_t mostFaults = 1000;
    const bool known = std::ranges::any_of(
        faults_, [&](const ReadFault& old) { return old.step == fault.step && old.victim == fault.victim; });
    if (known || faults_.size() == mostFaults) {
        return;
    }
    const Schedule& schedule = plan_.schedule;
    const Buffer& victim = schedule.buffers[fault.victim];
    const std::string reader = schedule.steps.has(fault.step)
                                   ? fmt::format("step {} ({})", fault.step, schedule.stepLabel(fault.step))
                                   : "the caller";
    const std::string writer =
        schedule.steps.has(fault.overwrittenIn)
            ? fmt::format("in step {} ({})", fault.overwrittenIn, schedule.stepLabel(fault.overwrittenIn))
            : "before the first step";
    const std::string cause =
        fault.overwriter.valid()
            ? fmt::format("were overwritten by {} {}",
                          labelAndKey(schedule, plan_.labels(), fault.overwriter), writer)
            : "were never written";
    fault.message = fmt::format("{} reads {}, but bytes {:#x} to {:#x} of {} {}", reader,
                                labelAndKey(schedule, plan_.labels(), fault.victim), fault.begin,
                                fault.end - 1_B, schedule.arenas[victim.arena].name, cause);
    faults_.push_back(std::move(fault));
}

std::vector<WrittenRange> WriteTracker::ranges(ArenaIndex arena) const {
    std::vector<WrittenRange> written;
    written.reserve(arenas_[arena].size());
    for (const auto& [begin, stretch] : arenas_[arena]) {
        written.push_back(stretch.range);
    }
    return written;
}

}  // namespace arenascope

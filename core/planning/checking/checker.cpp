#include "core/planning/checking/checker.h"

#include <algorithm>
#include <set>

#include "core/ir/op_names.h"
#include "core/ir/operator_rules.h"
#include "core/planning/checking/windows.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

class FaultFinder {
public:
    FaultFinder(const Plan& plan, const Lifetimes& lifetimes)
        : plan_(plan),
          schedule_(plan.schedule),
          buffers_(schedule_.buffers),
          roots_(lifetimes.roots),
          neededUntil_(lifetimes.neededUntil),
          reported_(buffers_.size()) {}

    void addCollision(const Collision& collision) {
        const Buffer& earlier = buffers_[collision.earlier];
        const Buffer& later = buffers_[collision.later];
        add(FindingKind::Collision, {collision.earlier, collision.later}, collision.step, [&] {
            return fmt::format(
                "{}, of steps {} to {}, and {}, of steps {} to {}, are both alive in step {} and share {} at "
                "offset {} of {}: one overwrites the other.",
                named(collision.earlier), earlier.first, earlier.last, named(collision.later), later.first,
                later.last, collision.step, counted((collision.end - collision.begin).value, "byte"),
                groupedDigits(collision.begin.value), schedule_.arenas[later.arena].name);
        });
    }

    void checkAliasSizes() {
        for (const BufferId id : buffers_.indexes()) {
            const Buffer& root = buffers_[roots_[id]];
            if (root.arena.valid() && buffers_[id].size > root.size) {
                add(FindingKind::Overflow, {id, roots_[id]}, buffers_[id].first, [&] {
                    return fmt::format("{} needs {} bytes, but is written over {}, which has {}.", named(id),
                                       buffers_[id].size, named(roots_[id]), root.size);
                });
            }
        }
    }

    void checkArenaSize(ArenaIndex arena, Bytes size) {
        const RuntimeTraits& runtime = traitsOf(schedule_.options);
        if (const auto limit = runtime.largestArena; limit && size > *limit) {
            findings_.push_back(
                {Level::Error, FindingKind::Overflow,
                 fmt::format("The arena '{}' needs {}, but the 32-bit sizes of the real {} end at {}.",
                             schedule_.arenas[arena].name, exactSize(size), nameOf(runtime.runtime),
                             groupedDigits(limit->value))});
        }
    }

    void checkUses() {
        IndexedVector<BufferId, bool> filled(buffers_.size());
        for (const BufferId id : buffers_.indexes()) {
            filled[id] = buffers_[id].window && buffers_[id].window->previous.valid();
        }
        for (const Routine& routine : schedule_.routines) {
            for (const BufferId input : routine.inputs) {
                filled[input] = true;
            }
            if (routine.target.valid()) {
                filled[routine.target] = true;
            }
        }
        for (const StepIndex step : schedule_.steps.indexes()) {
            const Step& user = schedule_.steps[step];
            // A custom operator may have work space among its inputs.
            const bool mayReadUnwritten = !user.op.valid() || codeOf(user) == OpCode::CUSTOM;
            for (const Operand& operand : user.operands) {
                checkUse(step, operand, filled[operand.buffer] || mayReadUnwritten);
                filled[operand.buffer] = filled[operand.buffer] || operand.writes();
            }
        }
    }

    /// Windows are moved in place, so they must keep their order, and new rows must be written at once.
    void checkWindows() {
        for (const std::vector<BufferId>& windows : windowsTakingOver(plan_)) {
            for (std::size_t at = 0; at < windows.size(); ++at) {
                const Buffer& window = buffers_[windows[at]];
                if (at > 0 && plan_.offsets[windows[at]] < plan_.offsets[windows[at - 1]]) {
                    add(FindingKind::Collision, {windows[at - 1], windows[at]}, window.first, [&] {
                        return fmt::format(
                            "{} and {} change places before step {}, so moving one overwrites the other.",
                            named(windows[at - 1]), named(windows[at]), window.first);
                    });
                }
                const ByteRange added{window.held().begin + moveInto(plan_, windows[at]).size,
                                      window.held().end};
                if (!added.empty() &&
                    std::ranges::none_of(schedule_.steps[window.first].operands, [&](const Operand& operand) {
                        return operand.buffer == windows[at] && operand.writes() &&
                               operand.part.contains(added);
                    })) {
                    add(FindingKind::NeverWritten, {windows[at]}, window.first, [&] {
                        return fmt::format("{} has rows that step {} does not write.", named(windows[at]),
                                           window.first);
                    });
                }
            }
        }
    }

    /// An operator that works in place destroys whatever else lives in those bytes.
    void checkInPlaceWrites() {
        IndexedVector<BufferId, BufferId> neededLongest = roots_;
        for (const StepIndex at : schedule_.steps.indexes()) {
            const Step& step = schedule_.steps[at];
            const BufferId made = step.runsForward() ? step.bufferAt(Port::Output) : BufferId();
            if (!made.valid() || roots_[made] == made) {
                continue;
            }
            const OperatorRule* rule = ruleFor(codeOf(step));
            BufferId& victim = neededLongest[roots_[made]];
            if (rule != nullptr && rule->sharing != Sharing::View && neededUntil_[victim] > at &&
                victim != made) {
                add(FindingKind::OverwrittenInPlace, {victim, made}, at, [&] {
                    return fmt::format("Step {} ({}) writes {} in place over {}, which is still needed.", at,
                                       step.type, named(made), named(victim));
                });
            }
            victim = neededUntil_[made] > neededUntil_[victim] ? made : victim;
        }
    }

    std::vector<Finding> finish() {
        for (auto& [kind, group] : groups_) {
            if (group.count > detailedFindings) {
                findings_.push_back(
                    {Level::Error,
                     kind,
                     fmt::format("There are at least {} more faults of this kind, on {}.",
                                 group.count - detailedFindings, counted(std::ssize(group.rest), "buffer")),
                     {group.rest.begin(), group.rest.end()}});
            }
        }
        return std::move(findings_);
    }

private:
    [[nodiscard]] std::string named(BufferId buffer) const {
        return labelAndKey(schedule_, plan_.labels(), buffer);
    }

    /// A saved plan is judged alike with and without its model.
    [[nodiscard]] OpCode codeOf(const Step& step) const {
        return schedule_.model ? schedule_.operatorOf(step)->code : opCodeNamed(step.type);
    }

    template <typename Describe>
    void add(FindingKind kind, std::vector<BufferId> buffers, StepIndex step, const Describe& describe) {
        Group& group = groups_[kind];
        if (++group.count > detailedFindings) {
            group.rest.insert(buffers.begin(), buffers.end());
        } else {
            findings_.push_back({Level::Error, kind, describe(), std::move(buffers), step});
        }
    }

    void checkUse(StepIndex step, const Operand& operand, bool filled) {
        const Buffer& buffer = buffers_[operand.buffer];
        const Storage storage = buffers_[roots_[operand.buffer]].storage;
        const auto report = [&](FindingKind kind, const std::string& problem) {
            if (!reported_[operand.buffer]) {
                reported_[operand.buffer] = true;
                add(kind, {operand.buffer}, step, [&] {
                    return fmt::format("Step {} ({}) {} {}, {}.", step, schedule_.stepLabel(step),
                                       operand.reads() ? "reads" : "writes", named(operand.buffer), problem);
                });
            }
        };
        const Tensor* tensor = schedule_.tensorOf(operand.buffer);
        if (storage == Storage::Missing) {
            report(FindingKind::NoBlock, "for which the runtime never allocates a block");
        } else if (buffer.arena.valid() && step > buffer.last) {
            report(FindingKind::UseAfterRelease, fmt::format("which is released after step {}", buffer.last));
        } else if (buffer.arena.valid() && step < buffer.first) {
            report(FindingKind::UseBeforeClaim,
                   fmt::format("which gets its bytes only in step {}", buffer.first));
        } else if (storage == Storage::Transient && operand.reads() && !filled &&
                   operand.port != Port::Scratch && buffer.size > 0_B) {
            report(FindingKind::NeverWritten, "which no earlier step writes");
        } else if (!operand.part.empty() && !buffer.held().contains(operand.part)) {
            report(FindingKind::Overflow, fmt::format("which lacks some of the bytes from {} to {}",
                                                      operand.part.begin, operand.part.end - 1_B));
        } else if (buffer.arena.valid() && tensor != nullptr && !buffer.window &&
                   schedule_.steps[step].runsForward() &&
                   (operand.port == Port::Input || operand.port == Port::Output) &&
                   buffer.size < tensor->size()) {
            report(FindingKind::Overflow,
                   fmt::format("which needs {} bytes and has {}", tensor->size(), buffer.size));
        }
    }

    struct Group {
        std::size_t count = 0;
        std::set<BufferId> rest;
    };

    const Plan& plan_;
    const Schedule& schedule_;
    const IndexedVector<BufferId, Buffer>& buffers_;
    const IndexedVector<BufferId, BufferId>& roots_;
    const IndexedVector<BufferId, StepIndex>& neededUntil_;
    IndexedVector<BufferId, bool> reported_;
    std::map<FindingKind, Group> groups_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> findFaults(const Plan& plan, const Lifetimes& lifetimes,
                                const std::vector<Collision>& collisions) {
    FaultFinder finder(plan, lifetimes);
    for (const Collision& collision : collisions) {
        finder.addCollision(collision);
    }
    finder.checkAliasSizes();
    finder.checkUses();
    finder.checkWindows();
    finder.checkInPlaceWrites();
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        finder.checkArenaSize(arena, plan.arenas[arena].bytes);
    }
    return finder.finish();
}

}  // namespace arenascope

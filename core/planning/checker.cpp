#include "core/planning/checker.h"

#include <algorithm>
#include <set>

#include "core/ir/op_names.h"
#include "core/ir/operator_rules.h"
#include "core/planning/lives.h"

namespace arenascope {
namespace {

class FaultFinder {
public:
    explicit FaultFinder(const Schedule& schedule)
        : schedule_(schedule), buffers_(schedule_.buffers), roots_(rootsOf(schedule_)) {}

    void addCollision(const Collision& collision) {
        const Buffer& earlier = buffers_[collision.earlier];
        const Buffer& later = buffers_[collision.later];
        add("collision", {collision.earlier, collision.later}, collision.step,
            fmt::format(
                "{} (steps {} to {}) and {} (steps {} to {}) are both alive in step {} and share {} at "
                "offset {} of {}: one overwrites the other.",
                earlier.key, earlier.first, earlier.last, later.key, later.first, later.last, collision.step,
                counted((collision.end - collision.begin).value, "byte"),
                groupedDigits(collision.begin.value), schedule_.arenas[later.arena].name));
    }

    void checkAliasSizes() {
        for (const BufferId id : buffers_.indexes()) {
            const Buffer& root = buffers_[roots_[id]];
            if (root.arena.valid() && buffers_[id].size > root.size) {
                add("overflow", {id, roots_[id]}, buffers_[id].first,
                    fmt::format("{} needs {} bytes, but is written over {}, which has {}.", buffers_[id].key,
                                buffers_[id].size, root.key, root.size));
            }
        }
    }

    void checkUses() {
        IndexedVector<BufferId, bool> filled(buffers_.size());
        for (const Routine& routine : schedule_.routines) {
            for (const BufferId input : routine.inputs) {
                filled[input] = true;
            }
            if (routine.target.valid()) {
                filled[routine.target] = true;
            }
        }
        for (const StepIndex step : schedule_.steps.indexes()) {
            // A custom operator may have work space among its inputs.
            const Step& user = schedule_.steps[step];
            const bool mayReadUnwritten = !user.op.valid() || codeOf(user) == OpCode::CUSTOM;
            for (const Operand& operand : schedule_.steps[step].operands) {
                checkUse(step, operand, filled[operand.buffer] || mayReadUnwritten);
                filled[operand.buffer] = filled[operand.buffer] || operand.writes();
            }
        }
    }

    /// An operator that works in place destroys whatever else lives in those bytes.
    void checkInPlaceWrites() {
        const auto needed = neededUntil(schedule_);
        IndexedVector<BufferId, BufferId> neededLongest = roots_;
        for (const StepIndex at : schedule_.steps.indexes()) {
            const Step& step = schedule_.steps[at];
            const BufferId made = step.runsForward() ? step.bufferAt(Port::Output) : BufferId();
            if (!made.valid() || roots_[made] == made) {
                continue;
            }
            const OperatorRule* rule = ruleFor(codeOf(step));
            BufferId& victim = neededLongest[roots_[made]];
            if (rule != nullptr && rule->sharing != Sharing::View && needed[victim] > at && victim != made) {
                add("overwritten-in-place", {victim, made}, at,
                    fmt::format("Step {} ({}) writes {} in place over {}, which is still needed.", at,
                                step.type, buffers_[made].key, buffers_[victim].key));
            }
            victim = needed[made] > needed[victim] ? made : victim;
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
    /// A saved plan is judged alike with and without its model.
    [[nodiscard]] OpCode codeOf(const Step& step) const {
        return schedule_.model ? schedule_.operatorOf(step)->code : opCodeNamed(step.type);
    }

    void add(const std::string& kind, std::vector<BufferId> buffers, StepIndex step, std::string message) {
        Group& group = groups_[kind];
        if (++group.count > detailedFindings) {
            group.rest.insert(buffers.begin(), buffers.end());
        } else {
            findings_.push_back({Level::Error, kind, std::move(message), std::move(buffers), step});
        }
    }

    void checkUse(StepIndex step, const Operand& operand, bool filled) {
        const Buffer& buffer = buffers_[operand.buffer];
        const Storage storage = buffers_[roots_[operand.buffer]].storage;
        const auto report = [&](const std::string& kind, const std::string& problem) {
            if (reported_.insert(operand.buffer).second) {
                add(kind, {operand.buffer}, step,
                    fmt::format("Step {} ({}) {} {}, {}.", step, schedule_.stepLabel(step),
                                operand.reads() ? "reads" : "writes", buffer.key, problem));
            }
        };
        const Tensor* tensor = schedule_.tensorOf(operand.buffer);
        if (storage == Storage::Missing) {
            report("no-block", "for which the runtime never allocates a block");
        } else if (buffer.arena.valid() && step > buffer.last) {
            report("use-after-release", fmt::format("which is released after step {}", buffer.last));
        } else if (buffer.arena.valid() && step < buffer.first) {
            report("use-before-claim", fmt::format("which gets its bytes only in step {}", buffer.first));
        } else if (storage == Storage::Transient && operand.reads() && !filled &&
                   operand.port != Port::Scratch && buffer.size > 0_B) {
            report("never-written", "which no earlier step writes");
        } else if (buffer.arena.valid() && tensor != nullptr && schedule_.steps[step].runsForward() &&
                   (operand.port == Port::Input || operand.port == Port::Output) &&
                   buffer.size < tensor->size()) {
            report("overflow", fmt::format("which needs {} bytes and has {}", tensor->size(), buffer.size));
        }
    }

    struct Group {
        std::size_t count = 0;
        std::set<BufferId> rest;
    };

    const Schedule& schedule_;
    const IndexedVector<BufferId, Buffer>& buffers_;
    IndexedVector<BufferId, BufferId> roots_;
    std::set<BufferId> reported_;
    std::map<std::string, Group> groups_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> findFaults(const Schedule& schedule, const std::vector<Collision>& collisions) {
    FaultFinder finder(schedule);
    for (const Collision& collision : collisions) {
        finder.addCollision(collision);
    }
    finder.checkAliasSizes();
    finder.checkUses();
    finder.checkInPlaceWrites();
    return finder.finish();
}

}  // namespace arenascope

// A planner's result depends only on what is live at each claim. So the order of the releases between two
// claims, and the releases after the last one, are not compared.

#include "core/base/text.h"
#include "core/planning/runtimes/onert/log_comparison.h"
#include "core/planning/runtimes/onert/lowered_graph.h"

namespace arenascope::onert {
namespace {

class ArenaComparer {
public:
    ArenaComparer(const Plan& plan, const LogNames& names, const PlanningLog::Arena& logged,
                  ArenaIndex planned, const std::string& name)
        : plan_(plan), names_(names), logged_(logged), planned_(planned), name_(name) {
        if (planned.valid()) {
            listClaims(plan.schedule.arenas[planned]);
        }
    }

    ArenaComparison compare() && {
        compareEvents();
        compareBlocks();
        compareCapacity();
        return std::move(result_);
    }

private:
    struct PlannedClaim {
        BufferId buffer;
        std::map<std::string, BufferId> releases;  ///< Those since the previous claim.
    };

    /// The plan has buffers for each call of a subgraph, and onert plans the subgraph once.
    void listClaims(const Arena& arena) {
        std::map<std::string, BufferId> releases;
        for (const auto& [kind, id] : arena.events) {
            std::string name = names_.of(id);
            if (kind == Event<BufferId>::Release) {
                releases.emplace(std::move(name), id);
            } else if (buffers_.contains(name) && plan_.schedule.options.training.mode == Mode::Inference) {
                return;
            } else {
                buffers_.emplace(std::move(name), id);
                claims_.push_back({id, std::exchange(releases, {})});
            }
        }
    }

    [[nodiscard]] std::string nameOf(PlanningLog::OperandNumber operand) const {
        return names_.of(logged_.graph, operand);
    }

    /// With onert's own number, where that is not the file's.
    [[nodiscard]] std::string labelOf(PlanningLog::OperandNumber operand) const {
        const std::string name = nameOf(operand);
        return name == fmt::format("t{}", operand) || name.starts_with('%')
                   ? name
                   : fmt::format("{} (%{})", name, operand);
    }

    [[nodiscard]] BufferId bufferOf(PlanningLog::OperandNumber operand) const {
        const auto found = buffers_.find(nameOf(operand));
        return found == buffers_.end() ? BufferId() : found->second;
    }

    /// What is there before the first step is shown at the first.
    [[nodiscard]] StepIndex stepOfClaim(BufferId id) const {
        const bool isUsed = id.valid() && plan_.schedule.buffers[id].last.valid();
        return isUsed ? std::max(plan_.schedule.buffers[id].first, StepIndex(0)) : StepIndex();
    }

    void add(std::int64_t line, std::string_view sentence, StepIndex step, BufferId buffer,
             BufferId other = {}) {
        result_.differences.push_back(
            {fmt::format("In {}, {}", name_, sentence),
             {line, step, buffer, other.valid() ? std::vector{other} : std::vector<BufferId>()}});
    }

    /// It stops at the first difference, since the later ones follow from it.
    void compareEvents() {
        for (std::size_t at = 0; at < logged_.claims.size(); ++at) {
            const PlanningLog::Claim& claim = logged_.claims[at];
            if (at == claims_.size()) {
                return add(claim.size.line,
                           fmt::format("the log claims {}, and the plan has no further claim",
                                       labelOf(claim.operand)),
                           stepOfClaim(bufferOf(claim.operand)), bufferOf(claim.operand));
            }
            const BufferId id = claims_[at].buffer;
            if (nameOf(claim.operand) != names_.of(id)) {
                return add(claim.size.line,
                           fmt::format("the log claims {} where the plan claims {}", labelOf(claim.operand),
                                       names_.of(id)),
                           stepOfClaim(id), id, bufferOf(claim.operand));
            }
            if (!hasSameReleases(claim, claims_[at])) {
                return;
            }
        }
        if (logged_.capacity && logged_.claims.size() < claims_.size()) {
            const BufferId id = claims_[logged_.claims.size()].buffer;
            add(logged_.capacity->line,
                fmt::format("the plan claims {}, and the log has no further claim", names_.of(id)),
                stepOfClaim(id), id);
        }
    }

    bool hasSameReleases(const PlanningLog::Claim& claim, PlannedClaim planned) {
        for (const auto& [operand, line] : claim.releases) {
            if (planned.releases.erase(nameOf(operand)) == 0) {
                add(line,
                    fmt::format("the log releases {} just before it claims {}, and the plan does not",
                                labelOf(operand), labelOf(claim.operand)),
                    stepOfClaim(planned.buffer), bufferOf(operand), planned.buffer);
                return false;
            }
        }
        if (!planned.releases.empty()) {
            const auto& [name, id] = *planned.releases.begin();
            add(claim.size.line,
                fmt::format("the log still holds {} when it claims {}, and the plan has released it", name,
                            labelOf(claim.operand)),
                stepOfClaim(planned.buffer), id, planned.buffer);
        }
        return planned.releases.empty();
    }

    void compareBlocks() {
        std::multimap<std::string, BufferId> unmatched = buffers_;
        for (const PlanningLog::Claim& claim : logged_.claims) {
            const std::string name = nameOf(claim.operand);
            const auto match = unmatched.lower_bound(name);
            if (match == unmatched.end() || match->first != name) {
                result_.hasSameBuffers = false;
                continue;
            }
            compareBlock(claim, match->second);
            unmatched.erase(match);
        }
        result_.hasSameBuffers = result_.hasSameBuffers && unmatched.empty();
    }

    void compareBlock(const PlanningLog::Claim& claim, BufferId id) {
        const Bytes size = plan_.schedule.buffers[id].size;
        result_.hasSameBuffers = result_.hasSameBuffers && claim.offset && claim.size.bytes == size;
        if (claim.size.bytes != size) {
            add(claim.size.line,
                fmt::format("{} has {} in the log, and {} in the plan", labelOf(claim.operand),
                            counted(claim.size.bytes.value, "byte"), groupedDigits(size.value)),
                stepOfClaim(id), id);
        }
        if (!claim.offset) {
            return;
        }
        result_.offsets[id] = claim.offset->bytes;
        if (claim.offset->bytes != plan_.offsets[id]) {
            add(claim.offset->line,
                fmt::format("{} lies at offset {} in the log, and at {} in the plan", labelOf(claim.operand),
                            groupedDigits(claim.offset->bytes.value), groupedDigits(plan_.offsets[id].value)),
                stepOfClaim(id), id);
        }
    }

    void compareCapacity() {
        if (!logged_.capacity) {
            return;
        }
        const auto [capacity, line] = *logged_.capacity;
        const ArenaUsage none{.peakStep = StepIndex()};
        const ArenaUsage& usage = planned_.valid() ? plan_.arenas[planned_] : none;
        if (capacity != usage.bytes) {
            add(line,
                fmt::format("the capacity is {} in the log, and {} in the plan",
                            counted(capacity.value, "byte"), groupedDigits(usage.bytes.value)),
                usage.peakStep, {});
        }
        const auto sticksOut = std::ranges::find_if(logged_.claims, [&](const PlanningLog::Claim& claim) {
            return claim.offset && claim.offset->bytes + claim.size.bytes > logged_.capacity->bytes;
        });
        if (sticksOut != logged_.claims.end()) {
            result_.hasSameBuffers = false;
            const BufferId id = bufferOf(sticksOut->operand);
            add(line, fmt::format("{} ends beyond the log's own capacity", labelOf(sticksOut->operand)),
                stepOfClaim(id), id);
        }
    }

    const Plan& plan_;
    const LogNames& names_;
    const PlanningLog::Arena& logged_;
    ArenaIndex planned_;
    const std::string& name_;
    std::vector<PlannedClaim> claims_;
    std::multimap<std::string, BufferId> buffers_;  ///< Disposable tensors share their names.
    ArenaComparison result_;
};

}  // namespace

LogNames::LogNames(const Schedule& schedule) : schedule_(schedule) {
    for (const GraphIndex index : schedule.model->graphs.indexes()) {
        const Graph& graph = schedule.model->graphs[index];
        const Mode mode = index == schedule.entry ? schedule.options.training.mode : Mode::Inference;
        const LoweredGraph lowered(graph, mode);
        std::erase(orders_.emplace_back(lowered.executionOrder()), graph.operators.nextIndex());
        std::vector<std::string>& names = operands_.emplace_back();
        for (const LoweredOperand& operand : lowered.operands) {
            if (operand.tensor >= graph.tensors.nextIndex()) {
                names.emplace_back(operand.tensor == graph.tensors.nextIndex() ? "y_true" : "loss");
            } else if (operand.copiedFor.valid()) {
                names.push_back(fmt::format("op{}.t{}", operand.copiedFor, operand.tensor));
            } else {
                names.push_back(fmt::format("t{}", operand.tensor));
            }
        }
    }
}

std::string LogNames::of(GraphIndex graph, PlanningLog::OperandNumber operand) const {
    return operand < std::ssize(operands_[graph]) ? operands_[graph][static_cast<std::size_t>(operand)]
                                                  : fmt::format("%{}", operand);
}

std::string LogNames::of(BufferId buffer) const {
    const Buffer& named = schedule_.buffers[buffer];
    const bool isOfConstant = named.storage == Storage::Carried || named.role == Role::Gradient;
    return isOfConstant || !named.tensor.valid() ? named.key : fmt::format("t{}", named.tensor);
}

ArenaComparison compareArena(const Plan& plan, const LogNames& names, const PlanningLog::Arena& logged,
                             ArenaIndex planned, const std::string& name) {
    return ArenaComparer(plan, names, logged, planned, name).compare();
}

}  // namespace arenascope::onert

#include "app/commands/command.h"
#include "app/commands/progress.h"
#include "core/base/stop_signals.h"
#include "core/formats/buffer_csv.h"
#include "core/planning/planners/geometry.h"
#include "core/planning/planners/interruptible.h"
#include "core/planning/planners/load.h"
#include "core/planning/planners/optimal.h"

namespace arenascope {
namespace {

struct PackResult {
    planners::ItemOffsets offsets;
    Bytes height;
    Bytes lowerBound;
    Bytes provedBound;            ///< At least the lower bound.
    bool plannerFinished = true;  ///< If not, the offsets are those of a quick pass of the optimal planner.
};

std::string packQuality(const PackResult& result) {
    if (result.height <= result.provedBound) {
        return result.height <= result.lowerBound ? "proved optimal: it meets the lower bound"
                                                  : "proved optimal: the search ruled out anything smaller";
    }
    const Bytes excess = result.height - result.lowerBound;
    return fmt::format("{} ({:.3g} %) above the lower bound; not proved optimal", exactSize(excess),
                       100 * planners::partOf(excess, result.lowerBound));
}

class PackCommand : public Command {
public:
    explicit PackCommand(Flags& flags) {
        flags.input(
            "BUFFERS", input_,
            "A CSV file with the columns id, lower, upper and size, and perhaps alignment, gaps and offset",
            Flags::Required);
        flags.choice<Planner>("planner", planner_, "Default: optimal");
        flags.size("--capacity", capacity_,
                   "Stop as soon as the buffers fit this size; end with 1 if they do not");
        flags.number("--time-limit", timeLimit_,
                     "Search for up to this many seconds, and not for a set amount of work");
        flags.output("-o,--output", output_, "Write the buffers with their offsets (.csv)");
    }

    ExitStatus run() override {
        require(timeLimit_.value_or(0) >= 0, "--time-limit: the seconds cannot be negative");
        require(output_.empty() || extensionOf(output_) == ".csv",
                "{}: pack writes .csv files; `arenascope plan` makes reports of them", output_.string());
        const StopSignals signals;
        std::optional<Progress> progress(std::in_place, "Packing", "keeps the best so far");
        const BufferCsv buffers(readFile(input_), input_.string());
        Problem problem = buffers.problem();
        problem.capacity = capacity_;
        problem.timeLimit = timeLimit_;
        const PackResult result = pack(problem, buffers.stays(), *progress);
        if (const auto collision =
                buffers.findCollision(problem, [&](ItemIndex index) { return result.offsets[index]; })) {
            throw RunError(*collision + "; this is a fault of the planner");
        }
        if (!output_.empty()) {
            writeFile(output_, buffers.withOffsets(result.offsets));
        }
        progress.reset();
        if (StopSignals::received() != 0) {
            fmt::print(stderr, "arenascope: interrupted; keeping the best placement so far\n");
        }
        report(buffers, problem, result);
        if (StopSignals::received() != 0 && StopSignals::received() != SIGINT) {
            StopSignals::endProgram();
        }
        return capacity_ && result.height > *capacity_ ? ExitStatus::CheckFailed : ExitStatus::Done;
    }

private:
    [[nodiscard]] PackResult pack(const Problem& problem, const planners::Stays& stays,
                                  Progress& progress) const {
        PackResult result;
        if (planner_ == Planner::Optimal) {
            const auto onImprovement = [&](Bytes height, Bytes bound) {
                result.lowerBound = bound;
                progress.update(
                    fmt::format("{:.3g} % above the bound", 100 * planners::partOf(height - bound, bound)));
            };
            Placement placement = stays.empty()
                                      ? planners::placeOptimal(problem, {}, StopSignals::token(),
                                                               planners::Patience::Thorough, onImprovement)
                                      : planners::placeWithGaps(problem, stays, StopSignals::token());
            result.offsets = std::move(placement.offsets);
            result.provedBound = placement.provedBound;
        } else {
            require(!planners::pinsAnItemWithGaps(problem, stays),
                    "{}: buffers with gaps are pinned, which needs --planner optimal", input_.string());
            result = packWithoutSearch(problem, progress);
        }
        if (!stays.empty()) {
            result.lowerBound = planners::lowerBoundWithGaps(problem, stays);
        }
        result.height = planners::heightOf(problem, result.offsets);
        result.provedBound = std::max(result.provedBound, result.lowerBound);
        return result;
    }

    [[nodiscard]] PackResult packWithoutSearch(const Problem& problem, Progress& progress) const {
        const planners::Effort effort(std::numeric_limits<planners::Work>::max(), timeLimit_,
                                      StopSignals::token());
        const planners::Timeline timeline(problem);
        PackResult result{.lowerBound = planners::Load(problem, timeline).lowerBound};
        std::optional<planners::ItemOffsets> offsets =
            planners::tryToPlace(planner_, problem, timeline, effort, [&](std::size_t placed) {
                progress.updateShare(static_cast<double>(placed) / static_cast<double>(problem.items.size()));
            });
        result.plannerFinished = offsets.has_value();
        if (!offsets) {
            std::stop_source afterFirstPass;
            afterFirstPass.request_stop();
            offsets = place(Planner::Optimal, problem, {}, afterFirstPass.get_token()).offsets;
        }
        result.offsets = std::move(*offsets);
        return result;
    }

    void report(const BufferCsv& buffers, const Problem& problem, const PackResult& result) const {
        const auto pins =
            std::ranges::count_if(problem.items, [](const Item& item) { return item.pinned.has_value(); });
        fmt::print("{}: {}{}, planner {}\n", printable(input_.filename().string()),
                   counted(std::ssize(problem.items), "buffer"),
                   pins == 0 ? "" : fmt::format(" ({} pinned by the column 'offset')", groupedDigits(pins)),
                   nameOf(result.plannerFinished ? planner_ : Planner::Optimal));
        if (!result.plannerFinished) {
            fmt::print(
                "{} was stopped before it had placed them all, so this is one quick pass of optimal.\n",
                nameOf(planner_));
        }
        if (buffers.endsIncluded()) {
            fmt::print("The column 'end' is each buffer's last time alive, as MiniMalloc reads it.\n");
        }
        if (!buffers.stays().empty() && planner_ != Planner::Optimal) {
            fmt::print("Only --planner optimal puts buffers into each other's gaps.\n");
        }
        fmt::print("arena        {}\nlower bound  {}\nquality      {}\n", exactSize(result.height),
                   exactSize(result.lowerBound), packQuality(result));
        if (capacity_) {
            fmt::print("capacity     {}\nanswer       {}\n", exactSize(*capacity_),
                       answer(result, *capacity_));
        }
    }

    [[nodiscard]] std::string answer(const PackResult& result, Bytes capacity) const {
        if (result.height <= capacity) {
            return fmt::format("fits, with {} to spare", exactSize(capacity - result.height));
        }
        if (capacity < result.provedBound) {
            return capacity < result.lowerBound ? fmt::format("impossible: the lower bound is {} more",
                                                              exactSize(result.lowerBound - capacity))
                                                : "impossible: the search ruled out every placement";
        }
        return fmt::format("undecided: this placement is {} too large; try {}",
                           exactSize(result.height - capacity),
                           planner_ == Planner::Optimal ? "a longer --time-limit" : "--planner optimal");
    }

    Path input_;
    Path output_;
    Planner planner_ = Planner::Optimal;
    std::optional<Bytes> capacity_;
    std::optional<double> timeLimit_;
};

const CommandEntry packEntry("pack", "Give offsets to a list of buffers, in as few bytes as possible",
                             makeCommand<PackCommand>);

}  // namespace
}  // namespace arenascope

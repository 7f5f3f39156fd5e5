#include <csignal>

#include "app/commands/command.h"
#include "core/formats/buffer_csv.h"
#include "core/planning/planners/geometry.h"
#include "core/planning/planners/load.h"
#include "core/planning/planners/optimal.h"

namespace arenascope {
namespace {

/// While it lives, the first Ctrl-C asks for a stop. A second one ends the program as usual.
class StopOnInterrupt {
public:
    StopOnInterrupt() {
        struct sigaction action {};
        action.sa_handler = [](int /*signal*/) { source.request_stop(); };
        action.sa_flags = SA_RESETHAND;
        sigaction(SIGINT, &action, &before_);
    }
    StopOnInterrupt(const StopOnInterrupt&) = delete;
    StopOnInterrupt& operator=(const StopOnInterrupt&) = delete;
    ~StopOnInterrupt() { sigaction(SIGINT, &before_, nullptr); }

    static inline std::stop_source source;

private:
    struct sigaction before_ {};
};

struct PackResult {
    Bytes height;
    Bytes lowerBound;
    Bytes provedBound;  ///< At least the lower bound.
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
        const BufferCsv buffers(readFile(input_), input_.string());
        Problem problem = buffers.problem();
        problem.capacity = capacity_;
        problem.timeLimit = timeLimit_;
        const bool hasGaps = !buffers.stays().empty();
        const Placement placement = placeUntilInterrupted(problem, buffers.stays());
        if (const auto collision =
                buffers.findCollision(problem, [&](ItemIndex index) { return placement.offsets[index]; })) {
            throw RunError(*collision + "; this is a fault of the planner");
        }
        if (!output_.empty()) {
            writeFile(output_, buffers.withOffsets(placement.offsets));
        }
        const Bytes bound = hasGaps ? planners::lowerBoundWithGaps(problem, buffers.stays())
                                    : planners::Load(problem, planners::Timeline(problem)).lowerBound;
        const PackResult result{planners::heightOf(problem, placement.offsets), bound,
                                std::max(bound, placement.provedBound)};
        const auto pins =
            std::ranges::count_if(problem.items, [](const Item& item) { return item.pinned.has_value(); });
        fmt::print("{}: {}{}, planner {}\n", printable(input_.filename().string()),
                   counted(std::ssize(problem.items), "buffer"),
                   pins == 0 ? "" : fmt::format(" ({} pinned by the column 'offset')", groupedDigits(pins)),
                   nameOf(planner_));
        if (buffers.endsIncluded()) {
            fmt::print("The column 'end' is each buffer's last time alive, as MiniMalloc reads it.\n");
        }
        if (hasGaps && planner_ != Planner::Optimal) {
            fmt::print("Only --planner optimal puts buffers into each other's gaps.\n");
        }
        fmt::print("arena        {}\nlower bound  {}\nquality      {}\n", exactSize(result.height),
                   exactSize(bound), packQuality(result));
        if (capacity_) {
            fmt::print("capacity     {}\nanswer       {}\n", exactSize(*capacity_),
                       answer(result, *capacity_));
        }
        return capacity_ && result.height > *capacity_ ? ExitStatus::CheckFailed : ExitStatus::Done;
    }

private:
    [[nodiscard]] Placement placeUntilInterrupted(const Problem& problem,
                                                  const planners::Stays& stays) const {
        if (planner_ != Planner::Optimal) {
            require(!planners::pinsAnItemWithGaps(problem, stays),
                    "{}: buffers with gaps are pinned, which needs --planner optimal", input_.string());
            return place(planner_, problem);
        }
        const StopOnInterrupt guard;
        const std::stop_token stop = StopOnInterrupt::source.get_token();
        Placement placement = stays.empty()
                                  ? planners::placeOptimal(problem, {}, stop, planners::Patience::Thorough)
                                  : planners::placeWithGaps(problem, stays, stop);
        if (stop.stop_requested()) {
            fmt::print(stderr, "arenascope: interrupted; keeping the best placement so far\n");
        }
        return placement;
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

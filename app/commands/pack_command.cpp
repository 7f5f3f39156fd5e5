#include "app/commands/command.h"
#include "app/commands/progress.h"
#include "core/base/system/stop_signals.h"
#include "core/formats/buffer_csv.h"
#include "core/workflows/pack.h"

namespace arenascope {
namespace {

std::string packQuality(const Packing& result) {
    if (result.height <= result.provedBound) {
        return result.height <= result.lowerBound ? "proved optimal: it meets the lower bound"
                                                  : "proved optimal: the search ruled out anything smaller";
    }
    const Bytes excess = result.height - result.lowerBound;
    return fmt::format("{} ({:.3g} %) above the lower bound; not proved optimal", exactSize(excess),
                       result.percentAboveBound());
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
        const Packing result = packBuffers(
            buffers, {planner_, capacity_, timeLimit_},
            [&](std::string state) { progress->update(std::move(state)); }, StopSignals::token());
        if (!output_.empty()) {
            writeFile(output_, buffers.withOffsets(result.offsets));
        }
        progress.reset();
        if (StopSignals::received() != 0) {
            printAside("arenascope: interrupted; keeping the best placement so far\n");
        }
        report(buffers, result);
        if (StopSignals::received() != 0 && StopSignals::received() != SIGINT) {
            StopSignals::endProgram();
        }
        return capacity_ && result.height > *capacity_ ? ExitStatus::CheckFailed : ExitStatus::Done;
    }

private:
    void report(const BufferCsv& buffers, const Packing& result) const {
        const Problem& problem = result.problem;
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
        if (!problem.stays.empty() && planner_ != Planner::Optimal) {
            fmt::print("Only --planner optimal puts buffers into each other's gaps.\n");
        }
        fmt::print("arena        {}\nlower bound  {}\nquality      {}\n", exactSize(result.height),
                   exactSize(result.lowerBound), packQuality(result));
        if (capacity_) {
            fmt::print("capacity     {}\nanswer       {}\n", exactSize(*capacity_),
                       answer(result, *capacity_));
        }
    }

    [[nodiscard]] std::string answer(const Packing& result, Bytes capacity) const {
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

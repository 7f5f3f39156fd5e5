#include "core/workflows/own_planner.h"

#include <cstdlib>
#include <mutex>

#include "core/base/shell_command.h"
#include "core/base/stop_signals.h"
#include "core/formats/arena_csv.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/placement.h"

namespace arenascope {
namespace {

/// Puts off the end that a signal asks for until all that is made after this has been cleaned up.
class DeferredSignals {
public:
    DeferredSignals() = default;
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals() {
        signals_.reset();
        if (StopSignals::received() != 0) {
            StopSignals::endProgram();
        }
    }

private:
    static inline std::mutex oneAtATime;  // Signal handlers belong to the whole process.
    std::scoped_lock<std::mutex> turn_{oneAtATime};
    std::optional<StopSignals> signals_{std::in_place};
};

/// Only this user can enter it, and it goes with all that it holds.
class ExchangeFolder {
public:
    ExchangeFolder() {
        std::string name = std::filesystem::temp_directory_path() / "arenascope-XXXXXX";
        require(mkdtemp(name.data()) != nullptr, "cannot make the folder {}", name);
        path_ = name;
    }
    ExchangeFolder(const ExchangeFolder&) = delete;
    ExchangeFolder& operator=(const ExchangeFolder&) = delete;
    ~ExchangeFolder() {
        std::error_code ignored;
        remove_all(path_, ignored);
    }

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

/// Whether the command had that placeholder.
bool fillIn(std::string& command, std::string_view placeholder, const Path& file) {
    const std::string word = shellPath(file);
    bool found = false;
    for (std::size_t at = 0; (at = command.find(placeholder, at)) != std::string::npos; at += word.size()) {
        command.replace(at, placeholder.size(), word);
        found = true;
    }
    return found;
}

std::string answerOf(const PlannerCommand& command, const std::string& problem, const std::stop_token& stop) {
    const DeferredSignals signals;
    const ExchangeFolder folder;
    const Path input = folder.path() / "buffers.csv";
    const Path written = folder.path() / "offsets.csv";
    writeFile(input, problem);
    std::string line = command.text;
    fillIn(line, "{input}", input);
    const bool writesFile = fillIn(line, "{output}", written);
    // An answer may repeat the problem's columns, and the folder holds the problem too.
    const Bytes limit = std::max(Bytes(std::int64_t{64} << 20), Bytes(problem.size()) * 4);
    std::string printed = runShellCommand({"the planner command", line, input, folder.path(), limit}, stop);
    if (!writesFile) {
        return printed;
    }
    require(is_regular_file(written), "the planner command did not write its {{output}}");
    return readFile(written);
}

}  // namespace

PlanPtr withOffsetsFrom(const Plan& plan, const Path& file, std::string_view arena) {
    IndexedVector<BufferId, Bytes> offsets = plan.offsets;
    readArenaOffsets(readFile(file), file.string(), plan.schedule, plannedArenaNamed(plan.schedule, arena),
                     offsets);
    return withOffsets(plan, std::move(offsets));
}

PlanPtr withPlanner(const Plan& plan, const PlannerCommand& command, const std::stop_token& stop) {
    require(!trimmed(command.text).empty(), "the planner command is empty");
    IndexedVector<BufferId, Bytes> offsets = plan.offsets;
    for (const ArenaIndex arena : plannedArenas(plan.schedule)) {
        readArenaOffsets(answerOf(command, arenaCsv(plan.schedule, arena), stop),
                         "the planner command's output", plan.schedule, arena, offsets);
    }
    return withOffsets(plan, std::move(offsets));
}

}  // namespace arenascope

#include "core/workflows/own_planner.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "core/formats/arena_csv.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/placement.h"

namespace arenascope {
namespace {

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

/// The status as `waitpid` gives it. A command that can be stopped gets a process group, so that all of it
/// ends; any other stays in ours, and so gets the user's Ctrl-C.
int runInShell(std::string command, const Path& input, const Path& output, const std::stop_token& stop) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                     S_IRUSR | S_IWUSR);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, stop.stop_possible() ? POSIX_SPAWN_SETPGROUP : 0);
    std::string shell = "/bin/sh";
    std::string flag = "-c";
    const std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, shell.c_str(), &files, &attributes, words.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    require(error == 0, "cannot start {}: {}", shell, std::generic_category().message(error));
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (stop.stop_requested()) {
            kill(-child, SIGKILL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return status;
}

std::string answerOf(const PlannerCommand& command, const std::string& problem, const std::stop_token& stop) {
    const ExchangeFolder folder;
    const Path input = folder.path() / "buffers.csv";
    const Path written = folder.path() / "offsets.csv";
    const Path printed = folder.path() / "printed.csv";
    writeFile(input, problem);
    std::string line = command.text;
    fillIn(line, "{input}", input);
    const bool writesFile = fillIn(line, "{output}", written);
    const int status = runInShell(line, input, printed, stop);
    require(WIFEXITED(status), "the planner command was ended by signal {}", WTERMSIG(status));
    require(WEXITSTATUS(status) == 0, "the planner command ended with status {}", WEXITSTATUS(status));
    require(!writesFile || exists(written), "the planner command did not write its {{output}}");
    return readFile(writesFile ? written : printed);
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

#include "core/base/shell_command.h"

#include <array>
#include <chrono>
#include <fcntl.h>
#include <optional>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/stop_signals.h"

namespace arenascope {
namespace {

constexpr std::chrono::milliseconds shellPollInterval{2};

/// A shell in a process group of its own, so that all of a pipeline can be ended.
class RunningShell {
public:
    RunningShell(std::string line, const Path& input) {
        std::array<int, 2> ends{};
        require(pipe2(ends.data(), O_CLOEXEC) == 0, "cannot make a pipe: {}",
                std::generic_category().message(errno));
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        std::string shell = "/bin/sh";
        std::string flag = "-c";
        const std::array<char*, 4> words{shell.data(), flag.data(), line.data(), nullptr};
        const int error = posix_spawn(&id_, shell.c_str(), &files, &attributes, words.data(), environ);
        posix_spawn_file_actions_destroy(&files);
        posix_spawnattr_destroy(&attributes);
        close(ends[1]);
        output_ = ends[0];
        if (error != 0) {
            close(output_);
            fail("cannot start {}: {}", shell, std::generic_category().message(error));
        }
    }
    RunningShell(const RunningShell&) = delete;
    RunningShell& operator=(const RunningShell&) = delete;
    ~RunningShell() {
        kill(-id_, SIGKILL);
        close(output_);
        waitpid(id_, nullptr, 0);
    }

    /// Absent while it runs. The shell is not reaped yet, so that nobody else can get its group's number.
    [[nodiscard]] std::optional<siginfo_t> ending() const {
        siginfo_t info{};
        const bool failed = waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0;
        require(!failed, "cannot wait for the shell: {}", std::generic_category().message(errno));
        return info.si_pid == 0 ? std::nullopt : std::optional(info);
    }

    /// Waits a moment for more output, and tells whether there was any.
    bool readInto(std::string& text) const {
        pollfd waiting{.fd = output_, .events = POLLIN};
        if (poll(&waiting, 1, static_cast<int>(shellPollInterval.count())) <= 0) {
            return false;
        }
        std::array<char, std::size_t{1} << 16> chunk{};
        const ssize_t size = read(output_, chunk.data(), chunk.size());
        if (size <= 0) {
            std::this_thread::sleep_for(shellPollInterval);
            return false;
        }
        text.append(chunk.data(), static_cast<std::size_t>(size));
        return true;
    }

    /// Passes the signal on, and leaves the command a moment to remove files of its own.
    void interrupt(int signal) const {
        constexpr std::chrono::milliseconds grace{500};
        kill(-id_, signal);
        const auto deadline = std::chrono::steady_clock::now() + grace;
        for (std::string dropped; std::chrono::steady_clock::now() < deadline; dropped.clear()) {
            pollfd waiting{.fd = output_, .events = POLLIN};
            // The shell may end before its children, which hold the pipe until they do.
            if (!readInto(dropped) && ending() && poll(&waiting, 1, 0) > 0) {
                return;
            }
        }
    }

private:
    pid_t id_ = 0;
    int output_ = -1;
};

Bytes bytesInFolder(const Path& folder) {
    Bytes bytes;
    std::error_code gone;
    for (std::filesystem::directory_iterator file(folder, gone), end; file != end; file.increment(gone)) {
        const std::uintmax_t size = file->file_size(gone);
        bytes += gone ? 0_B : Bytes(size);
    }
    return bytes;
}

}  // namespace

std::string runShellCommand(ShellCommand command, const std::stop_token& stop) {
    const RunningShell shell(std::move(command.line), command.input);
    std::string printed;
    while (true) {
        if (stop.stop_requested() || StopSignals::received() != 0) {
            shell.interrupt(StopSignals::received() != 0 ? StopSignals::received() : SIGTERM);
            fail("{} was ended by a signal", command.name);
        }
        // Asked first, so that all that it printed before its end is still read.
        const std::optional<siginfo_t> ending = shell.ending();
        const bool printsMore = shell.readInto(printed);
        require(std::max(Bytes(printed.size()), bytesInFolder(command.folder)) <= command.largestOutput,
                "{} wrote more than the limit of {}", command.name, roundedSize(command.largestOutput));
        if (ending && !printsMore) {
            require(ending->si_code == CLD_EXITED, "{} was ended by signal {}", command.name,
                    ending->si_status);
            require(ending->si_status == 0, "{} ended with status {}", command.name, ending->si_status);
            return printed;
        }
    }
}

}  // namespace arenascope

#include "core/base/system/shell_command.h"

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/group.hpp>
#include <boost/process/io.hpp>
#include <mutex>
#include <thread>

#include "core/base/error.h"
#include "core/base/system/stop_signals.h"
#include "core/base/text.h"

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

ShellAnswer runShellCommand(const ShellCommand& command, const std::stop_token& stop) {
    using namespace std::chrono_literals;
    namespace process = boost::process;
    const DeferredSignals signals;
    const ExchangeFolder folder;
    const Path input = folder.path() / "buffers.csv";
    const Path output = folder.path() / "offsets.csv";
    const Path printed = folder.path() / "printed.txt";
    writeFile(input, command.input);
    process::group pipeline;  // Ends all its processes when it goes.
    process::child shell(process::exe = "/bin/sh", process::args = {"-c", command.line(input, output)},
                         (process::std_in < input.string()), (process::std_out > printed.string()), pipeline);
    for (bool isRunning = true; isRunning; std::this_thread::sleep_for(2ms)) {
        if (const int signal = StopSignals::received(); signal != 0 || stop.stop_requested()) {
            killpg(pipeline.native_handle(), signal != 0 ? signal : SIGTERM);
            std::this_thread::sleep_for(200ms);  // It may have files of its own to remove.
            fail("{} was ended by a signal", command.name);
        }
        isRunning = shell.running();
        require(bytesInFolder(folder.path()) <= command.largestOutput, "{} wrote more than the limit of {}",
                command.name, roundedSize(command.largestOutput));
    }
    require(shell.exit_code() == 0, "{} ended with {} {}", command.name,
            WIFEXITED(shell.native_exit_code()) ? "status" : "signal", shell.exit_code());
    return {readFile(printed), is_regular_file(output) ? std::optional(readFile(output)) : std::nullopt};
}

}  // namespace arenascope

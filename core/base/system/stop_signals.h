#pragma once

#include <array>
#include <csignal>
#include <stop_token>

namespace arenascope {

/// For work that has something to keep or to clean up when it is stopped. While this lives, Ctrl-C, `kill`
/// and the closing of the terminal only ask the work to stop. A second Ctrl-C ends the program at once; the
/// other signals often come twice by themselves.
class StopSignals {
public:
    StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals();

    [[nodiscard]] static std::stop_token token();

    /// The signal that asked for the stop, or 0.
    [[nodiscard]] static int received();

    /// Ends the program as that signal would have, so that a calling script stops too.
    static void endProgram();

private:
    static constexpr std::array numbers{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    std::array<void (*)(int), numbers.size()> before_{};
};

}  // namespace arenascope

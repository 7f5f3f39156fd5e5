#include "app/commands/progress.h"

#include <csignal>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace arenascope {
namespace {

using namespace std::chrono_literals;

constexpr auto silentTime = 2s;
constexpr auto pauseOnTerminal = 250ms;
constexpr auto pauseInLog = 10s;

/// A line that wraps could not be erased.
std::size_t widestLine() {
    constexpr std::size_t usualColumns = 80;
    winsize size{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col > 0 ? size.ws_col : usualColumns) - 1;
}

}  // namespace

Progress::Progress(std::string activity, std::string onInterrupt)
    : activity_(std::move(activity)), onInterrupt_(std::move(onInterrupt)) {
    // The thread inherits a full mask. Signals then go to the main thread, which holds them back while it
    // replaces a file.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    thread_ = std::jthread([this](const std::stop_token& ended) { showUntil(ended); });
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Progress::update(std::string state) {
    const std::scoped_lock lock(mutex_);
    state_ = std::move(state);
}

void Progress::updateShare(double done) {
    update(fmt::format("{:.0f} %", 100 * done));
}

void Progress::showUntil(const std::stop_token& ended) {
    constexpr std::string_view erase = "\r\033[K";
    const bool onTerminal = isatty(STDERR_FILENO) != 0;
    const auto started = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    const auto endsWithin = [&](std::chrono::milliseconds time) {
        return sleeper_.wait_for(lock, ended, time, [&] { return ended.stop_requested(); });
    };
    if (endsWithin(silentTime)) {
        return;
    }
    do {
        const std::string line =
            fmt::format("{}{}{} ({} s; Ctrl-C {})", activity_, state_.empty() ? "" : ": ", state_,
                        (std::chrono::steady_clock::now() - started) / 1s, onInterrupt_);
        if (onTerminal) {
            fmt::print(stderr, "{}{}", erase, line.substr(0, widestLine()));
        } else {
            fmt::print(stderr, "{}\n", line);
        }
    } while (!endsWithin(onTerminal ? pauseOnTerminal : pauseInLog));
    fmt::print(stderr, "{}", onTerminal ? erase : "");
}

}  // namespace arenascope

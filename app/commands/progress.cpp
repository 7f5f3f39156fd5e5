#include "app/commands/progress.h"

#include <fmt/format.h>

#include "app/commands/command.h"
#include "core/base/system/process.h"

namespace arenascope {
namespace {

using namespace std::chrono_literals;

constexpr auto silentTime = 2s;
constexpr auto pauseOnTerminal = 250ms;
constexpr auto pauseInLog = 10s;

}  // namespace

Progress::Progress(std::string activity, std::string onInterrupt)
    : activity_(std::move(activity)),
      onInterrupt_(std::move(onInterrupt)),
      thread_(threadWithoutSignals([this](const std::stop_token& ended) { showUntil(ended); })) {}

void Progress::update(std::string state) {
    const std::scoped_lock lock(mutex_);
    state_ = std::move(state);
}

void Progress::updateShare(double done) {
    update(fmt::format("{:.0f} %", 100 * done));
}

void Progress::showUntil(const std::stop_token& ended) {
    constexpr std::string_view erase = "\r\033[K";
    const bool onTerminal = terminalColumns().has_value();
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
            // A line that wraps could not be erased.
            printAside("{}{}", erase, line.substr(0, terminalColumns().value_or(1) - 1));
        } else {
            printAside("{}\n", line);
        }
    } while (!endsWithin(onTerminal ? pauseOnTerminal : pauseInLog));
    printAside("{}", onTerminal ? erase : "");
}

}  // namespace arenascope

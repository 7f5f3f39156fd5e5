#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace arenascope {

/// While it lives, it tells on standard error what the program is busy with. Work that ends within two
/// seconds leaves no trace. A terminal gets one line that is kept up to date and then erased; a log gets a
/// line now and then. Print nothing else until it is gone.
class Progress {
public:
    /// `onInterrupt` completes the sentence "Ctrl-C ...".
    explicit Progress(std::string activity, std::string onInterrupt = "cancels");

    /// How far the work has come, such as "40 %".
    void update(std::string state);
    void updateShare(double done);  ///< From 0 to 1.

private:
    void showUntil(const std::stop_token& ended);

    std::string activity_;
    std::string onInterrupt_;
    std::mutex mutex_;
    std::condition_variable_any sleeper_;
    std::string state_;
    std::jthread thread_;  ///< The last member, so that it ends before the others do.
};

/// For work that cannot tell how far it has come.
template <typename Work>
auto withProgress(std::string activity, const Work& work) {
    const Progress progress(std::move(activity));
    return work();
}

}  // namespace arenascope

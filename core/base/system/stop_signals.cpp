#include "core/base/system/stop_signals.h"

#include <cstdio>

namespace arenascope {
namespace {

volatile std::sig_atomic_t receivedSignal = 0;
std::stop_source stopBySignal;

void requestStopBySignal(int number) {
    receivedSignal = number;
    stopBySignal.request_stop();
    if (number == SIGINT) {
        std::signal(number, SIG_DFL);
    }
}

}  // namespace

StopSignals::StopSignals() {
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        before_[index] = std::signal(numbers[index], requestStopBySignal);
        // Under nohup a hang-up is ignored, and should stay so.
        if (numbers[index] == SIGHUP && before_[index] == SIG_IGN) {
            std::signal(SIGHUP, SIG_IGN);
        }
    }
}

StopSignals::~StopSignals() {
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        std::signal(numbers[index], before_[index]);
    }
}

std::stop_token StopSignals::token() {
    return stopBySignal.get_token();
}

int StopSignals::received() {
    return receivedSignal;
}

void StopSignals::endProgram() {
    std::fflush(stdout);
    std::signal(receivedSignal, SIG_DFL);
    std::raise(receivedSignal);
}

}  // namespace arenascope

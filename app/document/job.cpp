#include "app/document/job.h"

#include "app/document/wording.h"
#include "core/base/error.h"

namespace arenascope {

Job::~Job() {
    if (!completes_) {
        stop_.request_stop();
    }
    threads_.waitForDone();
}

void Job::start(const QString& label, Work work) {
    std::exchange(stop_, {}).request_stop();
    label_ = label;
    busy_ = true;
    threads_.start([this, number = ++latest_, work = std::move(work), stop = stop_.get_token()] {
        Finish handOver;
        try {
            handOver = work(stop);
        } catch (const std::exception& error) {
            handOver = [this, message = adviceText(sentenceOf(error))] { emit failed(message); };
        }
        QMetaObject::invokeMethod(
            this, [this, number, handOver] { finish(number, handOver); }, Qt::QueuedConnection);
    });
    emit busyChanged();
}

void Job::finish(std::uint64_t number, const Finish& handOver) {
    if (number == latest_) {
        busy_ = false;
        handOver();
        emit busyChanged();
    }
}

void Job::cancel() {
    if (onCancel_ == OnCancel::Finish) {
        stop_.request_stop();
    } else if (busy_) {
        abandon();
        emit dropped();
    }
}

void Job::abandon() {
    stop_.request_stop();
    ++latest_;
    if (std::exchange(busy_, false)) {
        emit busyChanged();
    }
}

}  // namespace arenascope

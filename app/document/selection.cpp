#include "app/document/selection.h"

namespace arenascope {

void Selection::select(BufferId buffer, std::vector<BufferId> related) {
    if (buffer != buffer_ || related != related_) {
        buffer_ = buffer;
        related_ = std::move(related);
        emit bufferChanged();
    }
}

void Selection::hover(BufferId buffer) {
    if (std::exchange(hovered_, buffer) != buffer) {
        emit hoverChanged();
    }
}

void Selection::setStep(StepIndex step) {
    if (std::exchange(step_, step) != step) {
        emit stepChanged();
    }
}

void Selection::goTo(BufferId buffer, std::vector<BufferId> related) {
    select(buffer, std::move(related));
    emit revealAsked();
}

}  // namespace arenascope

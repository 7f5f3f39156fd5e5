#pragma once

#include <QObject>

#include "core/planning/buffer.h"

namespace arenascope {

/// The selected buffer, the one under the pointer and the current step, which all views of a plan share.
class Selection : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] BufferId buffer() const { return buffer_; }
    [[nodiscard]] BufferId hovered() const { return hovered_; }
    [[nodiscard]] StepIndex step() const { return step_; }

    /// Buffers that belong with the selected one: the others of a finding, or the neighbours in its way.
    [[nodiscard]] const std::vector<BufferId>& related() const { return related_; }

    void select(BufferId buffer, std::vector<BufferId> related = {});
    void hover(BufferId buffer);
    void setStep(StepIndex step);

    /// Selects, and asks the views to bring the buffer into sight.
    void goTo(BufferId buffer, std::vector<BufferId> related = {});

signals:
    void bufferChanged();
    void hoverChanged();
    void stepChanged();
    void revealAsked();

private:
    BufferId buffer_;
    BufferId hovered_;
    StepIndex step_;
    std::vector<BufferId> related_;
};

}  // namespace arenascope

#pragma once

#include <QPointer>
#include <QStatusBar>

#include "app/document/document.h"

class QLabel;

namespace arenascope {

/// Says what is open and what has just happened, and shows work that takes long, with a way to cancel it.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Document& document);

    void watch(Job& job);
    [[nodiscard]] Job* busyJob() const;

    /// The message stays until the plan or the current step changes.
    void say(const QString& message);

private:
    void showProgress();

    std::vector<QPointer<Job>> jobs_;
    QLabel* facts_;
    QLabel* message_;
    QWidget* progress_;
    QLabel* progressLabel_;
    QTimer patience_;
};

}  // namespace arenascope

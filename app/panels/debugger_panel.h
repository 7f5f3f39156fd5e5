#pragma once

#include <QSpinBox>

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// What a stepped run works on, the buffers that it watches, and where it stops.
class DebuggerPanel : public Section {
public:
    explicit DebuggerPanel(MainWindow& window);

private:
    QWidget* makeLimitRow(const QString& name, std::optional<float> Breakpoints::*limit);
    void showData();
    void showLists();
    void addRow(const QString& text, const QString& detail, const std::function<void()>& go,
                const std::function<void(Breakpoints&)>& remove);

    MainWindow& window_;
    Document& document_;
    QWidget* training_ = nullptr;
    QSpinBox* batch_;
    QLabel* data_;
    QVBoxLayout* lists_;
};

/// "batch 3", or "random data" if a run has no input of the user's.
QString dataOfRunText(Document& document);

}  // namespace arenascope

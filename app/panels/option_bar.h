#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// The plan options that people change most. Each change plans again at once.
class OptionBar : public QWidget {
public:
    explicit OptionBar(MainWindow& window);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Control {
        QLabel* caption;
        Chooser* chooser;
        Needs needs;
    };

    void addControl(const QString& caption, Needs needs, Chooser* chooser);
    /// `choose` gets the data of the chosen item.
    Chooser* addControl(const QString& caption, Needs needs,
                        const std::function<void(PlanOptions&, int)>& choose);
    void addBudget();

    void setBudget(const QString& text);
    void showOptions();
    void showTrainedLayers(const Plan& plan);
    void showCaptionsThatFit();
    [[nodiscard]] Runtime currentRuntime() const;

    MainWindow& window_;
    Document& document_;
    QHBoxLayout* row_;
    std::vector<Control> controls_;
    Chooser* runtime_;
    Chooser* planner_;
    Chooser* mode_;
    Chooser* train_;
    Chooser* batch_;
    Chooser* context_ = nullptr;
    Chooser* optimizer_;
    Chooser* budget_ = nullptr;
    QPushButton* more_;
};

}  // namespace arenascope

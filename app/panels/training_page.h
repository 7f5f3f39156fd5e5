#pragma once

#include <QLineEdit>

#include "app/frame/main_window.h"
#include "app/views/charts/loss_chart.h"
#include "app/widgets/widgets.h"
#include "core/execution/trainer.h"
#include "core/formats/samples.h"

namespace arenascope {

/// Trains the model inside the plan on show, in the background, and draws the loss as it goes.
/// A training that has not been saved outlasts its plan, until the user saves or discards it.
class TrainingPage : public QWidget {
public:
    explicit TrainingPage(MainWindow& window);

private:
    /// A file for each input of the model, and then the targets.
    void setData(std::vector<Path> files);
    void followDocument();
    void startOver();
    [[nodiscard]] bool hasUnsavedTraining() const;
    [[nodiscard]] UnsavedWork unsavedWork();
    void chooseData();
    void startOrStop();
    [[nodiscard]] std::vector<TableChoices> choicesForFiles() const;
    void showTaken(std::uint64_t session, const QString& text);
    void train(std::int64_t epochs, float learningRate);
    void showLosses(std::uint64_t session, const std::vector<float>& losses, const TrainingProgress& last);
    void showProgress();
    void showState();
    void saveModel();

    MainWindow& window_;
    Document& document_;
    std::vector<Path> files_;
    PlanPtr trainedIn_;  ///< Null before the first training.
    ModelPtr trained_;
    bool isSaved_ = false;
    TrainingProgress last_;
    std::uint64_t session_ = 0;  ///< Losses that come late from an earlier one are dropped.
    LossChart* chart_;
    QLabel* data_;
    QLabel* taken_;
    QWidget* tableChoices_;  ///< Shown only if a file is a table.
    QComboBox* header_;
    QLineEdit* columns_;
    QLineEdit* targetColumns_;
    QLabel* progress_;
    QLineEdit* learningRate_;
    QLineEdit* epochs_;
    QPushButton* start_;
    QPushButton* save_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope

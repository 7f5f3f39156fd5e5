#pragma once

#include <QLineEdit>

#include "app/document/background_training.h"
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
    [[nodiscard]] std::vector<Path> askForData(const QString& purpose);
    void shareData();
    void startOrStop();
    void goOn();
    [[nodiscard]] DataFiles withChoices(const std::vector<Path>& files) const;
    [[nodiscard]] TrainingOrder orderOfFields() const;
    void train(TrainingOrder order);
    void showNews(std::uint64_t session, const TrainingNews& news);
    void handOver(const TrainingOrder& order, const TrainingOutcome& outcome);
    void showProgress();
    void showState();
    void saveModel();

    MainWindow& window_;
    Document& document_;
    std::vector<Path> files_;
    std::vector<Path> validationFiles_;
    PlanPtr trainedIn_;  ///< Null before the first training.
    WeightsPtr trained_;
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
    QPushButton* goOn_;
    QPushButton* save_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope

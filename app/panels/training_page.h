#pragma once

#include <QLineEdit>

#include "app/frame/main_window.h"
#include "app/views/loss_chart.h"
#include "app/widgets/widgets.h"
#include "core/formats/samples.h"

namespace arenascope {

/// Trains the model inside the plan on show, in the background, and draws the loss as it goes.
class TrainingPage : public QWidget {
public:
    explicit TrainingPage(MainWindow& window);

private:
    /// A file for each input of the model, and then the targets.
    void setData(std::vector<Path> files);
    void startOver();
    void chooseData();
    void startOrStop();
    [[nodiscard]] std::vector<TableChoices> choicesForFiles() const;
    void showTaken(std::uint64_t session, const QString& text);
    void train(std::int64_t epochs, float learningRate);
    void showLosses(std::uint64_t session, const std::vector<float>& losses, std::int64_t epoch);
    void showState();
    void saveModel();

    MainWindow& window_;
    Document& document_;
    std::vector<Path> files_;
    std::shared_ptr<const std::string> trainedFile_;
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

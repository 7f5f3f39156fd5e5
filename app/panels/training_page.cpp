#include "app/panels/training_page.h"

#include <QCheckBox>

#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "core/base/numbers.h"
#include "core/planning/search/collision_advice.h"
#include "core/reports/saved_model.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

QLineEdit* numberField(const QString& name, const QString& value) {
    auto* field = new QLineEdit(value);
    field->setAccessibleName(name);
    field->setMaximumWidth(field->fontMetrics().horizontalAdvance("0.000001") + 24);
    return field;
}

QLineEdit* columnsField(const QString& name) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText("all with numbers");
    field->setToolTip("Names or positions from 1, such as a,b or 2-5");
    return field;
}

QString lossNameOf(const Schedule& schedule) {
    return schedule.options.training.loss == Loss::CrossEntropy ? "cross-entropy" : "mean squared error";
}

}  // namespace

TrainingPage::TrainingPage(MainWindow& window)
    : window_(window),
      document_(window.document()),
      chart_(new LossChart),
      data_(plainLabel({}, "muted")),
      taken_(paragraph({}, "muted")),
      tableChoices_(new QWidget),
      header_(new Chooser("First row of numbers")),
      columns_(columnsField("Columns")),
      targetColumns_(columnsField("Target columns")),
      progress_(plainLabel({}, "strong")),
      learningRate_(numberField("Learning rate", {})),
      epochs_(numberField("Epochs", "30")),
      start_(makeButton("Train", "primary", [this] { window_.attempt([this] { startOrStop(); }); })),
      goOn_(makeButton("Go on", "", [this] { window_.attempt([this] { goOn(); }); })),
      save_(makeButton("Save trained model…", "link", [this] { window_.attempt([this] { saveModel(); }); })) {
    const auto choose = [this] {
        if (std::vector<Path> files = askForData(""); !files.empty()) {
            setData(std::move(files));
        }
    };
    const auto chooseValidation = [this] {
        validationFiles_ = askForData(" to validate with");
        showState();
    };
    auto* logarithmic = new QCheckBox("Log scale");
    connect(logarithmic, &QCheckBox::toggled, chart_, &LossChart::setLogarithmic);
    goOn_->setToolTip("Trains on from the weights so far, where Train starts again from the model's own.");
    progress_->setMinimumWidth(1);
    data_->setMinimumWidth(1);
    start_->setAccessibleName("Start or stop training");
    QHBoxLayout* controls = rowOf({makeButton("Choose data…", "", choose),
                                   makeButton("Validation data…", "link", chooseValidation), data_, nullptr,
                                   plainLabel("Learning rate", "small"), learningRate_,
                                   plainLabel("Epochs", "small"), epochs_, start_, goOn_});
    controls->setContentsMargins(24, 12, 20, 0);
    header_->addItems({"ask if unclear", "is a header", "is a sample"});
    tableChoices_->setLayout(
        rowOf({plainLabel("First row of numbers", "small"), header_, plainLabel("Columns", "small"), columns_,
               plainLabel("Target columns", "small"), targetColumns_, nullptr}));
    tableChoices_->layout()->setContentsMargins(24, 0, 20, 0);
    taken_->setContentsMargins(24, 0, 20, 0);
    QHBoxLayout* outcome = rowOf({progress_, nullptr, logarithmic, save_});
    outcome->setContentsMargins(24, 0, 20, 0);
    QVBoxLayout* column = columnOf({});
    column->addLayout(controls);
    column->addWidget(tableChoices_);
    column->addWidget(taken_);
    column->addLayout(outcome);
    column->addWidget(chart_, 1);
    setLayout(column);
    window.watch(job_);
    window.protect(unsavedWork());
    connect(&job_, &Job::busyChanged, this, &TrainingPage::showState);
    connect(&document_, &Document::planChanged, this, &TrainingPage::followDocument);
    connect(header_, &QComboBox::activated, this, &TrainingPage::shareData);
    for (QLineEdit* field : {columns_, targetColumns_, learningRate_}) {
        connect(field, &QLineEdit::editingFinished, this, [this, field] {
            if (field->isModified()) {
                field->setModified(false);
                shareData();
            }
        });
    }
    connect(&document_.runner(), &Runner::batchTrained, this, [this](float loss) {
        if (trained_ && trainedIn_ == document_.plan() && !job_.busy() &&
            document_.runner().setup().weights->steps == trained_->steps + 1) {
            trained_ = document_.runner().setup().weights;
            isSaved_ = false;
            last_.step = trained_->steps;
            chart_->append(std::array{loss});
            showProgress();
        }
    });
    connect(&document_, &Document::opened, this, [this] {
        learningRate_->clear();
        chart_->clear();
        validationFiles_.clear();
        setData(dataBeside(document_.path()).files);
        followDocument();
    });
}

void TrainingPage::setData(std::vector<Path> files) {
    files_ = std::move(files);
    header_->setCurrentIndex(0);
    columns_->clear();
    targetColumns_->clear();
    for (const Path& file : files_) {
        document_.noteInput(file);
    }
    shareData();
    showState();
}

/// Stepping uses the same data and the same learning rate.
void TrainingPage::shareData() {
    bool isNumber = false;
    const float rate = learningRate_->text().toFloat(&isNumber);
    document_.runner().editSetup([&](RunSetup& setup) {
        setup.setInputs = {};
        setup.data = withChoices(files_);
        setup.choices.learningRate =
            isNumber && rate > 0 && std::isfinite(rate) ? std::optional(rate) : std::nullopt;
    });
}

void TrainingPage::followDocument() {
    hasUnsavedTraining() ? showProgress() : startOver();
    showState();
    if (window_.has(Needs::Training) && learningRate_->text().isEmpty()) {
        window_.attempt([this] {
            learningRate_->setText(
                QString::number(chooseHyperparameters(document_.plan()->schedule).learningRate));
        });
    }
}

bool TrainingPage::hasUnsavedTraining() const {
    return trainedIn_ && !hasMemoryFault(*trainedIn_) && (job_.busy() || (trained_ && !isSaved_));
}

UnsavedWork TrainingPage::unsavedWork() {
    const auto stopAndSave = [this] {
        job_.cancel();
        window_.settle();
        saveModel();
    };
    return {.question = "Save the trained model?",
            .explanation = "The weights that the Loss tab has trained are not in any file yet.",
            .exists = [this] { return hasUnsavedTraining(); },
            .save = stopAndSave,
            .discard = [this] { startOver(); }};
}

void TrainingPage::startOver() {
    ++session_;
    job_.abandon();
    chart_->beginRun({}, {});
    last_ = {};
    progress_->clear();
    taken_->clear();
    trainedIn_.reset();
    trained_.reset();
    isSaved_ = false;
    showState();
}

/// Nothing if the user cancels.
std::vector<Path> TrainingPage::askForData(const QString& purpose) {
    const Schedule& schedule = document_.plan()->schedule;
    const std::size_t inputs = schedule.model->graphs[schedule.entry].inputs.size();
    std::vector<Path> files;
    for (std::size_t index = 0; index <= inputs; ++index) {
        const QString what = index < inputs ? QString("Samples for input %1").arg(index) : "Targets";
        const auto file = askToOpen(window_, what + purpose, "Data (*.npy *.csv *.txt)");
        if (!file) {
            return {};
        }
        files.push_back(*file);
    }
    return files;
}

void TrainingPage::showState() {
    QStringList names;
    for (const Path& file : files_) {
        names << qText(file.filename().string());
    }
    if (!validationFiles_.empty()) {
        names << "validated with " + qText(validationFiles_.front().filename().string());
    }
    data_->setText(names.isEmpty() ? "samples, then targets, as .npy or .csv" : names.join(", "));
    tableChoices_->setVisible(std::ranges::any_of(files_, isSampleTable));
    taken_->setVisible(!taken_->text().isEmpty());
    start_->setText(job_.busy() ? "Stop" : "Train");
    start_->setEnabled(!files_.empty());
    goOn_->setEnabled(!files_.empty() && !job_.busy() && trained_ && trainedIn_ == document_.plan());
    save_->setEnabled(trained_ != nullptr);
}

TrainingOrder TrainingPage::orderOfFields() const {
    const auto epochs =
        within("epochs", [&] { return parseNumber<std::int32_t>(trimmed(epochs_->text().toStdString())); });
    const auto rate = within("the learning rate", [&] {
        return parseNumber<float>(trimmed(learningRate_->text().toStdString()));
    });
    require(epochs > 0 && rate > 0, "epochs and learning rate must be above 0");
    return {.setup = {.data = withChoices(files_), .choices = {.learningRate = rate}, .shuffles = true},
            .validation = withChoices(validationFiles_),
            .epochs = epochs};
}

void TrainingPage::startOrStop() {
    if (job_.busy()) {
        job_.cancel();
        return;
    }
    const TrainingOrder order = orderOfFields();
    // The file may be reloaded while the question is open.
    if (mayDrop(window_, unsavedWork()) && window_.has(Needs::Training)) {
        startOver();
        const Schedule& schedule = document_.plan()->schedule;
        chart_->beginRun(
            qText(fmt::format(
                "{}, rate {}, batch {}", nameOf(schedule.options.training.optimizer.value_or(Optimizer::Sgd)),
                order.setup.choices.learningRate.value_or(0), schedule.options.shapes.batch.value_or(1))),
            lossNameOf(schedule));
        train(order);
    }
}

void TrainingPage::goOn() {
    TrainingOrder order = orderOfFields();
    order.setup.weights = trained_;
    order.pausedAt = document_.selection().step();
    train(order);
}

DataFiles TrainingPage::withChoices(const std::vector<Path>& files) const {
    const auto header =
        header_->currentIndex() == 0 ? std::nullopt : std::optional(header_->currentIndex() == 1);
    DataFiles data{files};
    for (const Path& file : files) {
        const QLineEdit* columns = &file == &files.back() ? targetColumns_ : columns_;
        data.choices.push_back({header, isSampleTable(file) ? columns->text().trimmed().toStdString() : ""});
    }
    return data;
}

void TrainingPage::train(TrainingOrder order) {
    window_.showError({});
    order.plan = trainedIn_ = document_.plan();
    order.breakpoints = document_.runner().breakpoints();
    job_.start("Training", [this, order, session = session_](const std::stop_token& stop) {
        const auto tell = [this, session](const TrainingNews& news) {
            QMetaObject::invokeMethod(this, [this, session, news] { showNews(session, news); });
        };
        return [this, order, session, outcome = trainByOrder(order, tell, stop)] {
            showNews(session, outcome.news);
            handOver(order, outcome);
        };
    });
}

void TrainingPage::showNews(std::uint64_t session, const TrainingNews& news) {
    if (session != session_) {
        return;
    }
    if (!news.dataTaken.isEmpty()) {
        taken_->setText(news.dataTaken);
        showState();
    }
    if (!news.losses.empty()) {
        chart_->append(news.losses, news.validations);
        last_ = news.last;
        showProgress();
    }
}

/// The debugger goes on where the training has stopped.
void TrainingPage::handOver(const TrainingOrder& order, const TrainingOutcome& outcome) {
    trained_ = outcome.weights;
    isSaved_ = trained_->steps == 0;
    showState();
    if (order.plan != document_.plan()) {
        return;
    }
    document_.selection().setStep({});
    document_.runner().editSetup([&](RunSetup& setup) {
        setup = order.setup;
        setup.weights = trained_;
        setup.batch = trained_->steps;
    });
    if (outcome.pausedAt.valid()) {
        document_.selection().setStep(outcome.pausedAt);
        window_.showMessage(
            qText(fmt::format("Paused in training step {}. {}", trained_->steps + 1, outcome.reason)));
    }
}

void TrainingPage::showProgress() {
    if (chart_->losses().empty()) {
        return;
    }
    QStringList parts{QString("step %1").arg(last_.step),
                      QString("mean loss %1 in epoch %2").arg(last_.epochLoss, 0, 'g', 4).arg(last_.epoch)};
    if (!chart_->validations().empty()) {
        parts << qText(chart_->validations().back().text());
    }
    if (trainedIn_ != document_.plan()) {
        parts << "from an earlier plan";
    }
    if (trainedIn_->hasErrors()) {
        parts << "its plan has errors, so this may be wrong";
    }
    progress_->setText(parts.join(" · "));
}

void TrainingPage::saveModel() {
    if (!trained_) {  // The training that was stopped for this has failed, and has said why.
        return;
    }
    requireSoundWeights(*trainedIn_);
    const ModelPtr model = trainedIn_->schedule.model;
    const auto content = [plan = trainedIn_, weights = trained_](const Path& path, const std::stop_token&) {
        Execution execution(plan);
        resumeFrom(*weights, execution);
        return modelFileFor(path, trainedModel(execution));
    };
    askAndSave(window_,
               {.title = "Save the trained model",
                .ending = "-trained" + modelExtension(*model),
                .content = content,
                .written = [this, weights = trained_] { isSaved_ = isSaved_ || weights == trained_; },
                .requireName = [model](const Path& path) { requireModelName(*model, path); }});
}

}  // namespace arenascope

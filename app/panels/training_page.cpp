#include "app/panels/training_page.h"

#include <QElapsedTimer>

#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "core/base/numbers.h"
#include "core/planning/search/collision_advice.h"
#include "core/reports/saved_model.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

/// NAME_x.npy and NAME_y.npy, if both lie beside the model.
std::vector<Path> dataBeside(const Path& model) {
    const std::string stem = (model.parent_path() / model.stem()).string();
    const std::vector<Path> files{stem + "_x.npy", stem + "_y.npy"};
    std::error_code unreachable;
    const auto exists = [&](const Path& file) { return std::filesystem::exists(file, unreachable); };
    return std::ranges::all_of(files, exists) ? files : std::vector<Path>();
}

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

/// "x.csv: 2 samples from line 2 on, in columns 'a', 'b'", on a line for each file.
QString takenText(const std::vector<Path>& files, const std::vector<Samples>& samples) {
    QStringList lines;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const std::string remarks = samples[index].name.substr(files[index].string().size());
        lines << qText(files[index].filename().string() + remarks + ": " + samples[index].taken);
    }
    return lines.join('\n');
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
      save_(makeButton("Save trained model…", "link", [this] { window_.attempt([this] { saveModel(); }); })) {
    data_->setMinimumWidth(1);
    start_->setAccessibleName("Start or stop training");
    QHBoxLayout* controls = rowOf({makeButton("Choose data…", "", [this] { chooseData(); }), data_, nullptr,
                                   plainLabel("Learning rate", "small"), learningRate_,
                                   plainLabel("Epochs", "small"), epochs_, start_});
    controls->setContentsMargins(24, 12, 20, 0);
    header_->addItems({"ask if unclear", "is a header (--header)", "is a sample (--no-header)"});
    tableChoices_->setLayout(
        rowOf({plainLabel("First row of numbers", "small"), header_, plainLabel("Columns", "small"), columns_,
               plainLabel("Target columns", "small"), targetColumns_, nullptr}));
    tableChoices_->layout()->setContentsMargins(24, 0, 20, 0);
    taken_->setContentsMargins(24, 0, 20, 0);
    QHBoxLayout* outcome = rowOf({progress_, nullptr, save_});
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
    connect(&document_, &Document::opened, this, [this] {
        learningRate_->clear();
        setData(dataBeside(document_.path()));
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
    showState();
}

void TrainingPage::followDocument() {
    hasUnsavedTraining() ? showProgress() : startOver();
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
    chart_->clear();
    progress_->clear();
    taken_->clear();
    trainedIn_.reset();
    trained_.reset();
    isSaved_ = false;
    showState();
}

void TrainingPage::chooseData() {
    const Schedule& schedule = document_.plan()->schedule;
    const std::size_t inputs = schedule.model->graphs[schedule.entry].inputs.size();
    std::vector<Path> files;
    for (std::size_t index = 0; index <= inputs; ++index) {
        const QString what = index < inputs ? QString("Samples for input %1").arg(index) : "Targets";
        const auto file = askToOpen(window_, what, "Data (*.npy *.csv *.txt)");
        if (!file) {
            return;
        }
        files.push_back(*file);
    }
    setData(std::move(files));
}

void TrainingPage::showState() {
    QStringList names;
    for (const Path& file : files_) {
        names << qText(file.filename().string());
    }
    data_->setText(names.isEmpty() ? "samples, then targets, as .npy or .csv" : names.join(", "));
    tableChoices_->setVisible(std::ranges::any_of(files_, isSampleTable));
    taken_->setVisible(!taken_->text().isEmpty());
    start_->setText(job_.busy() ? "Stop" : "Train");
    start_->setEnabled(!files_.empty());
    save_->setEnabled(trained_ != nullptr);
}

void TrainingPage::startOrStop() {
    if (job_.busy()) {
        job_.cancel();
        return;
    }
    const auto epochs =
        within("epochs", [&] { return parseNumber<std::int32_t>(trimmed(epochs_->text().toStdString())); });
    const auto rate = within("the learning rate", [&] {
        return parseNumber<float>(trimmed(learningRate_->text().toStdString()));
    });
    require(epochs > 0 && rate > 0, "epochs and learning rate must be above 0");
    // The file may be reloaded while the question is open.
    if (mayDrop(window_, unsavedWork()) && window_.has(Needs::Training)) {
        window_.showError({});
        startOver();
        train(epochs, rate);
    }
}

std::vector<TableChoices> TrainingPage::choicesForFiles() const {
    const auto header =
        header_->currentIndex() == 0 ? std::nullopt : std::optional(header_->currentIndex() == 1);
    std::vector<TableChoices> choices;
    for (const Path& file : files_) {
        const QLineEdit* columns = &file == &files_.back() ? targetColumns_ : columns_;
        choices.push_back({header, isSampleTable(file) ? columns->text().trimmed().toStdString() : ""});
    }
    return choices;
}

void TrainingPage::train(std::int64_t epochs, float learningRate) {
    trainedIn_ = document_.plan();
    job_.start("Training", [this, epochs, learningRate, session = session_, files = files_,
                            choices = choicesForFiles(), plan = trainedIn_](const std::stop_token& stop) {
        Execution execution = setUpTraining(plan, {.learningRate = learningRate});
        const DataSet data = [&] {
            std::vector<Samples> samples(files.size());
            std::ranges::transform(files, choices, samples.begin(), loadSamples);
            QMetaObject::invokeMethod(
                this, [this, session, text = takenText(files, samples)] { showTaken(session, text); });
            const Samples targets = std::move(samples.back());
            samples.pop_back();
            return DataSet(execution, samples, targets);
        }();
        const TrainingRun run{.steps = epochs * data.stepsPerEpoch(), .shuffle = true};
        std::vector<float> fresh;
        TrainingProgress last;
        QElapsedTimer sinceShown;
        sinceShown.start();
        const auto report = [&](const TrainingProgress& progress) {
            constexpr int frameMilliseconds = 50;
            fresh.push_back(progress.loss);
            last = progress;
            if (sinceShown.hasExpired(frameMilliseconds)) {
                sinceShown.restart();
                QMetaObject::invokeMethod(this, [this, session, last, losses = std::exchange(fresh, {})] {
                    showLosses(session, losses, last);
                });
            }
        };
        trainOn(execution, data, run, report, stop);
        return [this, session, fresh, last, model = trainedModel(execution)] {
            showLosses(session, fresh, last);
            trained_ = model;
        };
    });
}

void TrainingPage::showTaken(std::uint64_t session, const QString& text) {
    if (session == session_) {
        taken_->setText(text);
        showState();
    }
}

void TrainingPage::showLosses(std::uint64_t session, const std::vector<float>& losses,
                              const TrainingProgress& last) {
    if (session == session_ && !losses.empty()) {
        chart_->append(losses);
        last_ = last;
        showProgress();
    }
}

void TrainingPage::showProgress() {
    if (chart_->losses().empty()) {
        return;
    }
    QStringList parts{QString("step %1").arg(last_.step),
                      QString("mean loss %1 in epoch %2").arg(last_.epochLoss, 0, 'g', 4).arg(last_.epoch)};
    if (trainedIn_ != document_.plan()) {
        parts << "from an earlier plan";
    }
    if (trainedIn_->hasErrors()) {
        parts << "its plan has errors, so this may be wrong";
    }
    progress_->setText(parts.join(" · "));
}

void TrainingPage::saveModel() {
    const ModelPtr model = trained_;
    if (!model) {  // The training that was stopped for this has failed, and has said why.
        return;
    }
    requireSoundWeights(*trainedIn_);
    askAndSave(window_, {.title = "Save the trained model",
                         .ending = "-trained" + modelExtension(*model),
                         .content = [model](const Path& path,
                                            const std::stop_token&) { return modelFileFor(path, model); },
                         .written = [this, model] { isSaved_ = isSaved_ || model == trained_; },
                         .requireName = [model](const Path& path) { requireModelName(*model, path); }});
}

}  // namespace arenascope

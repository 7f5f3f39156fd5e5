#include "app/panels/training_page.h"

#include <QElapsedTimer>

#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "core/base/numbers.h"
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
    connect(&job_, &Job::busyChanged, this, &TrainingPage::showState);
    connect(&document_, &Document::planChanged, this, &TrainingPage::startOver);
    connect(&document_, &Document::opened, this, [this] {
        learningRate_->clear();
        setData(dataBeside(document_.path()));
        startOver();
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

void TrainingPage::startOver() {
    ++session_;
    job_.abandon();
    chart_->clear();
    progress_->clear();
    taken_->clear();
    trainedFile_.reset();
    if (window_.has(Needs::Training) && learningRate_->text().isEmpty()) {
        window_.attempt([this] {
            learningRate_->setText(
                QString::number(chooseHyperparameters(document_.plan()->schedule).learningRate));
        });
    }
    showState();
}

void TrainingPage::chooseData() {
    const Schedule& schedule = document_.plan()->schedule;
    const std::size_t inputs = schedule.model->graphs[schedule.entry].inputs.size();
    std::vector<Path> files;
    for (std::size_t index = 0; index <= inputs; ++index) {
        const QString what = index < inputs ? QString("Samples for input %1").arg(index) : "Targets";
        const auto file = askToOpen(window_, what, "Data (*.npy *.csv)");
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
    save_->setEnabled(trainedFile_ != nullptr);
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
    window_.showError({});
    startOver();
    train(epochs, rate);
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
    job_.start("Training", [this, epochs, learningRate, session = session_, files = files_,
                            choices = choicesForFiles(), plan = document_.plan(),
                            model = document_.model()](const std::stop_token& stop) {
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
        std::int64_t epoch = 0;
        QElapsedTimer sinceShown;
        sinceShown.start();
        const auto report = [&](const TrainingProgress& progress) {
            constexpr int frameMilliseconds = 50;
            fresh.push_back(progress.loss);
            epoch = progress.epoch;
            if (sinceShown.hasExpired(frameMilliseconds)) {
                sinceShown.restart();
                QMetaObject::invokeMethod(this, [this, session, epoch, losses = std::exchange(fresh, {})] {
                    showLosses(session, losses, epoch);
                });
            }
        };
        trainOn(execution, data, run, report, stop);
        return [this, session, fresh, epoch,
                file = std::make_shared<const std::string>(trainedModelFile(*model, execution))] {
            showLosses(session, fresh, epoch);
            trainedFile_ = file;
        };
    });
}

void TrainingPage::showTaken(std::uint64_t session, const QString& text) {
    if (session == session_) {
        taken_->setText(text);
        showState();
    }
}

void TrainingPage::showLosses(std::uint64_t session, const std::vector<float>& losses, std::int64_t epoch) {
    if (session == session_ && !losses.empty()) {
        chart_->append(losses);
        const QString caution =
            document_.plan()->hasErrors() ? " · the plan has errors, so this may be wrong" : "";
        progress_->setText(QString("epoch %1 · step %2 · loss %3")
                               .arg(epoch)
                               .arg(chart_->losses().size())
                               .arg(losses.back(), 0, 'g', 4) +
                           caution);
    }
}

void TrainingPage::saveModel() {
    const auto bytes = [trained = trainedFile_](const Path&, const std::stop_token&) { return *trained; };
    askAndSave(window_,
               {"Save the trained model", "-trained" + modelExtension(*document_.model()), {}, bytes});
}

}  // namespace arenascope

#include "app/panels/debugger_panel.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/panels/tokens_pane.h"
#include "app/views/values/value_grid.h"
#include "app/widgets/text.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/planning/analysis/parts.h"

namespace arenascope {

namespace {

QString watchedValueText(Document& document, BufferId buffer) {
    const Execution* execution = document.runner().execution();
    if (execution == nullptr ||
        !document.plan()->schedule.buffers[buffer].aliveAt(document.selection().step())) {
        return "not alive";
    }
    try {
        const BufferValue value = execution->valueOf(buffer);
        const ValueGrid::Statistics statistics = ValueGrid(value, false).statistics();
        return document.plan()->schedule.buffers[buffer].role == Role::Gradient
                   ? QString("norm " + valueText(normOf(value)))
                   : QString(valueText(statistics.least) + " to " + valueText(statistics.most));
    } catch (const std::exception&) {
        return "no value";
    }
}

bool stepsOnData(Document& document) {
    const RunSetup& setup = document.runner().setup();
    return document.plan()->schedule.training && !setup.setInputs && !setup.data.files.empty() &&
           document.runner().whyNoData().isEmpty();
}

std::int64_t batchInEpoch(const Runner& runner) {
    return 1 + (runner.batchesPerEpoch() > 0 ? runner.setup().batch % runner.batchesPerEpoch()
                                             : runner.setup().batch);
}

}  // namespace

QString dataOfRunText(Document& document) {
    return stepsOnData(document)                 ? QString("batch %1").arg(batchInEpoch(document.runner()))
           : document.runner().setup().setInputs ? "your input"
           : runsTokens(document) ? QString("position %1").arg(document.runner().setup().position)
                                  : "random data";
}

DebuggerPanel::DebuggerPanel(MainWindow& window)
    : Section("Debugger"),
      window_(window),
      document_(window.document()),
      batch_(new QSpinBox),
      data_(paragraph({}, "small")),
      lists_(columnOf({}, 2)) {
    batch_->setAccessibleName("Batch to step through");
    batch_->setPrefix("batch ");
    batch_->setKeyboardTracking(false);
    batch_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    Runner& runner = document_.runner();
    QPushButton* next =
        makeButton("Finish it, and take the next", "link", [&runner] { runner.beginNextRun(); });
    training_ =
        holderOf(columnOf({holderOf(rowOf({batch_, next, nullptr})),
                           makeLimitRow("Break on a loss above", &Breakpoints::lossAbove),
                           makeLimitRow("Break on a gradient norm above", &Breakpoints::gradientAbove)},
                          4));
    body().addWidget(data_);
    body().addWidget(training_);
    body().addLayout(lists_);
    connect(batch_, &QSpinBox::valueChanged, this, [&runner](int number) {
        const std::int64_t distance = number - batchInEpoch(runner);
        runner.editSetup([distance](RunSetup& setup) { setup.batch += distance; });
    });
    for (const auto changed : {&Runner::changed, &Runner::breakpointsChanged}) {
        connect(&runner, changed, this, [this] {
            showData();
            showLists();
        });
    }
    hide();
}

QWidget* DebuggerPanel::makeLimitRow(const QString& name, std::optional<float> Breakpoints::*limit) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText("never");
    field->setMaximumWidth(76);
    setLook(field, "slim");
    Runner& runner = document_.runner();
    connect(field, &QLineEdit::editingFinished, this, [=, this, &runner] {
        window_.attempt([&] {
            const std::string text = field->text().trimmed().toStdString();
            const auto value = text.empty() ? std::nullopt : std::optional(within(name.toStdString(), [&] {
                return parseNumber<float>(text);
            }));
            runner.editBreakpoints([&](Breakpoints& breakpoints) { breakpoints.*limit = value; });
        });
    });
    connect(&runner, &Runner::breakpointsChanged, field, [=, &runner] {
        const std::optional<float> value = runner.breakpoints().*limit;
        field->setText(value ? QString::number(*value) : QString());
    });
    return holderOf(rowOf({plainLabel(name), nullptr, field}));
}

void DebuggerPanel::showData() {
    const Runner& runner = document_.runner();
    const RunSetup& setup = runner.setup();
    const bool trains = window_.has(Needs::Training);
    setVisible(document_.model() &&
               (trains || runner.breakpoints().any() || !runner.breakpoints().watched.empty()));
    training_->setVisible(trains);
    data_->setVisible(trains);
    if (!trains) {
        return;
    }
    const QSignalBlocker ownChange(batch_);
    batch_->setRange(1, runner.batchesPerEpoch() > 0 ? static_cast<int>(runner.batchesPerEpoch())
                                                     : std::numeric_limits<int>::max());
    batch_->setValue(static_cast<int>(batchInEpoch(runner)));
    batch_->setEnabled(stepsOnData(document_));
    const QString data = !stepsOnData(document_)
                             ? (setup.setInputs ? "your input and random targets" : "random data")
                             : qText(fmt::format("batch {} of {}{}", batchInEpoch(runner),
                                                 setup.data.files.front().filename().string(),
                                                 setup.shuffles ? ", shuffled" : ""));
    const QString weights =
        setup.weights ? QString("the weights after " + qText(counted(setup.weights->steps, "training step")))
                      : "the model's own weights";
    data_->setText(QString("Steps run on %1, with %2. %3")
                       .arg(data, weights,
                            setup.data.files.empty() ? "Choose data in the Loss tab." : runner.whyNoData()));
}

void DebuggerPanel::addRow(const QString& text, const QString& detail, const std::function<void()>& go,
                           const std::function<void(Breakpoints&)>& remove) {
    QPushButton* name = nameLink(text, go);
    QPushButton* cross =
        makeButton("×", "link", [this, remove] { document_.runner().editBreakpoints(remove); });
    cross->setAccessibleName("Remove " + text);
    lists_->addWidget(holderOf(rowOf({name, nullptr, plainLabel(detail, "small"), cross}, 4)));
}

void DebuggerPanel::showLists() {
    clearLayout(lists_);
    const PlanPtr plan = document_.plan();
    const Breakpoints& all = document_.runner().breakpoints();
    Selection& selection = document_.selection();
    if (!document_.model()) {
        return;
    }
    for (const auto list : {&Breakpoints::watched, &Breakpoints::buffers}) {
        for (const BufferId buffer : all.*list) {
            addRow(
                qText(plan->labels().ofBuffer(buffer)),
                list == &Breakpoints::watched ? watchedValueText(document_, buffer) : "break on a write",
                [&selection, buffer] { selection.goTo(buffer); },
                [=](Breakpoints& breakpoints) { (breakpoints.*list).erase(buffer); });
        }
    }
    for (const StepIndex step : all.steps) {
        addRow(
            qText(plan->labels().ofStep(plan->schedule.steps[step])),
            QString("break at step %1").arg(step.value), [&selection, step] { selection.setStep(step); },
            [=](Breakpoints& breakpoints) { breakpoints.steps.erase(step); });
    }
    for (const Breakpoints::Address& address : all.addresses) {
        addRow(
            addressText(address.second) + " in " + qText(arenaTitle(*plan, address.first)),
            "break on a write", [] {},
            [=](Breakpoints& breakpoints) { breakpoints.addresses.erase(address); });
    }
}

}  // namespace arenascope

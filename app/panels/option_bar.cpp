#include "app/panels/option_bar.h"

#include <QLineEdit>

#include "app/document/wording.h"
#include "app/panels/device_chooser.h"
#include "app/panels/options_dialog.h"
#include "core/ir/decoder/decoder.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

constexpr int tickedOperators = -1;

template <NamedEnum Enum>
void offerNames(Chooser* chooser) {
    for (int value = 0; const std::string_view name : namesOf(Enum{})) {
        chooser->addItem(qText(name), value++);
    }
}

template <typename Value>
void showChoice(Chooser* chooser, Value value) {
    chooser->setCurrentIndex(chooser->findData(static_cast<int>(value)));
}

/// Exact, so that reading it back changes nothing.
QString exactBudgetText(Bytes budget) {
    return parseSize(shortSizeText(budget).toStdString()) == budget ? shortSizeText(budget)
                                                                    : QString("%1 B").arg(budget.value);
}

}  // namespace

OptionBar::OptionBar(MainWindow& window) : window_(window), document_(window.document()), row_(rowOf({}, 7)) {
    addControl("Device", Needs::Plan, new DeviceChooser(window));
    runtime_ = addControl("Runtime", Needs::Model, [](PlanOptions& options, int value) {
        const auto runtime = static_cast<Runtime>(value);
        options = onRuntime(traitsOf(runtime).trains ? options : withMode(options, runtime, Mode::Inference),
                            runtime);
    });
    planner_ = new Chooser("Planner");
    addControl("Planner", Needs::Plan, planner_);
    connect(planner_, &QComboBox::activated, this,
            [this] { document_.placeWith(static_cast<Planner>(planner_->currentData().toInt())); });
    mode_ = addControl("Mode", Needs::Model, [this](PlanOptions& options, int value) {
        options = withMode(options, currentRuntime(), static_cast<Mode>(value));
    });
    train_ = addControl("Train", Needs::Training, [](PlanOptions& options, int value) {
        if (value != tickedOperators) {
            options.training.trainLayers = value;
            options.training.trainableOps.clear();
        }
    });
    batch_ = addControl("Batch", Needs::Model,
                        [](PlanOptions& options, int value) { options.shapes.batch = value; });
    context_ = addControl("Context", Needs::Decoder,
                          [](PlanOptions& options, int value) { options.shapes.context = value; });
    optimizer_ = addControl("Optimizer", Needs::Training, [](PlanOptions& options, int value) {
        options.training.optimizer = static_cast<Optimizer>(value);
    });
    addBudget();
    offerNames<Runtime>(runtime_);

    offerNames<Planner>(planner_);
    offerNames<Mode>(mode_);
    offerNames<Optimizer>(optimizer_);
    more_ = makeButton("More…", "link", [this] { showOptionsDialog(window_); });
    more_->setAccessibleName("More plan options");
    row_->addWidget(more_);
    row_->addStretch(1);
    row_->setContentsMargins(6, 0, 0, 0);
    setLayout(row_);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    setMinimumWidth(1);
    connect(&document_, &Document::planChanged, this, &OptionBar::showOptions);
    connect(&document_, &Document::optionsRestored, this, &OptionBar::showOptions);
}

Runtime OptionBar::currentRuntime() const {
    return document_.options().runtime.name.value_or(*document_.plan()->schedule.options.runtime.name);
}

void OptionBar::addControl(const QString& caption, Needs needs, Chooser* chooser) {
    const Control control{plainLabel(caption, "small"), chooser, needs};
    control.caption->setIndent(controls_.empty() ? 0 : 7);
    chooser->setToolTip(caption);
    row_->addWidget(control.caption);
    row_->addWidget(chooser);
    controls_.push_back(control);
}

Chooser* OptionBar::addControl(const QString& caption, Needs needs,
                               const std::function<void(PlanOptions&, int)>& choose) {
    auto* chooser = new Chooser(caption);
    addControl(caption, needs, chooser);
    connect(chooser, &QComboBox::activated, this, [this, chooser, choose] {
        PlanOptions options = document_.options();
        choose(options, chooser->currentData().toInt());
        document_.setOptions(options);
    });
    return chooser;
}

void OptionBar::addBudget() {
    budget_ = new Chooser("Budget");
    addControl("Budget", Needs::Plan, budget_);
    budget_->setEditable(true);
    budget_->setInsertPolicy(QComboBox::NoInsert);
    budget_->setCompleter(nullptr);
    budget_->setToolTip("How much RAM the device has: type a size");
    budget_->addItem("no budget", QString());
    for (Bytes size(16 << 10); size <= Bytes(1 << 20); size += size) {
        budget_->addItem(shortSizeText(size), shortSizeText(size));
    }
    connect(budget_, &QComboBox::activated, this, [this] { setBudget(budget_->currentData().toString()); });
    connect(budget_->lineEdit(), &QLineEdit::editingFinished, this, [this] {
        if (budget_->lineEdit()->isModified()) {
            setBudget(budget_->currentText());
        }
    });
}

void OptionBar::setBudget(const QString& text) {
    budget_->setEditText(text);
    window_.attempt([&] {
        PlanOptions options = document_.options();
        options.budget.ram.reset();
        options.budget.banks.clear();
        if (!options.budget.modelIn.empty() && options.budget.modelIn != modelInFlash) {
            options.budget.modelIn = modelInRam;
        }
        if (const std::string size = text.trimmed().toStdString(); !size.empty()) {
            within("Budget", [&] { optionNamed("budget").set(options, size); });
        }
        document_.setOptions(options);
        if (budget_->hasFocus()) {
            window_.currentTab()->setFocus();
        }
    });
}

void OptionBar::showOptions() {
    const PlanPtr plan = document_.plan();
    if (!plan) {
        return;
    }
    const PlanOptions& options = plan->schedule.options;
    showChoice(runtime_, options.runtime.name.value_or(Runtime::Ideal));
    planner_->setPlaceholderText(document_.placedByOwnPlanner() ? "your planner" : "by hand");
    planner_->updateGeometry();
    planner_->setEnabled(!traitsOf(options).generatesCode || options.training.mode == Mode::Training);
    planner_->setCurrentIndex(options.runtime.planner ? static_cast<int>(*options.runtime.planner) : -1);
    showChoice(mode_, options.training.mode);
    showChoice(optimizer_, options.training.optimizer.value_or(Optimizer::Sgd));
    const std::vector<Bank>& banks = options.budget.banks;
    budget_->lineEdit()->setPlaceholderText(banks.empty() ? "no budget"
                                                          : qText(counted(std::ssize(banks), "bank")));
    budget_->setEditText(options.budget.ram && banks.empty() ? exactBudgetText(*options.budget.ram) : "");
    if (const ModelPtr& model = plan->schedule.model) {
        const Graph& graph = model->graphs[plan->schedule.entry];
        const Shape shape = graph.inputs.empty() ? Shape() : graph.tensors[graph.inputs.front()].shape;
        const std::int32_t batch = options.shapes.batch.value_or(shape.empty() ? 1 : shape.front());
        batch_->clear();
        for (const std::int32_t size : std::set{1, 2, 4, 8, 16, 32, 64, batch}) {
            batch_->addItem(QString::number(size), size);
        }
        showChoice(batch_, batch);
        if (const std::optional<Decoder> decoder = decoderOf(graph)) {
            context_->clear();
            for (const std::int32_t tokens :
                 std::set{32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 32768, decoder->context}) {
                context_->addItem(qText(counted(tokens, "token")), tokens);
            }
            showChoice(context_, decoder->context);
        }
        showTrainedLayers(*plan);
    }
    more_->setText(countOfOtherOptions(document_.options()) == 0
                       ? "More…"
                       : QString("More (%1)…").arg(countOfOtherOptions(document_.options())));

    showCaptionsThatFit();
}

void OptionBar::showTrainedLayers(const Plan& plan) {
    constexpr std::int32_t mostListed = 500;
    const PlanOptions& options = plan.schedule.options;
    const std::int32_t operators =
        plan.schedule.model->graphs[plan.schedule.entry].operators.nextIndex().value;
    const std::int32_t layers =
        options.training.trainLayers.value_or(0) < operators ? options.training.trainLayers.value_or(0) : 0;
    train_->clear();
    train_->addItem("all layers", 0);
    for (std::int32_t count = 1; count < operators; ++count) {
        if (count <= mostListed || count == layers) {
            train_->addItem(QString("last %1").arg(count), count);
        }
    }
    if (!options.training.trainableOps.empty()) {
        train_->addItem(QString("%1 ticked").arg(options.training.trainableOps.size()), tickedOperators);
    }
    showChoice(train_, options.training.trainableOps.empty() ? layers : tickedOperators);
}

void OptionBar::showCaptionsThatFit() {
    int needed = more_->sizeHint().width() + row_->spacing();
    for (const auto& [caption, chooser, needs] : controls_) {
        chooser->setVisible(window_.has(needs));
        needed += window_.has(needs)
                      ? caption->sizeHint().width() + chooser->sizeHint().width() + 2 * row_->spacing()
                      : 0;
    }
    // Most choices explain themselves; a bare number does not.
    for (const auto& [caption, chooser, needs] : controls_) {
        caption->setVisible(window_.has(needs) && (needed <= width() || chooser == batch_ ||
                                                   chooser == train_ || chooser == budget_));
    }
}

void OptionBar::resizeEvent(QResizeEvent* /*event*/) {
    showCaptionsThatFit();
}

}  // namespace arenascope

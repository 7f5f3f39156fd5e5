#include "app/panels/sandbox_panel.h"

#include <QLabel>
#include <QPushButton>

#include "app/frame/file_dialogs.h"
#include "app/panels/buffer_list_editor.h"
#include "app/panels/network_editor.h"
#include "app/widgets/text.h"
#include "core/planning/analysis/labels.h"
#include "core/reports/saved_model.h"

namespace arenascope {

void openNewNetwork(MainWindow& window) {
    PlanOptions options;
    options.runtime.name = Runtime::Tflm;  // It keeps the order of the layers, and every buffer apart.
    if (mayLeaveFile(window)) {
        window.document().openSketch({smallNetwork(), "conv2"}, options);
    }
}

void openNewBufferList(MainWindow& window) {
    PlanOptions options;
    options.runtime.planner = Planner::FirstFit;
    if (mayLeaveFile(window)) {
        window.document().openSketch({smallBufferList(), "A"}, options);
    }
}

void openCopyInSandbox(MainWindow& window) {
    window.attempt([&] {
        Document& document = window.document();
        const Sketch sketch = sketchOf({document.plan(), document.originalModel()});
        if (mayLeaveFile(window)) {
            document.openSketch(sketch, document.options());
        }
    });
}

SandboxPanel::SandboxPanel(MainWindow& window)
    : Section("Sandbox"),
      window_(window),
      document_(window.document()),
      networkEditor_(new NetworkEditor(window)),
      listEditor_(new BufferListEditor(window)),
      peak_(paragraph({}, "strong")),
      advice_(paragraph({}, "small")) {
    addToHeading(makeButton("Save…", "link", [this] { window_.attempt([this] { save(); }); }));
    peak_->setAccessibleName("The sandbox's peak");
    for (QWidget* widget : std::initializer_list<QWidget*>{peak_, networkEditor_, listEditor_, advice_}) {
        body().addWidget(widget);
    }
    hide();
    window.protect({.question = "Save the sandbox?",
                    .explanation = "What you have built is not in any file yet.",
                    .exists = [this] { return shown_ && shown_ != saved_; },
                    .save = [this] { save(); }});
    connect(&document_, &Document::planChanged, this, &SandboxPanel::followDocument);
    // An edit was refused, so the controls must show again what holds.
    connect(&document_, &Document::optionsRestored, this, &SandboxPanel::followDocument);
    connect(&document_.selection(), &Selection::bufferChanged, this, [this] {
        if (const BufferId buffer = document_.selection().buffer(); shown_ && buffer.valid()) {
            editor().choosePart(document_.plan()->schedule.buffers[buffer].name);
        }
    });
}

void SandboxPanel::letStretch(PlanView& view) {
    connect(&document_, &Document::planChanged, &view,
            [this, &view] { view.setStretchable(document_.sketch() != nullptr); });
    connect(&view, &PlanView::lifetimeDragged, this,
            [this](BufferId buffer, LifetimeEnd end, StepIndex step) {
                document_.editSketch([=, plan = document_.plan()](Sketch& sketch) {
                    dragLifetime(sketch, *plan, buffer, end, step);
                });
            });
}

void SandboxPanel::save() {
    FileToSave file{.title = "Save the sandbox", .written = [this, sketch = shown_] { saved_ = sketch; }};
    if (const ModelPtr model = document_.originalModel()) {
        file.title = "Save the network, with random weights";
        file.ending = ".circle";
        file.content = [model](const Path& path, const std::stop_token&) {
            return modelFileFor(path, model);
        };
        file.requireName = [model](const Path& path) { requireModelName(*model, path); };
    } else {
        file.ending = ".csv";
        file.content = [sketch = shown_](const Path&, const std::stop_token&) {
            return std::get<BufferSketch>(sketch->content).csv();
        };
        file.requireName = [](const Path& path) {
            require(extensionOf(path) == ".csv", "{}: a list of buffers is saved as .csv", path.string());
        };
    }
    askAndSave(window_, file);
}

SketchEditor& SandboxPanel::editor() const {
    return shown_->network() != nullptr ? *networkEditor_ : *listEditor_;
}

void SandboxPanel::followDocument() {
    const bool isAnother = std::exchange(shown_, document_.sketch()) != document_.sketch();
    setVisible(shown_ != nullptr);
    if (!shown_) {
        return;
    }
    const bool isFresh = isAnother && !document_.canUndo() && !document_.canRedo();
    saved_ = isFresh ? shown_ : saved_;
    const NetworkSketch* network = shown_->network();
    networkEditor_->setVisible(network != nullptr);
    listEditor_->setVisible(network == nullptr);
    editor().showSketch();
    showPeak(isAnother && !isFresh);
    advice_->setText(network == nullptr ? "Drag either end of a buffer to stretch its lifetime."
                     : followsOrderOf(*network, *document_.plan())
                         ? "Drag a buffer's right end to a later step for a skip connection, or its left end "
                           "to move its step."
                         : "This runtime chooses an order of its own. tflm and onert-micro follow yours.");
    if (isAnother) {
        // After the document has carried its own selection over, which goes by keys that an edit shifts.
        QTimer::singleShot(0, this, [this] {
            if (shown_) {
                editor().choosePart(shown_->inHand);
                document_.selection().select(document_.bufferNamed(shown_->inHand));
            }
        });
    }
}

void SandboxPanel::showPeak(bool isAfterEdit) {
    const Plan& plan = *document_.plan();
    const Bytes before = std::exchange(lastPeak_, plan.live[plan.peakStep]);
    const std::string change = !isAfterEdit          ? ""
                               : before == lastPeak_ ? ", as before"
                                                     : "; it was " + roundedSize(before);
    peak_->setText(
        qText(fmt::format("Peak: {} in step {}{}", roundedSize(lastPeak_), plan.peakStep, change)));
}

}  // namespace arenascope

#include "app/panels/values_panel.h"

#include "app/document/wording.h"
#include "core/planning/checking/windows.h"

namespace arenascope {

ValuesPanel::ValuesPanel(Document& document, TableView& table)
    : document_(document),
      table_(table),
      plane_(new Chooser("Channel")),
      scaling_(new Chooser("Real or quantised values")),
      view_(new ValueView),
      note_(paragraph({}, "small")) {
    runThere_ = makeButton(
        {}, "link", [this] { document_.selection().setStep(document_.scene()->firstStepOf(inspected())); });
    scaling_->addItems({"real values", "quantised values"});
    setLook(plane_, "link");
    setLook(scaling_, "link");
    addToHeading(plane_);
    body().addWidget(note_);
    body().addWidget(view_);
    body().addWidget(runThere_, 0, Qt::AlignLeft);
    body().addWidget(scaling_, 0, Qt::AlignLeft);
    connect(plane_, &QComboBox::activated, this, &ValuesPanel::showPlane);
    connect(scaling_, &QComboBox::activated, this, &ValuesPanel::refresh);
    connect(&document.runner(), &Runner::changed, this, &ValuesPanel::refresh);
    connect(&document.selection(), &Selection::bufferChanged, this, &ValuesPanel::refresh);
    hide();
}

BufferId ValuesPanel::inspected() const {
    const Selection& selection = document_.selection();
    if (!selection.step().valid()) {
        return selection.buffer();
    }
    if (selection.buffer().valid()) {
        return windowAt(document_.plan()->schedule, selection.buffer(), selection.step());
    }
    const Step& step = document_.plan()->schedule.steps[selection.step()];
    const auto written = std::ranges::find_if(step.operands, [](const Operand& operand) {
        return operand.writes() && operand.port != Port::Scratch;
    });
    return written == step.operands.end() ? BufferId() : written->buffer;
}

void ValuesPanel::refresh() {
    const BufferId buffer = document_.model() ? inspected() : BufferId();
    const Runner& runner = document_.runner();
    const Execution* execution = runner.execution();
    const StepIndex step = document_.selection().step();
    setVisible(buffer.valid());
    if (buffer.valid() && step.valid() && execution == nullptr && runner.refusal().isEmpty()) {
        return;  // The run is on its way, and will call again.
    }
    grid_ = std::make_shared<ValueGrid>();
    runThere_->hide();
    scaling_->hide();
    if (buffer.valid()) {
        const Buffer& shown = document_.plan()->schedule.buffers[buffer];
        setHeading(step.valid() ? QString("Values at step %1").arg(step.value) : "Values");
        if (!runner.refusal().isEmpty()) {
            showNote(runner.refusal());
        } else if (execution != nullptr && shown.aliveAt(step)) {
            showValues(*execution, buffer);
        } else {
            showNote(!step.valid()        ? "Nothing has run yet."
                     : step < shown.first ? "It is not written yet."
                                          : "It is released, and its bytes are free for others.");
            runThere_->setText(QString("Run to step %1").arg(std::max(shown.first.value, 0)));
            runThere_->show();
        }
    }
    showPlane();
}

void ValuesPanel::showValues(const Execution& execution, BufferId buffer) {
    constexpr int mostPlanes = 4096;
    const auto fault = std::ranges::find(execution.faults(), buffer, &ReadFault::victim);
    const bool isSelected = document_.selection().buffer().valid();
    const QString whose = isSelected ? ""
                                     : qText(execution.plan().labels().ofBuffer(buffer)) + " · " +
                                           bufferSummary(execution.plan(), buffer);
    try {
        const BufferValue value = execution.valueOf(buffer);
        grid_ = std::make_shared<ValueGrid>(value, scaling_->currentIndex() == 1);
        scaling_->setVisible(value.tensor.quantization.present());
        showNote(grid_->empty() ? "It holds no numbers now." : whose);
    } catch (const std::exception& error) {
        showNote(qText(error.what()));
    }
    if (fault != execution.faults().end()) {
        showNote("These values are wrong. " + qText(fault->message), "badText");
    } else if (!execution.faults().empty()) {
        showNote(QString("They may be wrong: step %1 read overwritten bytes.")
                     .arg(execution.faults().front().step.value),
                 "warningText");
    }
    const int planes = std::min(grid_->planes(), mostPlanes);
    if (plane_->count() != planes || plane_->itemText(0) != grid_->planeName(0)) {
        const int kept = std::clamp(plane_->currentIndex(), 0, planes - 1);
        plane_->clear();
        for (int plane = 0; plane < planes; ++plane) {
            plane_->addItem(grid_->planeName(plane));
        }
        plane_->setCurrentIndex(kept);
    }
}

void ValuesPanel::showNote(const QString& note, const char* look) {
    note_->setText(note);
    note_->setVisible(!note.isEmpty());
    setLook(note_, look);
}

void ValuesPanel::showPlane() {
    const int plane = grid_->empty() ? 0 : plane_->currentIndex();
    plane_->setVisible(!grid_->empty() && grid_->planes() > 1);
    view_->setVisible(!grid_->empty());
    view_->setValues(grid_, plane);
    table_.setContent(valueTable(grid_, plane));
}

}  // namespace arenascope

#include <QtWidgets>

#include "app/document/picture_input.h"
#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "app/views/timeline/memory_map.h"
#include "app/views/timeline/plan_view.h"
#include "app/window/actions.h"

namespace arenascope {
namespace {

void loadInputs(MainWindow& window) {
    Document& document = window.document();
    const PlanPtr plan = document.plan();
    const Execution shapes(plan);
    std::vector<TensorInput> inputs;
    QStringList notes;
    for (std::size_t index = 0; index < plan->schedule.model->graphs[plan->schedule.entry].inputs.size();
         ++index) {
        const Tensor tensor = shapes.inputTensor(index);
        const auto file =
            askToOpen(window, QString("Input %1: %2").arg(index).arg(qText(tensor.description())),
                      "Inputs (*.npy *.bin *.png *.jpg *.jpeg)");
        if (!file || document.plan() != plan) {
            return;
        }
        inputs.push_back(isPicture(*file) ? loadPictureInput(*file, tensor) : loadTensorInput(*file, tensor));
        notes << qText(file->filename().string()) +
                     (inputs.back().conversion.empty() ? "" : ", " + qText(inputs.back().conversion));
    }
    const auto setInputs = [inputs](Execution& execution) {
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            execution.setInput(index, inputs[index].data);
        }
    };
    document.runner().editSetup([&](RunSetup& setup) { setup.setInputs = setInputs; });
    window.showMessage("The input is now " + notes.join("; ") + ".");
}

template <typename T>
void toggleBreakpoint(MainWindow& window, std::set<T> Breakpoints::*list, const T& element,
                      const QString& where) {
    Runner& runner = window.document().runner();
    runner.editBreakpoints([&](Breakpoints& breakpoints) { toggleIn(breakpoints.*list, element); });
    window.showMessage(
        ((runner.breakpoints().*list).contains(element) ? "Runs now stop " : "Runs no longer stop ") + where +
        ".");
}

void breakAtStep(MainWindow& window) {
    const auto* view = qobject_cast<PlanView*>(window.currentTab());
    const StepIndex step = view != nullptr && view->pointedStep().valid()
                               ? view->pointedStep()
                               : window.document().selection().step();
    require(step.valid(), "point at a step, or go to one, to break there");
    toggleBreakpoint(window, &Breakpoints::steps, step, QString("at step %1").arg(step.value));
}

void breakOnBuffer(MainWindow& window) {
    const BufferId buffer = window.document().selection().buffer();
    require(buffer.valid(), "select a buffer, to break on a write to it");
    toggleBreakpoint(window, &Breakpoints::buffers, buffer,
                     "on a write to " + qText(window.document().plan()->labels().ofBuffer(buffer)));
}

/// The arena is that of the byte pointed at in the memory map, else of the selected buffer, else the first.
void breakOnAddress(MainWindow& window) {
    const PlanPtr plan = window.document().plan();
    const BufferId buffer = window.document().selection().buffer();
    require(!plan->arenas.empty(), "this plan has no arena");
    Breakpoints::Address address{ArenaIndex(0), 0_B};
    if (const auto* map = dynamic_cast<MemoryMap*>(window.currentTab());
        map != nullptr && map->pointedAddress()) {
        address = *map->pointedAddress();
    } else if (buffer.valid() && plan->schedule.buffers[buffer].arena.valid()) {
        address = {plan->schedule.buffers[buffer].arena, plan->offsets[buffer]};
    }
    const QString arena = qText(arenaTitle(*plan, address.first));
    const QString text =
        QInputDialog::getText(&window, "Break on a write", escapedLines({"Offset in " + arena}),
                              QLineEdit::Normal, addressText(address.second));
    if (!text.isEmpty()) {
        address.second = parseSize(text.toStdString());
        require(address.second < plan->arenas[address.first].bytes,
                "{} is past the end of the arena, which has {}", text.toStdString(),
                exactSize(plan->arenas[address.first].bytes));
        toggleBreakpoint(window, &Breakpoints::addresses, address,
                         "on a write to " + addressText(address.second) + " in " + arena);
    }
}

void addBreakCondition(MainWindow& window, const QString& text, bool Breakpoints::*condition) {
    Runner& runner = window.document().runner();
    const auto flip = [&runner, condition] {
        runner.editBreakpoints(
            [condition](Breakpoints& breakpoints) { breakpoints.*condition = !(breakpoints.*condition); });
    };
    QAction* action = window.addMenuAction(Menu::Run, text, {}, flip, Needs::Model);
    action->setCheckable(true);
    action->setChecked(runner.breakpoints().*condition);
}

}  // namespace

void addRunActions(MainWindow& window) {
    Runner& runner = window.document().runner();
    const auto add = [&window](const QString& text, const QKeySequence& key,
                               const std::function<void()>& act) {
        return window.addMenuAction(Menu::Run, text, key, act, Needs::Model);
    };
    window.menu(Menu::Run)->addSeparator();
    add("Load &Input…", QKeySequence("Ctrl+I"), [&window] { loadInputs(window); });
    add("&Next Run or Batch, Keeping State", Qt::Key_N, [&runner] { runner.beginNextRun(); });
    add("Reset State and Wei&ghts", {}, [&runner] { runner.resetState(); });
    window.menu(Menu::Run)->addSeparator();
    window.offerInContextMenu(add("Break at This Step", Qt::Key_B, [&window] { breakAtStep(window); }));
    window.offerInContextMenu(
        add("Break on a Write to the Buffer", Qt::SHIFT | Qt::Key_B, [&window] { breakOnBuffer(window); }));
    window.offerInContextMenu(
        add("Break on a Write to an &Address…", {}, [&window] { breakOnAddress(window); }));
    window.offerInContextMenu(add("Watch the Buffer's &Values", Qt::Key_V, [&window, &runner] {
        const BufferId buffer = window.document().selection().buffer();
        require(buffer.valid(), "select a buffer, to watch it");
        runner.editBreakpoints([buffer](Breakpoints& breakpoints) { toggleIn(breakpoints.watched, buffer); });
    }));
    addBreakCondition(window, "Break on NaN", &Breakpoints::onNotANumber);
    addBreakCondition(window, "Break on a Read of Overwritten Bytes", &Breakpoints::onFault);
    add("C&lear Breakpoints", {}, [&runner] {
        runner.editBreakpoints([](Breakpoints& breakpoints) {
            breakpoints = {.watched = breakpoints.watched,
                           .onNotANumber = breakpoints.onNotANumber,
                           .onFault = breakpoints.onFault};
        });
    });
}

}  // namespace arenascope

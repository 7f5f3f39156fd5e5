#include "app/panels/transport.h"

#include <QtWidgets>

#include "app/document/wording.h"
#include "app/panels/debugger_panel.h"
#include "app/views/timeline/plan_view.h"
#include "app/widgets/drawing.h"
#include "app/widgets/widgets.h"

namespace arenascope {
namespace {

/// Its symbol is spelt with '<', '>' and '|', and drawn as shapes, which need no font.
class TransportButton : public QToolButton {
public:
    TransportButton(QAction* action, QString symbol) : symbol_(std::move(symbol)) {
        setAccessibleName(action->iconText());
        setToolTip(action->iconText() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
        setFocusPolicy(Qt::TabFocus);
        connect(this, &QToolButton::clicked, action, &QAction::trigger);
    }

    void setSymbol(const QString& symbol) {
        symbol_ = symbol;
        update();
    }

    [[nodiscard]] QSize sizeHint() const override { return QSize(34, 29) * currentTheme().scale; }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override {
        QToolButton::paintEvent(event);
        const Theme& theme = currentTheme();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(QRectF(rect()).center());
        painter.scale(theme.scale, theme.scale);
        painter.setPen(Qt::NoPen);
        painter.setBrush(property("look") == "primary" ? theme.page : theme.text);
        const auto widthOf = [](QChar part) { return part == '|' ? 4.0 : 8.0; };
        double x = -std::transform_reduce(symbol_.cbegin(), symbol_.cend(), 0.0, std::plus{}, widthOf) / 2;
        for (const QChar part : std::as_const(symbol_)) {
            const double tip = part == '>' ? x + 8 : x;
            const double back = part == '>' ? x : x + 8;
            painter.drawPolygon(part == '|' ? QPolygonF(QRectF(x + 1, -5, 2, 10))
                                            : QPolygonF({{back, -5}, {tip, 0}, {back, 5}}));
            x += widthOf(part);
        }
    }

private:
    QString symbol_;
};

QString positionText(Document& document) {
    const PlanPtr plan = document.plan();
    if (!plan) {
        return {};
    }
    const StepIndex step = document.selection().step();
    return step.valid() ? QString("step %1 of %2").arg(step.value).arg(plan->schedule.steps.size() - 1)
                        : "not started";
}

/// The step under the pointer, else the one that writes the selected buffer.
void runToCursor(MainWindow& window) {
    Selection& selection = window.document().selection();
    const auto* view = qobject_cast<const PlanView*>(window.currentTab());
    if (view != nullptr && view->pointedStep().valid()) {
        selection.setStep(view->pointedStep());
    } else if (selection.buffer().valid()) {
        selection.setStep(window.document().scene()->firstStepOf(selection.buffer()));
    } else {
        window.showMessage("Point at a step, or select a buffer, to run to it.");
    }
}

}  // namespace

QWidget* makeTransport(MainWindow& window) {
    Document& document = window.document();
    Runner& runner = document.runner();
    const auto action = [&](const QString& text, const QKeySequence& key, const std::function<void()>& act) {
        return window.addMenuAction(Menu::Run, text, key, act);
    };
    auto* play = new TransportButton(
        action("Pla&y or Pause", Qt::Key_Space, [&runner] { runner.setPlaying(!runner.playing()); }), ">");
    auto* step = new TransportButton(action("&Step", Qt::Key_Right, [&runner] { runner.step(); }), ">|");
    action("Step &Over a Subgraph", Qt::SHIFT | Qt::Key_Right, [&runner] { runner.stepOver(); });
    auto* back =
        new TransportButton(action("S&tep Back", Qt::Key_Left, [&runner] { runner.stepBack(); }), "<");
    window.offerInContextMenu(action("Run to &Cursor", Qt::Key_R, [&window] { runToCursor(window); }));
    action("Run to the Pea&k", Qt::Key_P,
           [&document] { document.selection().setStep(document.plan()->peakStep); });
    auto* resume = new TransportButton(
        action("Run to the &End or a Breakpoint", Qt::Key_End, [&runner] { runner.resume(); }), ">>");
    auto* rewind = new TransportButton(action("Re&wind", Qt::Key_Home, [&runner] { runner.rewind(); }), "|<");
    setLook(play, "primary");
    QLabel* data = plainLabel({}, "small");
    data->setAccessibleName("Data of the run");
    data->setIndent(8);
    QObject::connect(&runner, &Runner::changed, data, [data, &document] {
        data->setText(document.model() ? dataOfRunText(document) : QString());
    });
    QObject::connect(&runner, &Runner::playingChanged, play,
                     [play, &runner] { play->setSymbol(runner.playing() ? "||" : ">"); });

    QLabel* position = plainLabel();
    position->setAccessibleName("Current step");
    position->setIndent(8);
    const auto showPosition = [position, &document] {
        position->setText(positionText(document));
        // The buttons must not move from under the pointer as the number grows.
        const std::size_t last = document.plan() ? document.plan()->schedule.steps.size() : 0;
        position->setMinimumWidth(
            position->fontMetrics().horizontalAdvance(
                QString("step %1 of %1").arg(QString(QString::number(last).size(), '0'))) +
            18);
    };
    QObject::connect(&document, &Document::planChanged, position, showPosition);
    QObject::connect(&document.selection(), &Selection::stepChanged, position, showPosition);
    auto* transport = new QWidget;
    transport->setLayout(
        rowOf({rewind, back, play, step, resume, holderOf(columnOf({position, data}, 0))}, 4));
    transport->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    return transport;
}

}  // namespace arenascope

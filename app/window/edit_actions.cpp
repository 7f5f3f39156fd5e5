#include <QtWidgets>

#include "app/document/wording.h"
#include "app/views/headline.h"
#include "app/widgets/table_view.h"
#include "app/window/actions.h"
#include "core/planning/analysis/explain.h"
#include "core/reports/summary.h"

namespace arenascope {
namespace {

/// The table that has the focus; else the selected buffer; else the plan's summary.
QString textToCopy(MainWindow& window) {
    if (const auto* table = qobject_cast<TableView*>(window.focusWidget())) {
        return table->asText();
    }
    const Plan& plan = *window.document().plan();
    const BufferId id = window.document().selection().buffer();
    if (!id.valid()) {
        return QString::fromStdString(planSummary(plan));
    }
    const Buffer& buffer = plan.schedule.buffers[id];
    const QString place = buffer.arena.valid() ? "offset " + addressText(plan.offsets[id]) + ", " : "";
    return QStringList{qText(buffer.key) + " " + qText(buffer.name), bufferSummary(plan, id),
                       place + "steps " + lifeText(buffer), qText(whyAlive(plan, id)), ""}
        .join('\n');
}

/// The current view under the answer and a caption, so that the picture says what it is about.
QImage pictureToCopy(MainWindow& window) {
    constexpr double captionHeight = 96;
    const Theme& theme = currentTheme();
    const Plan& plan = *window.document().plan();
    const QImage view = window.currentTab()->grab().toImage();
    const double density = view.devicePixelRatio();
    QImage picture(view.size() + QSize(0, qRound(captionHeight * theme.scale * density)),
                   QImage::Format_RGB32);
    picture.setDevicePixelRatio(density);
    picture.fill(theme.page);
    QPainter painter(&picture);
    painter.drawImage(QPointF(0, captionHeight * theme.scale), view);
    painter.scale(theme.scale, theme.scale);
    const QRectF line(24, 6, view.width() / density / theme.scale - 44, 18);
    drawText(painter, line, planCaption(plan), {theme.text, 12, QFont::DemiBold});
    Headline(plan).paint(painter, theme, {line.left(), line.bottom() + 2, line.width(), 48});
    if (const auto& verdict = plan.verdict) {
        drawText(painter, line.translated(0, 70), qText(verdict->summary),
                 {colorOf(theme, verdict->fit), 13, QFont::DemiBold});
    }
    return picture;
}

}  // namespace

void addEditActions(MainWindow& window) {
    Document& document = window.document();
    QAction* undo =
        window.addMenuAction(Menu::Edit, "&Undo", QKeySequence::Undo, [&document] { document.undo(); });
    QAction* redo = window.addMenuAction(Menu::Edit, "&Redo", QKeySequence("Ctrl+Shift+Z"),
                                         [&document] { document.redo(); });
    QObject::connect(&document, &Document::planChanged, undo, [undo, redo, &document] {
        undo->setEnabled(document.canUndo());
        redo->setEnabled(document.canRedo());
    });
    window.menu(Menu::Edit)->addSeparator();
    window.addMenuAction(Menu::Edit, "&Copy as Text", QKeySequence::Copy, [&window] {
        QGuiApplication::clipboard()->setText(textToCopy(window));
        window.showMessage("Copied as text.");
    });
    window.addMenuAction(Menu::Edit, "Copy as &Picture", QKeySequence("Ctrl+Shift+C"), [&window] {
        QGuiApplication::clipboard()->setImage(pictureToCopy(window));
        window.showMessage("Copied as a picture.");
    });
}

}  // namespace arenascope

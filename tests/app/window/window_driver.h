#pragma once

#include <QTemporaryDir>
#include <QtWidgets>

#include "app/views/timeline/timeline_view.h"
#include "app/widgets/table_view.h"
#include "app/window/workbench.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// A window of 1280 by 720, and a user who finds its widgets by their accessible names. Every act waits for
/// the work that it starts.
class WindowDriver {
public:
    WindowDriver();

    /// Opens a file of sample_models.
    explicit WindowDriver(std::string_view sample, const PlanOptions& options = {});

    [[nodiscard]] Document& document() { return window.document(); }
    [[nodiscard]] Selection& selection() { return document().selection(); }
    [[nodiscard]] const Plan& plan() { return *document().plan(); }
    [[nodiscard]] TimelineView& timeline() { return find<TimelineView>("Arena timeline"); }
    [[nodiscard]] Path scratchFile(const std::string& name) const {
        return Path(folder_.path().toStdString()) / name;
    }

    /// Fails if there is none.
    template <typename Widget>
    Widget& find(const QString& accessibleName) {
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(widget);
                found != nullptr && widget->accessibleName() == accessibleName) {
                return *found;
            }
        }
        fail("no widget is named '{}'", accessibleName.toStdString());
    }

    void open(const Path& file, const PlanOptions& options = {});

    /// Writes the content to a scratch file of that name, and opens it.
    void openContent(const std::string& name, std::string_view content, const PlanOptions& options = {});

    void drop(const Path& file);
    /// To the widget that has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);

    /// The first visible button whose text or accessible name starts so.
    void clickButton(const QString& start);
    void clickTab(const QString& start);
    void clickCell(TableView& table, int row, int column = 0);
    void choose(const QString& chooser, const QString& item);
    void enterBudget(const QString& text);

    /// The middle of the buffer's rectangle on the timeline.
    [[nodiscard]] QPoint pointOf(BufferId buffer);
    void clickBuffer(BufferId buffer);
    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {});
    void wheel(QWidget& view, QPoint at, int notches);

    /// Answers the file dialog that `act` opens, and agrees to replace the file.
    void withFileAnswer(const Path& file, const std::function<void()>& act);
    void withFileAnswers(const std::vector<Path>& files, const std::function<void()>& act);

    /// Answers the question that `act` asks. Fails if it asks none.
    void withAnswer(QMessageBox::StandardButton button, const std::function<void()>& act);

    /// All that the visible labels say.
    [[nodiscard]] QString shownText() const;

    Workbench window;

private:
    QTemporaryDir folder_;
};

}  // namespace arenascope::testing

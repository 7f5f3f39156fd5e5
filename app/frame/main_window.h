#pragma once

#include <QMainWindow>

#include "app/document/document.h"
#include "app/frame/workspace.h"

class QLabel;
class QStackedWidget;

namespace arenascope {

class StatusBar;

enum class Menu : std::int8_t { File, Edit, View, Plan, Run, Learn, Help };

/// What must be open for an action or a tab to be of use. The last two need a model under a runtime that
/// reads offline plans, or whose logs we can read.
enum class Needs : std::int8_t { Nothing, Plan, Model, Training, Decoder, OfflinePlan, DeviceLog };

/// A result that a pane holds, and that may be in no file yet.
struct UnsavedWork {
    QString question;  ///< "Save the trained model?"
    QString explanation;
    std::function<bool()> exists;
    std::function<void()> save;
    std::function<void()> discard;  ///< May be empty.
};

/// The frame around a Document: menus, a Workspace, and the places where progress and errors show. It is
/// empty; Workbench fills it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] Document& document() { return document_; }

    [[nodiscard]] bool has(Needs needs) const;
    [[nodiscard]] Workspace& workspace() const { return *workspace_; }
    [[nodiscard]] QWidget* currentTab() const { return workspace_->tabs().currentWidget(); }

    /// An error that `act` throws is shown in the window. A shortcut without Ctrl or Alt acts only if neither
    /// the focused widget nor the current tab has a use for the key.
    QAction* addMenuAction(Menu menu, const QString& text, const QKeySequence& shortcut,
                           const std::function<void()>& act, Needs needs = Needs::Plan);
    [[nodiscard]] QMenu* menu(Menu which) const { return menus_.at(which); }

    /// Also offers the action in `popUpContextMenu`.
    void offerInContextMenu(QAction* action) { contextActions_ << action; }
    void popUpContextMenu(QPoint global);

    /// Shows the job's progress with a way to cancel it, and its errors.
    void watch(Job& job);
    void watchProgress(Job& job);  ///< For a job whose owner shows the errors.

    /// Handles events until no watched job is busy, or for `milliseconds` if that is not negative.
    void settle(int milliseconds = -1);

    void showError(const QString& message);
    [[nodiscard]] QString error() const;
    void showMessage(const QString& message);

    /// Runs `act`, and shows its error if it throws one.
    void attempt(const std::function<void()>& act);

    /// The user is asked about it before another file is opened, and before the file or the window is closed.
    void protect(UnsavedWork work) { protectedWork_.push_back(std::move(work)); }
    [[nodiscard]] const std::vector<UnsavedWork>& protectedWork() const { return protectedWork_; }

    void saveLayout() const;
    void restoreLayout();

signals:
    void logDropped(const arenascope::Path& file);

protected:
    void addTab(const QString& title, QWidget* view, Needs needs = Needs::Plan);
    void addTable(const QString& title, QWidget* table, Needs needs = Needs::Plan);
    void setWelcomePage(QWidget* page);

    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeBanner();
    void showDocument();
    void addPage(QTabWidget& pages, const QString& title, QWidget* page, Needs needs);

    Document document_;
    std::map<Menu, QMenu*> menus_;
    QList<QAction*> plainKeyActions_;
    QList<QAction*> contextActions_;
    std::vector<UnsavedWork> protectedWork_;
    StatusBar* status_;
    QWidget* banner_ = nullptr;
    QLabel* bannerText_ = nullptr;
    QString error_;  ///< As the command line would word it.
    QStackedWidget* pages_;
    Workspace* workspace_;
};

}  // namespace arenascope

#pragma once

#include "app/frame/main_window.h"
#include "app/lessons/solution.h"
#include "app/widgets/widgets.h"

class QProgressBar;

namespace arenascope {

/// Leads through a lesson at the top of the side column, and sets the window up for each page.
class LessonPanel : public Section {
    Q_OBJECT

public:
    /// Also adds the lessons to the Learn menu.
    explicit LessonPanel(MainWindow& window);

    void start(Lesson lesson, std::size_t page = 0);

    /// The page's task has been done, or its answer shown.
    [[nodiscard]] bool solved() const { return solved_; }

private:
    [[nodiscard]] const LessonPage& page() const { return lesson_.pages[page_]; }
    [[nodiscard]] Path shownFile() const;
    void fillMenu();
    void startIfAgreed(const Path& file);
    void exportHandouts();
    void showProgress();
    void turnTo(std::size_t index);
    void goOn();
    void leave();
    void followPlan();
    void offerTask();
    void judge(const Feedback& feedback);
    void giveAnswer();
    void showSolvedPlan();

    MainWindow& window_;
    Lesson lesson_;
    std::size_t page_ = 0;
    std::shared_ptr<const Solution> solution_;
    bool arranging_ = false;  ///< The page's file is being opened.
    bool solved_ = false;
    std::set<std::size_t> done_;  ///< The pages whose tasks have been done.
    std::map<Path, QAction*> menuEntries_;
    QProgressBar* progress_;
    QLabel* title_;
    QLabel* text_;
    QVBoxLayout* inputs_;
    QLabel* feedback_;
    QLabel* hint_;
    QLabel* explanation_;
    QPushButton* back_;
    QPushButton* giveUp_;
    QPushButton* next_;
    Job solving_;
    Job exporting_;
};

}  // namespace arenascope

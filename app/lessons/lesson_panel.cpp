#include "app/lessons/lesson_panel.h"

#include <QtWidgets>

#include "app/document/data_folder.h"
#include "app/document/settings.h"
#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "app/frame/planner_dialog.h"
#include "app/lessons/handout.h"
#include "app/lessons/lesson_text.h"

namespace arenascope {
namespace {

QLabel* lessonLabel(const char* name, const char* look = "") {
    QLabel* label = paragraph({}, look);
    label->setAccessibleName(name);
    return label;
}

void showIfAny(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QString richText(const std::string& markdown) {
    // A picture must not be wider than the side column.
    return QString::fromStdString(markdownAsHtml(markdown, Medium::Window))
        .replace("<img ", R"(<img width="256" )");
}

/// Unlike a button's own text, its label wraps.
QPushButton* choiceButton(const QString& label, const std::function<void()>& onClick) {
    QPushButton* button = makeButton({}, "", onClick);
    button->setAccessibleName(label);
    QLabel* text = paragraph(label);
    text->setAttribute(Qt::WA_TransparentForMouseEvents);
    button->setLayout(columnOf({text}));
    button->layout()->setContentsMargins(10, 5, 10, 5);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    return button;
}

QString scoreLine(const Solution& solution) {
    QStringList scores;
    for (const Solution::Score& score : solution.scores()) {
        scores << QString(qText(score.label) + ": " + shortSizeText(score.bytes)).replace(' ', QChar::Nbsp);
    }
    return scores.join(" · ");
}

std::optional<Path> bundledLessonAfter(const Lesson& lesson) {
    const std::vector<Path> bundled = bundledLessons();
    const auto current = std::ranges::find(bundled, lesson.source);
    return bundled.end() - current > 1 ? std::optional(current[1]) : std::nullopt;
}

Concealed concealedFor(const LessonPage& page) {
    if (!page.task || page.task->kind != TaskKind::Predict) {
        return Concealed::Nothing;
    }
    // Other questions need the sizes that the table of buffers lists.
    const Measure measure = page.task->measure;
    const bool listed =
        measure == Measure::First || measure == Measure::Last ||
        (page.view == "lifetimes" && (measure == Measure::Offset || measure == Measure::Arena));
    return listed ? Concealed::FiguresAndTables : Concealed::Figures;
}

}  // namespace

LessonPanel::LessonPanel(MainWindow& window)
    : window_(window),
      progress_(new QProgressBar),
      title_(lessonLabel("Lesson page", "title")),
      text_(lessonLabel("Lesson text")),
      inputs_(columnOf({}, 6)),
      feedback_(lessonLabel("Feedback")),
      hint_(lessonLabel("Hint", "muted")),
      explanation_(lessonLabel("Explanation")),
      back_(makeButton("Back", "", [this] { turnTo(page_ - 1); })),
      giveUp_(makeButton("Show answer", "link", [this] { giveAnswer(); })),
      next_(makeButton("Next", "", [this] { window_.attempt([this] { goOn(); }); })) {
    text_->setTextFormat(Qt::RichText);
    explanation_->setTextFormat(Qt::RichText);
    addToHeading(progress_);
    addToHeading(makeButton("Close", "link", [this] { leave(); }));
    progress_->setAccessibleName("Questions answered");
    progress_->setTextVisible(false);
    progress_->setFixedWidth(64);
    body().addWidget(title_);
    body().addWidget(text_);
    body().addLayout(inputs_);
    for (QLabel* label : {feedback_, hint_, explanation_}) {
        body().addWidget(label);
    }
    body().addLayout(rowOf({back_, nullptr, giveUp_, next_}));
    window.watch(solving_);
    window.watch(exporting_);
    hide();
    fillMenu();
    connect(&window.document(), &Document::planChanged, this, &LessonPanel::followPlan, Qt::QueuedConnection);
}

void LessonPanel::fillMenu() {
    std::vector<Path> files;
    window_.attempt([&] { files = bundledLessons(); });
    for (int number = 0; const Path& file : files) {
        window_.attempt([&] {
            const Lesson lesson = loadLesson(file);
            const QString title = qText(fmt::format("{}  {}", ++number, lesson.title)).replace('&', "&&");
            QAction* entry = window_.addMenuAction(
                Menu::Learn,
                QString("%1%2\t%3 min").arg(number < 10 ? "&" : "", title, QString::number(lesson.minutes)),
                {}, [this, file] { startIfAgreed(file); }, Needs::Nothing);
            entry->setCheckable(true);
            menuEntries_[file] = entry;
        });
    }
    window_.menu(Menu::Learn)->addSeparator();
    const auto chooseLesson = [this] {
        if (const auto file = askToOpen(window_, "Open a lesson", "Lessons (*.md)")) {
            startIfAgreed(*file);
        }
    };
    window_.addMenuAction(Menu::Learn, "&Open a lesson…", {}, chooseLesson, Needs::Nothing);
    window_.addMenuAction(
        Menu::Learn, "&Export Handouts…", {}, [this] { exportHandouts(); }, Needs::Nothing);
    showProgress();
}

/// Of the open lesson if it is the user's own, and otherwise of all bundled ones.
void LessonPanel::exportHandouts() {
    const Path folder =
        QFileDialog::getExistingDirectory(&window_, "Choose a folder for the handouts").toStdString();
    if (folder.empty()) {
        return;
    }
    const bool isOwn = !lesson_.pages.empty() && !menuEntries_.contains(lesson_.source);
    exporting_.start(
        "Writing handouts",
        [this, folder, files = isOwn ? std::vector{lesson_.source} : bundledLessons()](
            const std::stop_token&) -> Job::Finish {
            std::vector<Lesson> lessons(files.size());
            std::ranges::transform(files, lessons.begin(), loadLesson);
            for (const auto& [output, html] : handoutFiles(lessons, folder)) {
                writeFile(output, html);
            }
            return [this, folder] {
                window_.showMessage("Wrote the handouts and answer-key.html into " + qText(folder.string()));
            };
        });
}

void LessonPanel::showProgress() {
    const auto questions =
        std::ranges::count_if(lesson_.pages, [](const LessonPage& each) { return each.task.has_value(); });
    progress_->setRange(0, std::max(static_cast<int>(questions), 1));
    progress_->setValue(static_cast<int>(done_.size()));
    progress_->setToolTip(QString("%1 of %2 questions answered").arg(done_.size()).arg(questions));
    Settings settings;
    if (questions > 0 && std::ssize(done_) == questions && menuEntries_.contains(lesson_.source)) {
        settings.noteFinished(lesson_.source);
    }
    for (const auto& [file, entry] : menuEntries_) {
        entry->setChecked(settings.hasFinished(file));
    }
}

/// The panel lies beside a plan, so a page without a file of its own shows a sample.
Path LessonPanel::shownFile() const {
    return page().file.empty() ? dataFolder() / "samples/residual.circle" : page().file;
}

void LessonPanel::startIfAgreed(const Path& file) {
    if (Lesson lesson = loadLesson(file); mayLeaveFile(window_)) {
        start(std::move(lesson));
    }
    showProgress();  // Choosing an entry has ticked it.
}

void LessonPanel::start(Lesson lesson, std::size_t page) {
    require(page < lesson.pages.size(), "{}: it has only {}", lesson.source.string(),
            counted(std::ssize(lesson.pages), "page"));
    lesson_ = std::move(lesson);
    done_.clear();
    showProgress();
    turnTo(page);
}

void LessonPanel::turnTo(std::size_t index) {
    page_ = index;
    solution_ = nullptr;
    solved_ = false;
    arranging_ = true;
    solving_.abandon();
    setHeading(QString("Lesson · page %1 of %2").arg(page_ + 1).arg(lesson_.pages.size()));
    title_->setText(qText(page_ == 0 ? lesson_.title : page().heading));
    text_->setText(richText(page().task ? "" : page().text));
    clearLayout(inputs_);
    for (QWidget* widget : std::initializer_list<QWidget*>{feedback_, hint_, explanation_, giveUp_}) {
        widget->hide();
    }
    back_->setEnabled(page_ > 0);
    next_->setText(page_ + 1 < lesson_.pages.size() ? "Next"
                   : bundledLessonAfter(lesson_)    ? "Next lesson"
                                                    : "Finish");
    setLook(next_, page().task ? "" : "primary");
    show();
    window_.workspace().conceal(concealedFor(page()));
    window_.document().open(shownFile(), page().options);
    if (page().task) {
        solving_.start("Working out the answer",
                       [this, asked = page()](const std::stop_token&) -> Job::Finish {
                           return [this, solution = std::make_shared<const Solution>(asked)] {
                               solution_ = solution;
                               offerTask();
                           };
                       });
    }
}

void LessonPanel::goOn() {
    if (page_ + 1 < lesson_.pages.size()) {
        turnTo(page_ + 1);
    } else if (const auto next = bundledLessonAfter(lesson_)) {
        start(loadLesson(*next));
    } else {
        leave();
    }
}

void LessonPanel::leave() {
    solving_.abandon();
    lesson_ = {};
    solution_ = nullptr;
    window_.workspace().conceal(Concealed::Nothing);
    hide();
}

void LessonPanel::followPlan() {
    Document& document = window_.document();
    if (lesson_.pages.empty() || document.planning().busy()) {
        return;
    }
    if (document.sketch() && !arranging_) {
        leave();  // Turning a page would replace the sandbox.
        return;
    }
    if (document.path() != std::filesystem::absolute(shownFile())) {
        window_.workspace().conceal(Concealed::Nothing);
        return;
    }
    if (std::exchange(arranging_, false)) {
        document.noteInput(lesson_.source);
        document.selection().setStep({});
        window_.attempt([this] { window_.workspace().revealView(page().view); });
        document.selection().goTo(document.bufferNamed(page().select));
        window_.workspace().reveal(this);
    } else if (solution_ && page().task->kind == TaskKind::Own) {
        if (document.placedByOwnPlanner()) {
            judge(solution_->checkOwnPlanner(*document.plan()));
        }
    } else if (solution_ && !solved_ && page().task->hasGoal()) {
        judge(solution_->checkPlan(*document.plan()));
    }
}

void LessonPanel::offerTask() {
    const LessonTask& task = *page().task;
    text_->setText(richText(task.hasGoal() ? solution_->filled(page().text) : page().text));
    giveUp_->show();
    const auto submit = [this](const Feedback& feedback) {
        judge(feedback);
        if (feedback.right) {
            showSolvedPlan();
        }
    };
    if (task.kind == TaskKind::Predict) {
        auto* field = new QLineEdit;
        field->setAccessibleName("Your answer");
        field->setPlaceholderText(solution_->countsSteps() ? "A step, such as 5"
                                                           : "A size, such as 4096 or 4 KiB");
        QPushButton* check = makeButton("Check", "primary", [=, this] {
            submit(solution_->checkPrediction(field->text().toStdString()));
        });
        connect(field, &QLineEdit::returnPressed, check, &QPushButton::click);
        auto* row = new QWidget;
        row->setLayout(rowOf({field, check}));
        inputs_->addWidget(row);
    } else if (task.kind == TaskKind::Pack) {
        inputs_->addWidget(paragraph("The planners: " + scoreLine(*solution_), "small"));
    } else if (task.kind == TaskKind::Own) {
        inputs_->addWidget(makeButton("Run my planner…", "primary", [this] { chooseOwnPlanner(window_); }));
    }
    for (std::size_t choice = 0; choice < task.choices.size(); ++choice) {
        inputs_->addWidget(choiceButton(qText(task.choices[choice].label),
                                        [=, this] { submit(solution_->checkChoice(choice)); }));
    }
}

void LessonPanel::judge(const Feedback& feedback) {
    setLook(feedback_, feedback.right ? "good" : "warning");
    showIfAny(feedback_, qText(feedback.message));
    showIfAny(hint_, feedback.right ? "" : qText(page().task->hint));
    if (feedback.right) {
        solved_ = true;
        done_.insert(page_);
        showProgress();
        window_.workspace().conceal(Concealed::Nothing);
        clearLayout(inputs_);
        if (!solution_->scores().empty()) {
            inputs_->addWidget(paragraph(scoreLine(*solution_), "small"));
        }
        showIfAny(explanation_, richText(solution_->filled(page().explanation)));
        giveUp_->hide();
        setLook(next_, "primary");
        next_->setFocus();
    }
}

void LessonPanel::giveAnswer() {
    judge({true, "The answer: " + solution_->answer() + "."});
    setLook(feedback_, "strong");
    showSolvedPlan();
}

void LessonPanel::showSolvedPlan() {
    if (solution_->options() != page().options) {
        window_.document().open(page().file, solution_->options());
    }
}

}  // namespace arenascope

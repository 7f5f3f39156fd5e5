#include "app/lessons/lesson_panel.h"

#include <QtWidgets>

#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"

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
    return QString::fromStdString(markdownAsHtml(markdown));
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
    const bool listed = page.task->measure == Measure::First || page.task->measure == Measure::Last;
    return listed ? Concealed::FiguresAndTables : Concealed::Figures;
}

}  // namespace

LessonPanel::LessonPanel(MainWindow& window)
    : window_(window),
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
    addToHeading(makeButton("Close", "link", [this] { leave(); }));
    body().addWidget(title_);
    body().addWidget(text_);
    body().addLayout(inputs_);
    for (QLabel* label : {feedback_, hint_, explanation_}) {
        body().addWidget(label);
    }
    body().addLayout(rowOf({back_, nullptr, giveUp_, next_}));
    window.watch(solving_);
    hide();
    fillMenu();
    connect(&window.document(), &Document::planChanged, this, &LessonPanel::followPlan, Qt::QueuedConnection);
}

void LessonPanel::fillMenu() {
    for (int number = 0; const Path& file : bundledLessons()) {
        window_.attempt([&] {
            const Lesson lesson = loadLesson(file);
            const QString title = qText(fmt::format("{}  {}", ++number, lesson.title)).replace('&', "&&");
            window_.addMenuAction(
                Menu::Learn, QString("&%1\t%2 min").arg(title, QString::number(lesson.minutes)), {},
                [this, file] { start(loadLesson(file)); }, Needs::Nothing);
        });
    }
    window_.menu(Menu::Learn)->addSeparator();
    const auto chooseLesson = [this] {
        if (const auto file = askToOpen(window_, "Open a lesson", "Lessons (*.md)")) {
            start(loadLesson(*file));
        }
    };
    window_.addMenuAction(Menu::Learn, "&Open a lesson…", {}, chooseLesson, Needs::Nothing);
}

void LessonPanel::start(Lesson lesson, std::size_t page) {
    require(page < lesson.pages.size(), "{}: it has only {}", lesson.source.string(),
            counted(std::ssize(lesson.pages), "page"));
    lesson_ = std::move(lesson);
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
    window_.document().open(page().file, page().options);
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
    if (document.path() != std::filesystem::absolute(page().file)) {
        window_.workspace().conceal(Concealed::Nothing);
        return;
    }
    if (std::exchange(arranging_, false)) {
        document.noteInput(lesson_.source);
        document.selection().select(page().select.empty() ? BufferId() : document.bufferNamed(page().select));
        document.selection().setStep({});
        window_.attempt([this] { window_.workspace().revealView(page().view); });
        window_.workspace().reveal(this);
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
    }
    for (std::size_t choice = 0; choice < task.choices.size(); ++choice) {
        inputs_->addWidget(makeButton(qText(task.choices[choice].label).replace('&', "&&"), "",
                                      [=, this] { submit(solution_->checkChoice(choice)); }));
    }
}

void LessonPanel::judge(const Feedback& feedback) {
    setLook(feedback_, feedback.right ? "good" : "warning");
    showIfAny(feedback_, qText(feedback.message));
    showIfAny(hint_, feedback.right ? "" : qText(page().task->hint));
    if (feedback.right) {
        solved_ = true;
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

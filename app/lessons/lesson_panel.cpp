#include "app/lessons/lesson_panel.h"

#include <QtWidgets>

#include "app/views/wording.h"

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
            const QString title = QString("&%1  %2\t%3 min")
                                      .arg(++number)
                                      .arg(qText(lesson.title).replace('&', "&&"))
                                      .arg(lesson.minutes);
            window_.addMenuAction(
                Menu::Learn, title, {}, [this, file] { start(loadLesson(file)); }, Needs::Nothing);
        });
    }
    window_.menu(Menu::Learn)->addSeparator();
    const auto chooseLesson = [this] {
        if (const QString file = QFileDialog::getOpenFileName(this, "Open a lesson", {}, "Lessons (*.md)");
            !file.isEmpty()) {
            start(loadLesson(file.toStdString()));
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

void LessonPanel::turnTo(std::size_t page) {
    page_ = page;
    solution_ = nullptr;
    solved_ = false;
    arranging_ = true;
    solving_.abandon();
    setHeading(QString("Lesson · page %1 of %2").arg(page_ + 1).arg(lesson_.pages.size()));
    title_->setText(qText(page_ == 0 ? lesson_.title : this->page().heading));
    text_->setText(richText(this->page().task ? "" : this->page().text));
    clearLayout(inputs_);
    for (QWidget* widget : std::initializer_list<QWidget*>{feedback_, hint_, explanation_, giveUp_}) {
        widget->hide();
    }
    back_->setEnabled(page_ > 0);
    const std::vector<Path> bundled = bundledLessons();
    const bool followed = !bundled.empty() &&
                          std::find(bundled.begin(), bundled.end() - 1, lesson_.source) != bundled.end() - 1;
    next_->setText(page_ + 1 < lesson_.pages.size() ? "Next" : followed ? "Next lesson" : "Finish");
    setLook(next_, this->page().task ? "" : "primary");
    show();
    window_.conceal(concealedFor(this->page()));
    window_.document().open(this->page().file, this->page().options);
    if (this->page().task) {
        solving_.start("Working out the answer",
                       [this, page = this->page()](const std::stop_token&) -> Job::Finish {
                           return [this, solution = std::make_shared<const Solution>(page)] {
                               solution_ = solution;
                               offerTask();
                           };
                       });
    }
}

void LessonPanel::goOn() {
    const std::vector<Path> bundled = bundledLessons();
    const auto current = std::ranges::find(bundled, lesson_.source);
    if (page_ + 1 < lesson_.pages.size()) {
        turnTo(page_ + 1);
    } else if (bundled.end() - current > 1) {
        start(loadLesson(current[1]));
    } else {
        leave();
    }
}

void LessonPanel::leave() {
    solving_.abandon();
    lesson_ = {};
    solution_ = nullptr;
    window_.conceal(Concealed::Nothing);
    hide();
}

void LessonPanel::followPlan() {
    Document& document = window_.document();
    if (lesson_.pages.empty() || document.planning().busy()) {
        return;
    }
    if (document.path() != std::filesystem::absolute(page().file)) {
        window_.conceal(Concealed::Nothing);
        return;
    }
    if (std::exchange(arranging_, false)) {
        document.selection().select(page().select.empty() ? BufferId() : document.bufferNamed(page().select));
        document.selection().setStep({});
        window_.attempt([this] { window_.revealView(page().view); });
        window_.reveal(this);
    } else if (solution_ && !solved_ && page().task->kind >= TaskKind::Reach) {
        judge(solution_->checkPlan(*document.plan()));
    }
}

void LessonPanel::offerTask() {
    const LessonTask& task = *page().task;
    text_->setText(richText(task.kind >= TaskKind::Reach ? solution_->filled(page().text) : page().text));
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
        window_.conceal(Concealed::Nothing);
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

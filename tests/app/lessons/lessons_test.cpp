#include <QBuffer>
#include <QInputDialog>
#include <QSvgGenerator>
#include <QTimer>

#include "app/document/settings.h"
#include "app/lessons/handout.h"
#include "app/lessons/lesson_panel.h"
#include "app/views/timeline/timeline_view.h"
#include "core/planning/analysis/labels.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"

namespace arenascope::testing {

class LessonsTest : public QObject {
    Q_OBJECT

    static void type(WindowDriver& learner, const QString& answer) {
        for (QLineEdit* field : learner.window.findChild<LessonPanel*>()->findChildren<QLineEdit*>()) {
            if (field->isVisible()) {
                field->clear();
                field->setFocus();
            }
        }
        learner.type(answer);
        learner.press(Qt::Key_Return);
    }

    static void packByHand(WindowDriver& learner, const Plan& goal) {
        for (const BufferId buffer : goal.offsets.indexes()) {
            const Region target = learner.document().scene()->regionAt(buffer, goal.offsets[buffer]);
            learner.selection().select(buffer);
            learner.drag(learner.pointOf(buffer),
                         learner.timeline().scale().rectOf(target).center().toPoint());
        }
    }

    /// `place` is the awk code that sets `at` for the buffer in a row.
    static void runPlanner(WindowDriver& learner, const QString& place) {
        QTimer::singleShot(0, &learner.window, [&] {
            auto* dialog = learner.window.findChild<QInputDialog*>();
            dialog->setTextValue("awk -F, 'NR == 1 { print \"id,offset\"; next } { " + place +
                                 "; print $1 \",\" at }'");
            dialog->accept();
        });
        learner.clickButton("Run my planner");
    }

    static QString drawnText(QWidget& view) {
        QBuffer file;
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        view.render(&svg);
        return file.data();
    }

    /// Those that look like a layer's or a key, and that `page` lacks.
    static QString namesMissingFrom(const QString& page, const std::string& text) {
        static const QRegularExpression name(R"(∂?\b(t|conv|pool|add|dense|flatten|wide|out)\d+\b)");
        QStringList missing;
        for (const QRegularExpressionMatch& match : name.globalMatch(QString::fromStdString(text))) {
            if (!page.contains(QRegularExpression(">[^<]*" + match.captured() + "\\b"))) {
                missing << match.captured();
            }
        }
        return missing.join(' ');
    }

    static void answerWrongly(WindowDriver& learner, const LessonTask& task, const Solution& solution) {
        if (task.kind == TaskKind::Predict) {
            type(learner, "999");
        } else if (task.kind == TaskKind::Choose) {
            learner.clickButton(QString::fromStdString(
                std::ranges::max(solution.scores(), {}, &Solution::Score::bytes).label));
        } else if (task.kind == TaskKind::Ask) {
            learner.clickButton(QString::fromStdString(
                std::ranges::find(task.choices, false, &LessonTask::Choice::right)->label));
        } else if (task.kind == TaskKind::Own) {
            runPlanner(learner, "at = 0");
            VERIFY_CONTAINS(learner.find<QLabel>("Feedback").text(), "answer is wrong");
            runPlanner(learner, "at = top + 0; top += $4");
            VERIFY_CONTAINS(learner.find<QLabel>("Feedback").text(),
                            "It ties with bump. It loses to first-fit");
        } else {
            learner.enterBudget("1000");
        }
    }

    static void answerRightly(WindowDriver& learner, const LessonTask& task, const Solution& solution) {
        switch (task.kind) {
            case TaskKind::Predict: type(learner, QString::fromStdString(solution.answer())); break;
            case TaskKind::Ask:
            case TaskKind::Choose: learner.clickButton(QString::fromStdString(solution.answer())); break;
            case TaskKind::Reach:
                learner.document().setOptions(solution.options());
                learner.window.settle();
                break;
            case TaskKind::Own:
                runPlanner(
                    learner,
                    "at = 0; for (pass = 2; pass < NR; pass++) for (i = 2; i < NR; i++) "
                    "if (lower[i] < $3 && $2 < upper[i] && low[i] < at + $4 && at < high[i]) at = high[i]; "
                    "lower[NR] = $2; upper[NR] = $3; low[NR] = at; high[NR] = at + $4");
                VERIFY_CONTAINS(learner.find<QLabel>("Feedback").text(), "It beats bump");
                break;
            case TaskKind::Pack: packByHand(learner, *solution.plan());
        }
    }

    static QString faultOf(const std::string& block) {
        const QTemporaryDir folder;
        const Path file = folder.filePath("mine.md").toStdString();
        writeFile(file, "# Mine\r3\u00a0minutes\r## One\r\nWhy?\r\n```lesson\r\n" + block + "\r\n```\r\n");
        return errorOf([&] { return Solution(loadLesson(file).pages.at(0)); });
    }

private slots:
    void walksThroughEveryLesson() {
        WindowDriver learner;
        auto* panel = learner.window.findChild<LessonPanel*>();
        const std::vector<Path> files = bundledLessons();
        QVERIFY(files.size() >= 17);
        learner.window.menu(Menu::Learn)->actions().front()->trigger();
        learner.window.settle();
        for (const Path& file : files) {
            const Lesson lesson = loadLesson(file);
            for (const LessonPage& page : lesson.pages) {
                QCOMPARE(learner.window.error(), "");
                QVERIFY(!learner.find<QLabel>("Lesson text").text().contains("{answer}"));
                QVERIFY(page.select.empty() || learner.document().selection().buffer().valid());
                if (const std::string words =
                        page.text + (page.task ? page.task->hint + page.explanation : "");
                    !namesMissingFrom({}, words).isEmpty()) {
                    QCOMPARE(namesMissingFrom(drawnText(*learner.window.currentTab()), words) +
                                 page.heading.c_str(),
                             page.heading.c_str());
                }
                if (page.task) {
                    const Solution solution(page);
                    answerWrongly(learner, *page.task, solution);
                    QVERIFY2(!panel->solved(), page.heading.c_str());
                    QCOMPARE(learner.find<QLabel>("Hint").text().toStdString(), page.task->hint);
                    const QWidget& figure = learner.find<QWidget>("Bytes required");
                    QCOMPARE(figure.isVisible(), page.task->kind != TaskKind::Predict);
                    answerRightly(learner, *page.task, solution);
                    QVERIFY(figure.isVisible());
                    QVERIFY2(panel->solved(),
                             qPrintable(learner.find<QLabel>("Feedback").text() + page.heading.c_str()));
                    QVERIFY(!solution.plan() || learner.plan().totalBytes == solution.plan()->totalBytes);
                }
                learner.clickButton(file == files.back() && &page == &lesson.pages.back() ? "Finish"
                                                                                          : "Next");
            }
        }
        QVERIFY(!panel->isVisible());
        QVERIFY(learner.window.menu(Menu::Learn)->actions().at(11)->isChecked());
        Settings().clear();
    }

    // The texts explain these answers, so a change to a sample or a planner must be followed there.
    void theAnswersAreThoseThatTheTextsExplain() {
        QStringList answers;
        for (const Path& file : bundledLessons()) {
            for (const LessonPage& page : loadLesson(file).pages) {
                if (page.task && page.task->kind != TaskKind::Reach && page.task->kind != TaskKind::Ask &&
                    page.task->kind != TaskKind::Own) {
                    answers << QString::fromStdString(Solution(page).answer());
                }
            }
        }
        QCOMPARE(answers.join("; "),
                 "step 3; 22.5 KiB; step 3; step 2 or 3; 24.0 KiB; 5.0 KiB; 7.0 KiB; By size, the largest "
                 "first; 24.0 KiB; "
                 "9.0 KiB; 12.0 KiB; 16.0 KiB; 80.0 KiB; 44.0 KiB; step 21; 64.0 KiB; Half the batch; Train "
                 "only the last "
                 "dense layer; Micro-batches of 1; 24.0 KiB; 612 B; 40.0 KiB; 22.0 KiB; 14.0 KiB; 7.0 KiB; "
                 "step 6; step 10; step 4; step 14; 3.4 KiB; One arena for all, as in the ideal runtime; "
                 "step 3; step 11; 19.0 KiB; Streaming, with the input by rows");

        const PlanPtr reused = Solution(loadLesson(lessonPath("2")).pages.back()).plan();
        QCOMPARE(reused->offsets[bufferNamed(*reused, "add1")],
                 reused->offsets[bufferNamed(*reused, "conv2")]);
    }

    void noPageOpensOnTheOffsetsThatItAsksFor() {
        for (const Path& file : bundledLessons()) {
            for (LessonPage page : loadLesson(file).pages) {
                if (page.task && page.task->kind == TaskKind::Predict && page.view != "lifetimes" &&
                    (page.task->measure == Measure::Offset || page.task->measure == Measure::Arena)) {
                    const std::string answer = Solution(page).answer();
                    page.task->options = page.options;
                    QVERIFY2(Solution(page).answer() != answer, page.heading.c_str());
                }
            }
        }
    }

    void saysThatTheLessonsAreMissing() {
        const QTemporaryDir folder;
        const ProgramResult result =
            runShell(R"sh(cp "$(command -v arenascope)" alone && ./alone lessons)sh", folder.path());
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.errors, "the lessons are missing");
    }

    void acceptsTiesAndExplainsUnits() {
        const Lesson reuse = loadLesson(lessonPath("2"));
        const Solution peak(reuse.pages[0]);
        QVERIFY(peak.checkPrediction("2").right && peak.checkPrediction("Step 3").right &&
                !peak.checkPrediction("4").right);
        const Solution bound(reuse.pages[1]);
        QVERIFY(bound.checkPrediction("24576").right && bound.checkPrediction("24k").right);
        QCOMPARE(bound.checkPrediction("24").message,
                 "That means 24 bytes. If you meant KiB, which are 1,024 bytes each, type 24 KiB.");
        QCOMPARE(bound.checkPrediction("24 kB").message,
                 "A kB is 1,000 bytes, and a KiB is 1,024. Try 24 KiB.");
    }

    void aTeachersLessonMayHaveOnlyWordsAndPictures() {
        const QTemporaryDir folder;
        QDir(folder.path()).mkdir("lesson");
        for (const char* name : {"lesson/chip.png", "private.png"}) {
            QImage picture(4, 4, QImage::Format_RGB32);
            picture.fill(Qt::red);
            picture.save(folder.filePath(name));
        }
        const Path file = folder.filePath("lesson/mine.md").toStdString();
        writeFile(file,
                  "# Mine\n2 minutes\n## One\n![A chip](chip.png) ![No](../private.png) {window: "
                  "Click}{paper: Tick} one.\n```lesson\n"
                  R"({"task": "ask", "choices": [{"label": "RAM", "right": true}, {"label": "Flash"}]})"
                  "\n```\n");
        WindowDriver teacher;
        auto* panel = teacher.window.findChild<LessonPanel*>();
        panel->start(loadLesson(file));
        teacher.window.settle();
        VERIFY_CONTAINS(teacher.find<QLabel>("Lesson text").text(), "Click one");
        teacher.clickButton("RAM");
        QVERIFY(panel->solved());
        QCOMPARE(teacher.find<QProgressBar>("Questions answered").value(), 1);
        teacher.withFileAnswer(folder.path().toStdString(),
                               [&] { teacher.window.menu(Menu::Learn)->actions().back()->trigger(); });
        const QString handout = QString::fromStdString(readFile(folder.filePath("mine.html").toStdString()));
        VERIFY_CONTAINS(handout, "Tick one");
        QCOMPARE(handout.count("data:image/png"), 1);
    }

    void handoutsStandAloneAndTellNoAnswer() {
        for (const Path& file : bundledLessons()) {
            const Lesson lesson = loadLesson(file);
            const QString html =
                QString::fromStdString(handoutFiles({lesson}, "").at(file.stem().concat(".html")));
            const QString handout = html.section("<body", 1).simplified();
            QVERIFY2(!handout.contains(QRegularExpression("[Cc]lick|Replay|Plan &gt;|\\bdrag|\\{window")),
                     file.c_str());
            for (const LessonPage& page : lesson.pages) {
                if (page.figure == Figure::Lifetimes && !page.file.empty()) {
                    const QString figures = html.left(
                        html.indexOf("</section>", html.indexOf(page.heading.c_str() + QString("</h2>"))));
                    QCOMPARE(
                        namesMissingFrom(figures.section("<table", -1).section("</table>", 0, 0), page.text) +
                            page.heading.c_str(),
                        page.heading.c_str());
                }
                if (page.task && page.task->kind == TaskKind::Predict &&
                    page.task->measure <= Measure::Size) {
                    const QString answer = QString::fromStdString(Solution(page).answer());
                    const QString later =
                        handout.mid(handout.indexOf(QString::fromStdString(page.heading + "</h2>")));
                    QVERIFY2(
                        !later.contains(" " + answer) && !later.contains(" " + QString(answer).remove(".0")),
                        page.heading.c_str());
                }
            }
        }
    }

    void marksThePeakOnlyOnceItIsFound() {
        WindowDriver learner;
        learner.window.findChild<LessonPanel*>()->start(loadLesson(lessonPath("2")));
        learner.window.settle();
        QVERIFY(!drawnText(learner.timeline()).contains(QRegularExpression("peak|bound")));
        learner.clickButton("Show answer");
        VERIFY_CONTAINS(drawnText(learner.timeline()), "peak");
        VERIFY_CONTAINS(drawnText(learner.timeline()), "bound");
    }

    void onlyASearchSolvesThePuzzle() {
        const Solution puzzle(loadLesson(lessonPath("4")).pages.back());
        QCOMPARE(std::ranges::count(puzzle.scores(), puzzle.plan()->totalBytes, &Solution::Score::bytes), 1);
        QVERIFY(!puzzle.checkPlan(*puzzle.plan()).right);  // The planner's own work does not count.
    }

    void namesWhatIsWrongWithALesson() {
        const std::string start = R"({"open": "chain.circle", "task": "predict", )";
        QCOMPARE(faultOf(start + R"("measure": "arena"})"), "");
        VERIFY_CONTAINS(faultOf(start + R"("measure": "arena", "with": {"planer": "bump"}})"),
                        "mine.md: page 'One': with: the field \"planer\"");
        VERIFY_CONTAINS(faultOf(start + R"("measure": "size", "buffer": "t99"})"), "'t99'");
        VERIFY_CONTAINS(faultOf(start + R"("measure": "size", "options": {"mode": "training"}})"),
                        "has no \"buffer\"");
        VERIFY_CONTAINS(faultOf(R"({"open": "absent.circle"})"), "neither beside the lesson nor a sample");
    }

    void handoutsHoldNoAnswers() {
        const QTemporaryDir folder;
        QCOMPARE(runProgram({"lessons", "--output-dir", "out"}, folder.path()).status, 0);
        const auto page = [&](const char* name) {
            return QString::fromStdString(readFile(folder.filePath("out/").toStdString() + name));
        };
        const QString handout = page("3-fragmentation.html");
        VERIFY_CONTAINS(handout, "At which offset does first fit put C?");
        VERIFY_CONTAINS(handout, "<h1>3. Fragmentation");
        VERIFY_CONTAINS(page("answer-key.html"), "<h2>17. Streaming");
        QVERIFY(!handout.contains("So C goes above B"));
        VERIFY_CONTAINS(page("answer-key.html"), "So C goes above B, to 5.0 KiB");
        VERIFY_CONTAINS(page("answer-key.html"), "Answer: one way is A at ");
        const QByteArray picture = QByteArray::fromBase64(
            page("answer-key.html").section("base64,", 1).section('"', 0, 0).toLatin1());
        QXmlStreamReader svg(picture);
        QVERIFY(svg.readNextStartElement());
        svg.skipCurrentElement();
        QVERIFY(!svg.hasError());
    }
};

const Suite<LessonsTest> lessonsTest;

}  // namespace arenascope::testing

#include "lessons_test.moc"

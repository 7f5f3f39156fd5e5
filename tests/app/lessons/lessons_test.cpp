#include <QBuffer>
#include <QSvgGenerator>

#include "app/lessons/lesson_panel.h"
#include "app/views/timeline_view.h"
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

    static void answerWrongly(WindowDriver& learner, const LessonTask& task, const Solution& solution) {
        if (task.kind == TaskKind::Predict) {
            type(learner, "999");
        } else if (task.kind == TaskKind::Choose) {
            learner.clickButton(QString::fromStdString(
                std::ranges::max(solution.scores(), {}, &Solution::Score::bytes).label));
        } else {
            learner.enterBudget("1000");
        }
    }

    static void answerRightly(WindowDriver& learner, const LessonTask& task, const Solution& solution) {
        switch (task.kind) {
            case TaskKind::Predict: type(learner, QString::fromStdString(solution.answer())); break;
            case TaskKind::Choose: learner.clickButton(QString::fromStdString(solution.answer())); break;
            case TaskKind::Reach:
                learner.document().setOptions(solution.options());
                learner.window.settle();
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
        QVERIFY(files.size() >= 8);
        learner.window.menu(Menu::Learn)->actions().front()->trigger();
        learner.window.settle();
        for (const Path& file : files) {
            const Lesson lesson = loadLesson(file);
            for (const LessonPage& page : lesson.pages) {
                QCOMPARE(learner.window.error(), "");
                QVERIFY(!learner.find<QLabel>("Lesson text").text().contains("{answer}"));
                QVERIFY(page.select.empty() || learner.document().selection().buffer().valid());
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
                    QCOMPARE(learner.document().plan()->totalBytes, solution.plan()->totalBytes);
                }
                learner.clickButton(file == files.back() && &page == &lesson.pages.back() ? "Finish"
                                                                                          : "Next");
            }
        }
        QVERIFY(!panel->isVisible());
    }

    // The texts explain these answers, so a change to a sample or a planner must be followed there.
    void theAnswersAreThoseThatTheTextsExplain() {
        QStringList answers;
        for (const Path& file : bundledLessons()) {
            for (const LessonPage& page : loadLesson(file).pages) {
                if (page.task && page.task->kind != TaskKind::Reach) {
                    answers << QString::fromStdString(Solution(page).answer());
                }
            }
        }
        QCOMPARE(answers, QStringList({"step 3",
                                       "22.5 KiB",
                                       "step 3",
                                       "step 2",
                                       "24.0 KiB",
                                       "4.0 KiB",
                                       "6.0 KiB",
                                       "By size, the largest first",
                                       "24.0 KiB",
                                       "9.0 KiB",
                                       "12.0 KiB",
                                       "16.0 KiB",
                                       "80.0 KiB",
                                       "A plain planner, in the best order",
                                       "44.0 KiB",
                                       "step 26",
                                       "64.0 KiB",
                                       "Half the batch",
                                       "Train only the last dense layer",
                                       "Micro-batches of 1"}));
    }

    void marksThePeakOnlyOnceItIsFound() {
        WindowDriver learner;
        learner.window.findChild<LessonPanel*>()->start(loadLesson(lessonPath("2")));
        learner.window.settle();
        const auto drawnText = [&] {
            QBuffer file;
            QSvgGenerator svg;
            svg.setOutputDevice(&file);
            learner.timeline().render(&svg);
            return QString(file.data());
        };
        QVERIFY(!drawnText().contains(QRegularExpression("peak|bound")));
        learner.clickButton("Show answer");
        VERIFY_CONTAINS(drawnText(), "peak");
        VERIFY_CONTAINS(drawnText(), "bound");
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
        QVERIFY(!handout.contains("So C goes above B"));
        VERIFY_CONTAINS(page("answer-key.html"), "So C goes above B, to 4.0 KiB");
        const QByteArray picture =
            QByteArray::fromBase64(handout.section("base64,", 1).section('"', 0, 0).toLatin1());
        QVERIFY(!picture.contains("bound"));
        QXmlStreamReader svg(picture);
        QVERIFY(svg.readNextStartElement());
        svg.skipCurrentElement();
        QVERIFY(!svg.hasError());
    }
};

const Suite<LessonsTest> lessonsTest;

}  // namespace arenascope::testing

#include "lessons_test.moc"

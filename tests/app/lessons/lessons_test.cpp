#include <QtWidgets>

#include "app/lessons/lesson_panel.h"
#include "app/views/timeline_view.h"
#include "tests/app/learner.h"

namespace arenascope::testing {

class LessonsTest : public QObject {
    Q_OBJECT

    static void type(Learner& learner, const QString& answer) {
        auto* field = qobject_cast<QLineEdit*>(learner.widget("Your answer"));
        field->clear();
        QTest::keyClicks(field, answer);
        QTest::keyClick(field, Qt::Key_Return);
        learner.window.settle();
    }

    static void drag(Learner& learner, BufferId buffer, Bytes offset) {
        auto* view = qobject_cast<TimelineView*>(learner.widget("Arena timeline"));
        const auto pointAt = [&](Bytes at) { return view->scale().rectOf(view->scene()->regionAt(buffer, at)).center().toPoint(); };
        const QPoint to = pointAt(offset);
        learner.document().selection().select(buffer);
        QTest::mousePress(view, Qt::LeftButton, {}, pointAt(view->scene()->plan->offsets[buffer]));
        QTest::mouseMove(view, to);
        QTest::mouseRelease(view, Qt::LeftButton, {}, to);
        learner.window.settle();
    }

    static void answerWrongly(Learner& learner, const LessonTask& task, const Solution& solution) {
        if (task.kind == TaskKind::Predict) {
            type(learner, "999");
        } else if (task.kind == TaskKind::Choose) {
            learner.press(QString::fromStdString(std::ranges::max(solution.scores(), {}, &Solution::Score::bytes).label));
        } else {
            PlanOptions options = learner.document().options();
            options.budget = 1000_B;
            learner.setOptions(options);
        }
    }

    static void answerRightly(Learner& learner, const LessonTask& task, const Solution& solution) {
        switch (task.kind) {
            case TaskKind::Predict: type(learner, QString::fromStdString(solution.answer())); break;
            case TaskKind::Choose: learner.press(QString::fromStdString(solution.answer())); break;
            case TaskKind::Reach: learner.setOptions(solution.options()); break;
            case TaskKind::Pack:
                for (const BufferId buffer : solution.plan()->offsets.indexes()) {
                    drag(learner, buffer, solution.plan()->offsets[buffer]);
                }
        }
    }

    static QString faultOf(const std::string& block) {
        const QTemporaryDir folder;
        const Path file = folder.filePath("mine.md").toStdString();
        writeFile(file, "# Mine\r\n3 minutes\r\n## One\r\nWhy?\r\n```lesson\r\n" + block + "\r\n```\r\n");
        return errorOf([&] { return Solution(loadLesson(file).pages.at(0)); });
    }

private slots:
    void walksThroughEveryLesson() {
        Learner learner;
        auto* panel = learner.window.findChild<LessonPanel*>();
        const std::vector<Path> files = bundledLessons();
        QVERIFY(files.size() >= 8);
        learner.window.menu(Menu::Learn)->actions().front()->trigger();
        learner.window.settle();
        for (const Path& file : files) {
            const Lesson lesson = loadLesson(file);
            for (const LessonPage& page : lesson.pages) {
                QCOMPARE(learner.window.error(), "");
                QVERIFY(!learner.text("Lesson text").contains("{answer}"));
                QVERIFY(page.select.empty() || learner.document().selection().buffer().valid());
                if (page.task) {
                    const Solution solution(page);
                    answerWrongly(learner, *page.task, solution);
                    QVERIFY2(!panel->solved(), page.heading.c_str());
                    QCOMPARE(learner.text("Hint").toStdString(), page.task->hint);
                    answerRightly(learner, *page.task, solution);
                    QVERIFY2(panel->solved(), qPrintable(learner.text("Feedback") + page.heading.c_str()));
                    QCOMPARE(learner.document().plan()->totalBytes, solution.plan()->totalBytes);
                }
                learner.press(&page != &lesson.pages.back() ? "Next" : file != files.back() ? "Next lesson" : "Finish", panel);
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
        QCOMPARE(answers, QStringList({"step 3", "22.5 KiB", "step 3", "step 2", "24.0 KiB", "4.0 KiB", "6.0 KiB",
                                       "By size, the largest first", "24.0 KiB", "9.0 KiB", "12.0 KiB", "16.0 KiB", "80.0 KiB",
                                       "A plain planner, in the best order", "44.0 KiB", "step 26", "64.0 KiB", "Half the batch",
                                       "Train only the last dense layer", "Micro-batches of 1"}));
    }

    void onlyASearchSolvesThePuzzle() {
        const Solution puzzle(loadLesson(lessonPath("4")).pages.back());
        QCOMPARE(std::ranges::count(puzzle.scores(), puzzle.plan()->totalBytes, &Solution::Score::bytes), 1);
        QVERIFY(!puzzle.checkPlan(*puzzle.plan()).right);  // The planner's own work does not count.
    }

    void namesWhatIsWrongWithALesson() {
        const std::string start = R"({"open": "chain.circle", "task": "predict", )";
        QCOMPARE(faultOf(start + R"("measure": "arena"})"), "");
        VERIFY_CONTAINS(faultOf(start + R"("measure": "arena", "with": {"planer": "bump"}})"), "mine.md: page 'One': with: the field \"planer\"");
        VERIFY_CONTAINS(faultOf(start + R"("measure": "size", "buffer": "t99"})"), "'t99'");
        VERIFY_CONTAINS(faultOf(R"({"open": "absent.circle"})"), "neither beside the lesson nor a sample");
    }

    void handoutsHoldNoAnswers() {
        const QTemporaryDir folder;
        QCOMPARE(runProgram({"lessons", "--output-dir", "out"}, folder.path()).status, 0);
        const auto page = [&](const char* name) { return QString::fromStdString(readFile(folder.filePath("out/").toStdString() + name)); };
        const QString handout = page("3-fragmentation.html");
        VERIFY_CONTAINS(handout, "At which offset does first fit put C?");
        QVERIFY(!handout.contains("So C goes above B"));
        VERIFY_CONTAINS(page("answer-key.html"), "So C goes above B, to 4.0 KiB");
        QXmlStreamReader svg(QByteArray::fromBase64(handout.section("base64,", 1).section('"', 0, 0).toLatin1()));
        QVERIFY(svg.readNextStartElement());
        svg.skipCurrentElement();
        QVERIFY(!svg.hasError());
    }
};

const Suite<LessonsTest> lessonsTest;

}  // namespace arenascope::testing

#include "lessons_test.moc"

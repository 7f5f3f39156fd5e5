#include <QInputDialog>
#include <QTimer>
#include <QtWidgets>
#include <csignal>
#include <sys/resource.h>

#include "app/frame/file_dialogs.h"
#include "core/formats/plan_json.h"
#include "core/planning/placement.h"
#include "core/reports/c_array.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"
#include "tests/support/runs.h"

namespace arenascope::testing {

/// What the window does with the files that it reads, watches and writes.
class WindowFilesTest : public QObject {
    Q_OBJECT

    static std::string sampleBytes(const char* name) { return readFile(sourcePath("sample_models") / name); }

    static void exportTo(WindowDriver& user, const Path& file) {
        user.withFileAnswer(file, [&] { user.press(Qt::Key_E, Qt::ControlModifier); });
    }

    static void withFullDisk(const std::function<void()>& act) {
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{4096, usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tight);
        act();
        setrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, handler);
    }

private slots:
    void asksWhichModelOfACFileToOpen() {
        WindowDriver user;
        const Path file = user.scratchFile("models.cc");
        writeFile(file, cArraySource(sampleModel("int8.tflite")->file.bytes, "first.cc") +
                            cArraySource(sampleModel("chain.circle")->file.bytes, "second.cc"));
        QStringList offered;
        QTimer answer;
        connect(&answer, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QInputDialog*>(QApplication::activeModalWidget())) {
                offered = dialog->comboBoxItems();
                dialog->setTextValue(offered.last());
                dialog->accept();
            }
        });
        answer.start(0);
        user.drop(file);
        QCOMPARE(offered.size(), 2);
        QCOMPARE(user.document().model()->fileBytes(), sampleModel("chain.circle")->fileBytes());
    }

    void reloadsAFileThatChanges() {
        WindowDriver user;
        user.openContent("мой 模型.circle", sampleBytes("chain.circle"),
                         {.runtime = {.planner = Planner::Bump}});
        for (const char* sample : {"residual.circle", "branching.circle"}) {
            writeFile(user.document().path(), sampleBytes(sample));
            QTRY_COMPARE(user.document().model()->file.bytes.size(), sampleBytes(sample).size());
        }
        QCOMPARE(user.plan().schedule.options.runtime.planner, Planner::Bump);
    }

    void outlivesAFileThatIsCutShortRemovedAndWrittenAgain() {
        WindowDriver user;
        user.openContent("model.circle", sampleBytes("chain.circle"));
        const Path file = user.document().path();
        std::filesystem::resize_file(file, 100);
        QTRY_VERIFY(user.window.error().contains("the earlier file: model.circle"));
        user.press(Qt::Key_End);
        QVERIFY(user.document().runner().execution()->finished());

        std::filesystem::remove(file);
        QTRY_VERIFY(user.window.error().contains("cannot open"));
        writeFile(file, sampleBytes("residual.circle"));
        QTRY_COMPARE(user.window.error(), "");
        QCOMPARE(user.document().model()->file.bytes.size(), sampleBytes("residual.circle").size());
    }

    void followsAListThatLosesABuffer() {
        WindowDriver user;
        user.openContent("list.tsv", "id\tlower\tupper\tsize\na\t0\t2\t64\nb\t0\t2\t32\nc\t0\t2\t16\n");
        QCOMPARE(user.window.error(), "");
        user.choose("Planner", "bump");
        user.selection().select(user.document().bufferNamed("c"));
        user.document().moveBuffer(user.selection().buffer(), 512_B);
        user.window.settle();
        writeFile(user.document().path(), "id\tlower\tupper\tsize\nc\t0\t2\t16\n");
        QTRY_COMPARE(user.plan().totalBytes, 16_B);
        QCOMPARE(user.selection().buffer(), BufferId(0));
        QCOMPARE(user.plan().schedule.options.runtime.planner, Planner::Bump);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.plan().totalBytes, 528_B);
    }

    void opensTheModelOfAPackage() {
        WindowDriver user;
        std::filesystem::create_directories(user.scratchFile("package/metadata"));
        writeFile(user.scratchFile("package/metadata/MANIFEST"), R"({"models": ["net.circle"]})");
        writeFile(user.scratchFile("package/net.circle"), sampleBytes("chain.circle"));
        user.drop(user.scratchFile("package/"));
        QCOMPARE(user.document().path(), user.scratchFile("package"));
        QVERIFY(user.document().model()->isInPackage);
        VERIFY_CONTAINS(
            errorOf([&] { user.document().requireNoInput(user.scratchFile("package/net.circle")); }),
            "would replace an input");
    }

    void namesADamagedFileThatIsDropped() {
        WindowDriver user("chain.circle");
        const PlanPtr before = user.document().plan();
        for (const auto& [name, whole] : {std::pair("cut.circle", sampleBytes("chain.circle")),
                                          {"cut.json", planJson(*before)},
                                          {"cut.csv", "id,lower,upper,size\n"}}) {
            writeFile(user.scratchFile(name), whole.substr(0, whole.size() / 2));
            user.drop(user.scratchFile(name));
            VERIFY_CONTAINS(user.window.error(), name);
            QCOMPARE(user.document().plan(), before);
        }
        user.choose("Planner", "bump");
        QCOMPARE(user.window.error(), "");
    }

    void replacesNoInput() {
        WindowDriver user;
        const std::string samples = sampleBytes("shapes_x.npy");
        writeFile(user.scratchFile("net_x.npy"), samples);
        writeFile(user.scratchFile("net_y.npy"), sampleBytes("shapes_y.npy"));
        user.openContent("net.circle", sampleBytes("shapes.circle"));
        std::filesystem::create_symlink("net.circle", user.scratchFile("link.json"));
        const Path base = user.scratchFile("base.json");
        writeFile(base, planJson(user.plan()));
        user.clickTab("Compare");
        user.withFileAnswer(base, [&] { user.clickButton("Another file"); });

        for (const char* name : {"net.circle", "link.json", "net_x.npy", "base.json"}) {
            user.withFileAnswer(user.scratchFile(name), [&] { user.press(Qt::Key_S, Qt::ControlModifier); });
            VERIFY_CONTAINS(user.window.error(), QString(name) + ": this output would replace an input");
        }
        QCOMPARE(readFile(user.scratchFile("net.circle")), sampleBytes("shapes.circle"));
        QCOMPARE(readFile(user.scratchFile("net_x.npy")), samples);
    }

    void showsAWriteThatFailsAndKeepsTheOldFile() {
        WindowDriver user("chain.circle");
        writeFile(user.scratchFile("old.gif"), "old");
        exportTo(user, user.scratchFile("old.gif"));
        VERIFY_CONTAINS(user.window.error(), "old.gif: cannot draw");
        QCOMPARE(readFile(user.scratchFile("old.gif")), "old");

        writeFile(user.scratchFile("old.png"), "old");
        withFullDisk([&] { exportTo(user, user.scratchFile("old.png")); });
        VERIFY_CONTAINS(user.window.error(), "old.png: cannot write");
        QCOMPARE(readFile(user.scratchFile("old.png")), "old");

        exportTo(user, user.scratchFile("мой 計画.pdf"));
        QCOMPARE(user.window.error(), "");
        QVERIFY(readFile(user.scratchFile("мой 計画.pdf")).starts_with("%PDF"));
    }

    void finishesOneFileWhileItStartsAnother() {
        WindowDriver user("chain.circle");
        QSemaphore gate;
        const auto slow = [&](const Path&, const std::stop_token&) {
            gate.acquire();
            return "slow";
        };
        const auto quick = [&](const Path&, const std::stop_token&) {
            gate.release();
            return "quick";
        };
        user.withFileAnswer(user.scratchFile("slow.txt"), [&] {
            askAndSave(user.window, {"Slow", ".txt", {}, slow});
            user.withFileAnswer(user.scratchFile("quick.txt"), [&] {
                askAndSave(user.window, {"Quick", ".txt", {}, quick});
            });
        });
        QCOMPARE(readFile(user.scratchFile("slow.txt")), "slow");
        QCOMPARE(readFile(user.scratchFile("quick.txt")), "quick");
    }

    void finishesAFileThatItIsWritingWhenItEnds() {
        WindowDriver user("chain.circle");
        std::stop_token seen;
        const auto content = [&](const Path&, const std::stop_token& stop) {
            seen = stop;
            return "whole";
        };
        user.withFileAnswer(user.scratchFile("last.txt"), [&] {
            askAndSave(user.window, {"Last", ".txt", {}, content});
            qDeleteAll(user.window.findChildren<Job*>(Qt::FindDirectChildrenOnly));
        });
        QVERIFY(!seen.stop_requested());
        QCOMPARE(readFile(user.scratchFile("last.txt")), "whole");
    }

    void keepsNamesAsText() {
        const std::string markup = "<img src=x>";
        WindowDriver user("residual.circle");
        Schedule schedule = user.plan().schedule;
        for (Buffer& buffer : schedule.buffers) {
            buffer.key += markup;
            buffer.name += markup;
        }
        std::ranges::for_each(schedule.steps, [&](Step& step) { step.type += markup; });
        std::ranges::for_each(schedule.arenas, [&](auto& arena) { arena.name += markup; });
        user.openContent(markup + std::string(200, 'W') + ".json",
                         planJson(*placeSchedule(std::move(schedule))));
        QCOMPARE(user.window.width(), 1280);

        const auto takesForMarkup = [&](const QWidget* widget) {
            const auto* label = qobject_cast<const QLabel*>(widget);
            const bool interprets = label != nullptr && label->textFormat() != Qt::PlainText;
            return (widget->toolTip() + (interprets ? label->text() : "")).contains(markup.c_str());
        };
        for (const auto& [step, buffer] : {std::pair(-1, -1), {2, -1}, {2, 3}}) {
            user.selection().setStep(StepIndex(step));
            user.selection().select(BufferId(buffer));
            QVERIFY(std::ranges::none_of(user.window.findChildren<QWidget*>(), takesForMarkup));
        }
        VERIFY_CONTAINS(user.shownText(), "&lt;img src=x&gt;");
    }

    void keepsANameAsTextInADialog() {
        WindowDriver user("chain.circle");
        Schedule schedule = user.plan().schedule;
        schedule.arenas.front().name = "<i>arena</i>";
        writeFile(user.scratchFile("plan.json"), planJson(*placeSchedule(std::move(schedule))));
        user.document().openSavedPlan(user.scratchFile("plan.json"));
        user.window.settle();

        QString asked;
        QTimer::singleShot(0, &user.window, [&] {
            if (auto* dialog = user.window.findChild<QInputDialog*>()) {
                asked = dialog->labelText();
                dialog->reject();
            }
        });
        for (QAction* action : user.window.menu(Menu::Run)->actions()) {
            if (action->text().contains("Address")) {
                action->trigger();
            }
        }
        VERIFY_CONTAINS(asked, "&lt;i&gt;arena");
    }

    void worksUnderTheCLocale() {
        const QTemporaryDir folder;
        writeFile(folder.filePath("мой 模型.circle").toStdString(), sampleBytes("chain.circle"));
        const QByteArray locale = qgetenv("LC_ALL");
        qputenv("LC_ALL", "C");
        const ProgramResult result =
            runProgram({"мой 模型.circle", "--screenshot", "окно 1.png"}, folder.path());
        qputenv("LC_ALL", locale);
        QCOMPARE(result.errors, "");
        QCOMPARE(QImage(folder.filePath("окно 1.png")).width(), 1600);
    }
};

const Suite<WindowFilesTest> windowFilesTest;

}  // namespace arenascope::testing

#include "window_files_test.moc"

#include <arenascope/errors.h>
#include <arenascope/plan.h>
#include <nlohmann/json.hpp>

#include "app/document/wording.h"
#include "app/panels/options_dialog.h"
#include "core/planning/options/option.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"

namespace arenascope::testing {

/// Asks the command line, the window and the library the same questions.
class SameAnswersTest : public QObject {
    Q_OBJECT

    using Question = std::vector<std::pair<std::string, std::string>>;

    static Question questionIn(const QString& flags) {
        Question question;
        for (const QString& flag : flags.split(' ')) {
            question.emplace_back(flag.section('=', 0, 0).toStdString(), flag.section('=', 1).toStdString());
        }
        return question;
    }

    static QString answerText(std::int64_t bytes, std::string_view fit, std::string_view summary) {
        return QString::fromStdString(fmt::format("{} bytes, {}: {}", bytes, fit, summary));
    }

    static QString askCommand(const Path& model, const Question& question, const Path& boards) {
        const Path report = boards.parent_path() / "plan.json";
        QStringList arguments{"plan", model.c_str(), "--boards", boards.c_str(), "-o", report.c_str()};
        for (const auto& [name, value] : question) {
            arguments << QString::fromStdString(fmt::format("--{}={}", name, value));
        }
        const ProgramResult result = runProgram(arguments);
        if (result.status == 2) {
            return result.errors.section(": ", 1).trimmed();
        }
        const auto json = nlohmann::json::parse(readFile(report));
        const auto fit = json["verdict"]["fit"].get<std::string>();
        require((result.status == 0) == (fit == "fits"), "status {} for '{}'", result.status, fit);
        return answerText(json["required_bytes"], fit, json["verdict"]["summary"].get<std::string>());
    }

    static QString askLibrary(const Path& model, const Question& question, const Path& boards) {
        QString answer;
        const QString error = errorOf([&] {
            const api::Plan plan(api::Model(model), {.options = question, .boardTable = boards});
            answer = answerText(plan.requiredBytes(), plan.verdict()->fit, plan.verdict()->summary);
        });
        return answer + error;
    }

    /// Through the controls, as a user would.
    static QString askWindow(WindowDriver& user, const Question& question) {
        showOptionsDialog(user.window);
        for (const auto& [name, value] : question) {
            const QString label = qText(optionNamed(name).label);
            if (name == "board" || name == "cpu") {
                user.choose("Device", qText(value));
            } else if (name == "budget") {
                user.enterBudget(qText(value));
            } else if (std::holds_alternative<OptionChoice>(optionNamed(name).field)) {
                user.choose(label, qText(value));
            } else {
                user.find<QLineEdit>(label).setText(qText(value));
                QTest::keyClick(&user.find<QLineEdit>(label), Qt::Key_Return);
                user.window.settle();
            }
        }
        for (const QLabel* problem :
             user.window.findChild<QDialog*>("planOptions")->findChildren<QLabel*>()) {
            if (problem->property("look") == "bad" && !problem->text().isEmpty()) {
                return problem->text();
            }
        }
        const Verdict& verdict = *user.plan().verdict;
        return answerText(user.plan().requiredBytes.value, nameOf(verdict.fit), verdict.summary);
    }

    /// Each names the control in its own way: "--alignment: ..." or "Alignment: ...".
    static QString withoutControl(QString answer) {
        return answer.remove(QRegularExpression("^(--[a-z-]+|[A-Z][a-z ]+): "));
    }

private slots:
    void allAgree_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* sample, const char* flags, const char* expected) {
            QTest::newRow(flags) << sample << flags << expected;
        };
        row("int8.tflite", "board=nucleo-f401re", ", fits: ");
        row("int8.tflite", "board=nucleo-f401re reserve=95k", ", over: ");
        row("int8.tflite", "board=little-flash", "too large for the flash");
        row("int8.tflite", "board=nucleo-f401re flash-reserve=511k", "too large for the flash");
        row("int8.tflite", "cpu=cortex-m55 budget=1M planner=optimal", ", unknown: ");
        row("chain.circle", "board=nucleo-h743zi", " in dtcm");
        row("chain.circle", "board=nucleo-h743zi runtime=onert", ", unsafe: ");
        row("chain.circle", "alignment=24", "not a power of two");
        row("chain.circle", "batch=-1", "the least is 1");
        row("chain.circle", "shape=nothing=1x2", "which is no input");
        row("int8.tflite", "cpu=esp32 kernels=cmsis-nn", "not built for");
    }

    void allAgree() {
        QFETCH(const QString, sample);
        QFETCH(const QString, flags);
        QFETCH(const QString, expected);
        WindowDriver user(sample.toStdString());
        const Path model = user.document().path();
        const Path boards = user.scratchFile("boards.csv");
        writeFile(boards, "name,cpu,ram,flash\nlittle-flash,cortex-m0,1M,1k\n");
        user.document().useBoardTable(boards);

        const QString answer = askCommand(model, questionIn(flags), boards);
        VERIFY_CONTAINS(answer, expected);
        QCOMPARE(askLibrary(model, questionIn(flags), boards), answer);
        QCOMPARE(withoutControl(askWindow(user, questionIn(flags))), adviceText(withoutControl(answer)));
    }
};

const Suite<SameAnswersTest> sameAnswersTest;

}  // namespace arenascope::testing

#include "same_answers_test.moc"

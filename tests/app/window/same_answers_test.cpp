#include <arenascope/errors.h>
#include <arenascope/plan.h>
#include <nlohmann/json.hpp>

#include "app/document/wording.h"
#include "app/panels/options_dialog.h"
#include "app/widgets/text.h"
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

    static QString foundIn(const QString& text, const char* pattern) {
        return QRegularExpression(pattern).match(text).captured(1);
    }

private slots:
    void optimizeFitAndTheWindowChooseTheSameRewrite() {
        WindowDriver user("int8.tflite",
                          {.device = {.cpu = Cpu::CortexM4}, .budget = {.ram = 24576_B, .flash = 20480_B}});
        const QString model = user.document().path().c_str();
        const QString folder = user.scratchFile("").c_str();
        const QString limits = "--cpu cortex-m4 --budget 24KiB --flash 20KiB";
        QCOMPARE(
            runShell("arenascope optimize '" + model + "' --tile -o direct.tflite " + limits, folder).status,
            0);
        const std::string direct = readFile(user.scratchFile("direct.tflite"));

        const QString advice = runShell("arenascope fit '" + model + "' " + limits, folder).output;
        QCOMPARE(
            runShell(foundIn(advice, "(?s)Tile the model:.*?(arenascope optimize [^\n]*)"), folder).status,
            0);
        QVERIFY(readFile(user.scratchFile("int8_smaller.tflite")) == direct);

        user.clickButton("Apply: Tile the model");
        QVERIFY(asText(user.document().model()->file.bytes) == direct);
        user.document().undo();
        user.clickButton("Choose a tiling");
        user.clickButton("Use this model");
        QVERIFY(asText(user.document().model()->file.bytes) == direct);
    }

    void theCommandAndTheWindowCompareAlike() {
        WindowDriver user("shapes.circle");
        const Path base = sourcePath("sample_models/chain.circle");
        const Path report = user.scratchFile("growth.json");
        QCOMPARE(runProgram({"compare", user.document().path().c_str(), base.c_str(), "-o", report.c_str()})
                     .status,
                 0);
        const std::int64_t growth = nlohmann::json::parse(readFile(report))["growth"];

        user.clickTab("Compare");
        user.withFileAnswer(base, [&] { user.clickButton("Another file"); });
        VERIFY_CONTAINS(user.shownText(), sizeText(Bytes(-growth)) + " less");
    }

    void theCommandAndTheWindowTrainToTheSameWeights() {
        WindowDriver user("shapes.circle", {.shapes = {.batch = 8}, .training = {.mode = Mode::Training}});
        user.clickTab("Loss");
        user.find<QLineEdit>("Epochs").setText("1");
        user.find<QLineEdit>("Learning rate").setText("0.05");
        user.clickButton("Start or stop training");
        user.withFileAnswer(user.scratchFile("window.circle"),
                            [&] { user.clickButton("Save trained model"); });
        const Path data = sourcePath("sample_models");
        QCOMPARE(runProgram({"train", user.document().path().c_str(), "--batch", "8", "--epochs", "1",
                             "--learning-rate", "0.05", "--shuffle", "--input",
                             (data / "shapes_x.npy").c_str(), "--target", (data / "shapes_y.npy").c_str(),
                             "--save", user.scratchFile("command.circle").c_str()})
                     .status,
                 0);
        QVERIFY(readFile(user.scratchFile("command.circle")) == readFile(user.scratchFile("window.circle")));
    }

    void aFindingsCureIsAFlagAndAButton() {
        WindowDriver user("chain.circle",
                          {.runtime = {.name = Runtime::Onert}, .device = {.cpu = Cpu::CortexM4}});
        VERIFY_CONTAINS(
            runProgram({"plan", user.document().path().c_str(), "--runtime", "onert", "--cpu", "cortex-m4"})
                .output.simplified(),
            "Try --runtime onert-micro");
        user.clickButton("Mend the error with “Runtime: onert-micro”");
        QVERIFY(!user.plan().hasErrors());
    }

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
        Sentence inWindow = withoutControl(answer).toStdString();
        try {
            api::Plan(api::Model(model), {.options = questionIn(flags), .boardTable = boards});
        } catch (const InputError& error) {
            inWindow.mentions = sentenceOf(error).mentions;
        }
        QCOMPARE(withoutControl(askWindow(user, questionIn(flags))), adviceText(inWindow));
        QVERIFY(!adviceText(inWindow).contains("--"));
    }
};

const Suite<SameAnswersTest> sameAnswersTest;

}  // namespace arenascope::testing

#include "same_answers_test.moc"

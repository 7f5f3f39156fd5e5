#include <QImage>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include "tests/support/program.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PlanCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    [[nodiscard]] ProgramResult program(const QString& words) const {
        QStringList arguments = words.split(' ');
        arguments.replaceInStrings("@", QString::fromStdString(sourcePath("sample_models/").string()));
        return runProgram(arguments, folder_.path());
    }
    [[nodiscard]] Path file(const char* name) const { return folder_.filePath(name).toStdString(); }

private slots:
    void aBudgetSetsTheStatus() {
        const qint64 required = samplePlan("int8.tflite")->requiredBytes.value;
        QCOMPARE(program(QString("plan @int8.tflite --budget %1").arg(required)).status, 0);
        const ProgramResult over =
            program(QString("plan @int8.tflite --budget %1 -o over.md").arg(required - 1));
        QCOMPARE(over.status, 1);
        VERIFY_CONTAINS(over.errors, "1 B over budget");
        VERIFY_CONTAINS(QString::fromStdString(readFile(file("over.md"))), "1 B over budget");
    }

    void aBoardsFlashCountsToo() {
        writeFile(file("boards.csv"), "name,ram,flash\ntiny,1M,1k\n");
        const ProgramResult result = program("plan @int8.tflite --boards boards.csv --board tiny");
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.errors, "too large for the flash");
    }

    void errorsFailOnlyWhenStrict() {
        QCOMPARE(program("plan @chain.circle --runtime tflm --strict -o plan.json").status, 0);
        const QString json = QString::fromStdString(readFile(file("plan.json")));
        writeFile(file("broken.json"),
                  QString(json).replace("\"offset\": 18432", "\"offset\": 0").toStdString());
        const ProgramResult lenient = program("plan broken.json");
        QCOMPARE(lenient.status, 0);
        VERIFY_CONTAINS(lenient.output, "one overwrites the other");
        QCOMPARE(program("plan broken.json --strict").status, 1);
        QCOMPARE(program("plan broken.json --budget 1M").status, 1);
        QCOMPARE(program("plan broken.json --strict --planner greedy").status, 0);
        VERIFY_CONTAINS(program("plan broken.json --batch 2").errors, "holds no model");
    }

    void plansAListOfBuffers() {
        writeFile(file("list.csv"), "id,lower,upper,size\na,0,2,100\nb,1,3,20\nc,2,4,100\n");
        VERIFY_CONTAINS(program("plan list.csv").output, "Requires 120 bytes");
        VERIFY_CONTAINS(program("plan list.csv --planner bump").output, "Requires 220 bytes");
        VERIFY_CONTAINS(program("plan list.csv -o list.csv").errors, "would replace an input");
    }

    void writesNothingIfOneNameIsWrong() {
        const ProgramResult result = program("plan @chain.circle -o first.md -o second.doc");
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.errors, "second.doc");
        QVERIFY(!std::filesystem::exists(file("first.md")));
    }

    void drawsWithoutADisplay() {
        writeFile(file("<odd>&.tflite"), asText(oddlyNamedModel()->file.bytes));
        QCOMPARE(program("plan <odd>&.tflite -o a.svg -o a.png -o a.pdf").status, 0);
        QCOMPARE(program("plan <odd>&.tflite -o b.svg -o b.png").status, 0);
        QCOMPARE(readFile(file("a.svg")), readFile(file("b.svg")));
        QVERIFY(readFile(file("a.png")) == readFile(file("b.png")));
        QVERIFY(QImage(folder_.filePath("a.png")).width() > 1000);
        QVERIFY(readFile(file("a.pdf")).starts_with("%PDF"));
        QXmlStreamReader svg(QByteArray::fromStdString(readFile(file("a.svg"))));
        QVERIFY(svg.readNextStartElement());
        VERIFY_CONTAINS(svg.readElementText(QXmlStreamReader::IncludeChildElements), "<odd>&.tflite");
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
    }

    void compareListsRuntimesAndRefusals() {
        const ProgramResult result =
            program("compare @shapes.circle --mode training --planner greedy -o all.json");
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, "onert-micro  greedy");
        VERIFY_CONTAINS(result.output, "Not with tflm");
        VERIFY_CONTAINS(QString::fromStdString(readFile(file("all.json"))),
                        R"("runtime": "ideal", "planner": "greedy")");
        QCOMPARE(program("compare @chain.circle --budget 1k").status, 1);
    }

    void compareRecommendsOnlyWhatARuntimeReaches() {
        const QString page = program("compare @residual.circle --cpu cortex-m4").output;
        VERIFY_CONTAINS(page.section("Runtimes as they are", 0, 0), "a compiled program needs about");
        VERIFY_CONTAINS(page.section("Runtimes as they are", 0, 0),
                        "If you keep an interpreter, tflm with the greedy planner needs");
        QVERIFY(page.indexOf("  tflm ") < page.indexOf("  onert-micro ") &&
                page.indexOf("  onert-micro ") < page.indexOf("  onert "));
        VERIFY_CONTAINS(page.section("Outside the arenas", 1).section("For comparison", 0, 0), "tail");
        QCOMPARE(program("compare @int8.tflite --cpu cortex-m4 --budget 30k --runtime compiled").status, 0);
        QCOMPARE(program("compare @int8.tflite --cpu cortex-m4 --budget 30k").status, 1);
        QCOMPARE(program("compare @int8.tflite --cpu cortex-m4 --budget 30k --runtime ideal").status, 0);
    }

    void compareStatesNoEstimateAsExact() {
        VERIFY_CONTAINS(program("compare @int8.tflite --cpu esp32").output,
                        QRegularExpression("tflm +greedy .* about [0-9]"));
        const QString pair = "compare @int8.tflite @chain.circle --runtime tflm --cpu ";
        VERIFY_CONTAINS(program(pair + "esp32").output, QRegularExpression("(Grew|Shrank) by about"));
        QVERIFY(!program(pair + "cortex-m4").output.contains("about"));
    }

    void compareHoldsGrowthAgainstItsLimit() {
        QCOMPARE(program("plan @chain.circle --runtime ideal -o base.json").status, 0);
        VERIFY_CONTAINS(program("compare @chain.circle base.json --max-growth 0").output, "The same size");
        const QString doubled = "compare @chain.circle base.json --runtime ideal --batch 2 --max-growth ";
        QCOMPARE(program(doubled + "100%").status, 0);
        QCOMPARE(program(doubled + "25343").status, 1);
        const ProgramResult grown = program(doubled + "99% -o grown.md");
        QCOMPARE(grown.status, 1);
        VERIFY_CONTAINS(grown.output, "Grew by 25,344 bytes");
        VERIFY_CONTAINS(QString::fromStdString(readFile(file("grown.md"))), "| t3 | +18,432 |");
        QCOMPARE(program(doubled + "lots").status, 2);
        QCOMPARE(program("compare @chain.circle --max-growth 1%").status, 2);
    }
};

const Suite<PlanCommandTest> planCommandTest;

}  // namespace arenascope::testing

#include "plan_command_test.moc"

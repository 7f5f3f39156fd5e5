#include <QRegularExpression>
#include <QTemporaryDir>

#include "arenascope/plan.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CompileCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    [[nodiscard]] ProgramResult compile(const QString& arguments) const {
        return runShell("arenascope compile '" + QString(sourcePath("sample_models/int8.tflite").c_str()) +
                            "' " + arguments,
                        folder_.path());
    }
    [[nodiscard]] Path file(const char* name) const { return folder_.filePath(name).toStdString(); }

private slots:
    void theExampleBuildsAndRuns() {
        QCOMPARE(compile("--input-rows -o net.c").status, 0);
        const QString example = sourcePath("examples/compiled/main.c").c_str();
        const ProgramResult result =
            runShell("cc -Wall -Wextra -Werror -I. '" + example + "' net.c -lm -o classify && ./classify",
                     folder_.path());
        VERIFY_CONTAINS(result.output + result.errors, QRegularExpression("^class [0-9], with a score"));
    }

    void theLibraryWritesTheSameProgram() {
        QCOMPARE(compile("--cpu cortex-m55 -o same.c").status, 0);
        const std::string byCommand = readFile(file("same.c"));
        remove(file("same.c"));
        const api::Plan plan(api::Model(sourcePath("sample_models/int8.tflite").string()),
                             {.runtime = "compiled", .options = {{"cpu", "cortex-m55"}}});
        plan.writeProgram(file("same.c").string());
        QVERIFY(readFile(file("same.c")) == byCommand);
    }

    void aSavedStateGoesBackIntoTheModel() {
        const QString options = " --mode training --train-layers 2 --optimizer adam";
        QCOMPARE(compile("-o head.c" + options).status, 0);
        writeFile(file("save.c"), R"(#include <stdio.h>
#include "head.h"
static void give(void* file, const void* bytes, size_t size) { fwrite(bytes, 1, size, file); }
int main(void) {
    static float arena[HEAD_ARENA_SIZE];
    head_init(arena);
    *(float*)head_target(arena) = 1;
    head_train(arena, 0.1F);
    head_save(arena, give, stdout);
}
)");
        const QString samples = sourcePath("sample_models").c_str();
        const ProgramResult merged = runShell(
            "cc save.c head.c -lm -o save && ./save >state && arenascope merge '" + samples +
                "/int8.tflite' --state state -o trained.tflite && arenascope run trained.tflite --check",
            folder_.path());
        QVERIFY2(merged.status == 0, qPrintable(merged.errors));
        VERIFY_CONTAINS(merged.output, "float32");
        const ProgramResult refused = runShell(
            "arenascope merge '" + samples + "/int8.circle' --state state -o other.circle", folder_.path());
        VERIFY_CONTAINS(refused.errors, "state: it belongs to another model");
        QVERIFY(refused.status == 2 && !exists(file("other.circle")));
    }

    void aMissedBudgetEndsWithOne() {
        QCOMPARE(compile("--budget 8KiB -o over.c").status, 1);
        QCOMPARE(compile("--budget 16KiB -o over.c").status, 0);
    }

    void badUsageWritesNothing() {
        for (const char* arguments :
             {"-o bad.cc", "-o bad.c --runtime tflm", "-o bad.c --self-test bad.h",
              "-o bad.c --self-test bad.cc", "-o bad.c --resolution 16", "-o bad.c --overlap"}) {
            QVERIFY2(compile(arguments).status == 2 && !exists(file("bad.c")) && !exists(file("bad.h")),
                     arguments);
        }
    }
};

const Suite<CompileCommandTest> compileCommandTest;

}  // namespace arenascope::testing

#include "compile_command_test.moc"

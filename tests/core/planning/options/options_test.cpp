#include "core/formats/json/json_reader.h"
#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/option_flags.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OptionsTest : public QObject {
    Q_OBJECT

    /// A value other than the default.
    static std::string valueFor(const Option& option) {
        if (const auto* choice = std::get_if<OptionChoice>(&option.field)) {
            return std::string(choice->names.back());
        }
        return option.isSwitch() ? "true" : option.isRepeated() ? "a=16" : "16";
    }

private slots:
    void eachOptionHasAMemberOfItsOwnAndSurvivesSaving() {
        for (const Option& option : optionTable()) {
            PlanOptions options;
            option.set(options, valueFor(option));
            QCOMPARE(
                std::ranges::count_if(optionTable(), [&](const Option& any) { return any.isSet(options); }),
                1);

            PlanOptions typedAgain;
            option.set(typedAgain, option.values(options).front());
            PlanOptions loaded;
            JsonReader::document(JsonWriter::document([&](JsonWriter& json) { fields(json, options); }),
                                 [&](const JsonReader& json) { json.read(loaded); });
            QVERIFY2(typedAgain == options && loaded == options, option.flag().c_str());
        }
    }

    void anotherRuntimeKeepsAllThatItCanHonour() {
        const PlanOptions moved = onRuntime({.runtime = {.name = Runtime::Tflm,
                                                         .planner = Planner::Bump,
                                                         .overlap = true,
                                                         .alignment = 64_B,
                                                         .persistent = 100_B},
                                             .device = {.cpu = Cpu::CortexM4}},
                                            Runtime::Ideal);
        QCOMPARE(flagsOf(moved), "--cpu cortex-m4 --runtime ideal --overlap --alignment 64");
    }

    void aFlagWinsOverTheBoard() {
        const PlanOptions options = onNamedBoard(
            {.device = {.board = "NUCLEO F746ZG", .cpu = Cpu::CortexM0}, .budget = {.ram = 1000_B}}, {});
        QCOMPARE(flagsOf(options), "--cpu cortex-m0 --budget 1000 --flash 1048576");
        QCOMPARE(flagsOf(onNamedBoard({.device = {.board = "esp32"}, .budget = {.reserve = 8_B}}, {})),
                 "--board esp32 --reserve 8");
    }

    void aNameThatStartsWithADashIsNoFlag() {
        QCOMPARE(flagsOf({.shapes = {.signature = "-x"}}), "--signature=-x");
        QCOMPARE(shellPath("-my model.tflite"), "'./-my model.tflite'");
    }
};

const Suite<OptionsTest> optionsTest;

}  // namespace arenascope::testing

#include "options_test.moc"

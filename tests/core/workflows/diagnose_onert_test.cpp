#include "core/formats/log_reader.h"
#include "core/reports/diagnosis_report.h"
#include "tests/support/dense_models.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// The logs are in onert's words, and their figures were worked out from its planners' rules.
class DiagnoseOnertTest : public QObject {
    Q_OBJECT

    /// t3, t6 and t9 have 32, 24 and 8 bytes.
    static ModelPtr chain() { return denseChain({4, 8, 6, 2, 3}); }

    static constexpr std::string_view start = R"([    Compiler    ] ==== Compiler Options ====
[    Compiler    ] executor                 : Linear
[ BackendManager ] Failed to load backend 'ruy' - libbackend_ruy.so: cannot open shared object file
[StaticShapeInferer]     %0, Static, shape : {1 4}
[       LIR      ] Executor generation of Subgraph 0
[    Linearize   ]   %3 =   @0_FullyConnected(  %0,  %1,  %2)
[    Linearize   ]   %6 =   @1_FullyConnected(  %3,  %4,  %5)
[    Linearize   ]   %9 =   @2_FullyConnected(  %6,  %7,  %8)
[    Linearize   ]  %13 =   @3_FullyConnected(  %9, %10, %11)
[      ALLOC     ] allocation capacity: 0
)";

    static std::string wic() {
        return std::string(start) + R"([   WIC_PLANNER  ] claim(  %3): [32sz]
[   WIC_PLANNER  ] claim(  %6): [24sz]
[   WIC_PLANNER  ] release(  %3)
[   WIC_PLANNER  ] claim(  %9): [8sz]
[   WIC_PLANNER  ] release(  %6)
[   WIC_PLANNER  ] release(  %9)
[   WIC_PLANNER  ] alloc(  %3): [+0, 32sz]
[   WIC_PLANNER  ] alloc(  %6): [+32, 24sz]
[   WIC_PLANNER  ] alloc(  %9): [+0, 8sz]
[      ALLOC     ] allocation capacity: 56
)";
    }

    static std::string bump() {
        return std::string(start) + R"([   BP_PLANNER   ] CLAIM(  %3): 0, 32
[   BP_PLANNER   ] CLAIM(  %6): 32, 24
[   BP_PLANNER   ] RELEASE(  %3): NOTHING does
[   BP_PLANNER   ] CLAIM(  %9): 56, 8
[      ALLOC     ] allocation capacity: 64
)";
    }

    /// One dense layer from 4 values to 8, with a batch of 2 and Adam. %7 and %8 copy the input and the
    /// target.
    static constexpr std::string_view training = R"([StaticShapeInferer]     %0, Static, shape : {2 4}
[ ExecutorFactory] Linearize for forwarding order
[    Linearize   ]   %7 =   @3_Permute(  %0)
[    Linearize   ]   %3 =   @0_FullyConnected(  %7,  %1,  %2)
[    Linearize   ]   %5 =   @1_CategoricalCrossentropyLoss(  %3,  %8)
[ ExecutorFactory] Linearize for backwarding order
[    Linearize   ]   %5 =   @1_CategoricalCrossentropyLoss(  %3,  %8)
[    Linearize   ]   %3 =   @0_FullyConnected(  %7,  %1,  %2)
[  TensorPlanner ] Start planning constant tensors
[   FF_PLANNER   ] claim(  %2): [+0, 32sz]
[   FF_PLANNER   ] claim(  %1): [+32, 128sz]
[   FF_PLANNER   ] release(2): [+0, 32sz]
[  TensorPlanner ] Start planning non-constant tensors
[   FF_PLANNER   ] claim(  %7): [+0, 32sz]
[   FF_PLANNER   ] claim(  %8): [+32, 64sz]
[   FF_PLANNER   ] claim(  %3): [+96, 64sz]
[   FF_PLANNER   ] claim(  %5): [+160, 16sz]
[  TensorPlanner ] Start planning gradient tensors
[   FF_PLANNER   ] claim(  %1): [+0, 128sz]
[   FF_PLANNER   ] claim(  %2): [+128, 32sz]
[  TensorPlanner ] Start planning back-propagated tensors
[   FF_PLANNER   ] claim(  %3): [+0, 64sz]
[   FF_PLANNER   ] claim(  %8): [+64, 64sz]
[   FF_PLANNER   ] claim(  %7): [+128, 32sz]
[  TensorPlanner ] Start planning disposable back-prop tensors
[      ALLOC     ] allocation capacity: 176
[      ALLOC     ] allocation capacity: 160
[      ALLOC     ] allocation capacity: 320
[      ALLOC     ] allocation capacity: 160
[      ALLOC     ] allocation capacity: 160
[      ALLOC     ] allocation capacity: 0
[      ALLOC     ] allocation capacity: 128
[      ALLOC     ] allocation capacity: 32
[      ALLOC     ] allocation capacity: 64
[  TensorPlanner ] Start planning layer scope tensors
[      ALLOC     ] allocation capacity: 0
)";

    static std::string changed(std::string_view log, std::string_view from, std::string_view to) {
        return std::string(log).replace(log.find(from), from.size(), to);
    }

    static std::string traceOf(const std::vector<int>& operators) {
        std::string trace = "{\n  \"traceEvents\": [\n";
        const auto add = [&](const std::string& name, char phase, int time) {
            trace += fmt::format(
                         R"({{ "name" : "{}", "ph" : "{}", "ts" : "{}", "args" : {{ "subgraph" : "0"}} }},)",
                         name, phase, 5000000000 + time) +
                     "\n";
        };
        add("#0 model $0 subg", 'B', 0);
        for (const int op : operators) {
            add(fmt::format("@{} FullyConnected", op), 'B', 100 * op);
            add(fmt::format("@{} FullyConnected", op), 'E', 110 * op + 5);
        }
        add("#0 model $0 subg", 'E', 999);
        return trace + "{ }\n]\n}\n";
    }

    static QString textOf(const Diagnosis& diagnosis) {
        return QString::fromStdString(pageAsText(diagnosisPage(diagnosis)));
    }

    static QString differencesOf(const Diagnosis& diagnosis) {
        return QString::fromStdString(fmt::to_string(fmt::join(diagnosis.comparison.differences, "\n")));
    }

    static QString partingOf(const Diagnosis& diagnosis) {
        const LogComparison::Place place = diagnosis.comparison.parting.value();
        return QString::fromStdString(
            fmt::format("line {}, step {}, {}", place.line, place.step,
                        diagnosis.firmware.plans.front()->schedule.buffers[place.buffer].key));
    }

private slots:
    void agreesWithASoundLogAndTellsItsPlanner() {
        for (const auto& [log, planner] :
             {std::pair{wic(), Planner::Wic}, std::pair{bump(), Planner::Bump}}) {
            const Diagnosis diagnosis = diagnose({chain()}, {}, log);
            QCOMPARE(diagnosis.log.failure.cause, FailureCause::None);
            QCOMPARE(differencesOf(diagnosis), "");
            QCOMPARE(diagnosis.firmware.options.runtime.name, std::optional(Runtime::Onert));
            QCOMPARE(diagnosis.firmware.options.runtime.planner, std::optional(planner));
            VERIFY_CONTAINS(textOf(diagnosis),
                            "4 operators in order, 3 claims with the releases before them, 3 offsets");
        }
    }

    void keepsThePlannerThatTheUserNames() {
        const Diagnosis diagnosis = diagnose({chain()}, {.runtime = {.planner = Planner::Wic}}, bump());
        QCOMPARE(partingOf(diagnosis), "line 14, step 2, t9");
        QCOMPARE(diagnosis.loggedOptions.value().runtime.planner, std::optional(Planner::Bump));
    }

    void findsAMovedOffsetAndJudgesIt() {
        const Diagnosis safe = diagnose({chain()}, {}, changed(wic(), "[+0, 8sz]", "[+16, 8sz]"));
        QCOMPARE(differencesOf(safe),
                 "Line 19: In activations, t9 lies at offset 16 in the log, and at 0 in the plan");
        QCOMPARE(partingOf(safe), "line 19, step 2, t9");
        VERIFY_CONTAINS(textOf(safe), "They first part at step 2 (FULLY_CONNECTED), buffer t9");
        VERIFY_CONTAINS(textOf(safe), "no two live buffers share bytes");
        VERIFY_CONTAINS(QString::fromStdString(diagnosisJson(safe)), R"("buffer": "t9")");
        VERIFY_CONTAINS(textOf(diagnose({chain()}, {}, changed(wic(), "[+0, 8sz]", "[+28, 8sz]"))),
                        "offsets are unsafe");
        const Diagnosis outside = diagnose({chain()}, {}, changed(wic(), "[+0, 8sz]", "[+56, 8sz]"));
        VERIFY_CONTAINS(differencesOf(outside), "t9 ends beyond the log's own capacity");
        QVERIFY(!textOf(outside).contains("no two live"));
    }

    void findsAMovedRelease() {
        const std::string release = "[   WIC_PLANNER  ] release(  %3)\n";
        const auto movedBefore = [&](const std::string& event) {
            const std::string line = "[   WIC_PLANNER  ] " + event;
            return diagnose({chain()}, {}, changed(changed(wic(), release, ""), line, release + line));
        };
        const Diagnosis early = movedBefore("claim(  %6)");
        QCOMPARE(
            differencesOf(early),
            "Line 12: In activations, the log releases t3 just before it claims t6, and the plan does not");
        QCOMPARE(partingOf(early), "line 12, step 1, t3");
        const Diagnosis late = movedBefore("release(  %6)");
        VERIFY_CONTAINS(differencesOf(late), "still holds t3 when it claims t9");
        QCOMPARE(partingOf(late), "line 13, step 2, t3");
    }

    void findsAMovedOperator() {
        const Diagnosis diagnosis =
            diagnose({chain()}, {}, changed(changed(wic(), "@2_", "@1_"), "@1_", "@2_"));
        QCOMPARE(
            differencesOf(diagnosis),
            "Line 7: In the order, the log has operator 2 (FULLY_CONNECTED) where the plan has operator 1 "
            "(FULLY_CONNECTED)");
        QCOMPARE(partingOf(diagnosis), "line 7, step 1, t6");
        VERIFY_CONTAINS(
            differencesOf(diagnose({chain()}, {}, changed(wic(), "@3_FullyConnected", "@3_MaxPool2D"))),
            "operator 3 (MAX_POOL_2D)");
    }

    void findsOtherClaimsSizesAndCapacities() {
        const auto after = [](std::string_view from, std::string_view to) {
            return differencesOf(diagnose({chain()}, {}, changed(wic(), from, to)));
        };
        VERIFY_CONTAINS(after("[24sz]", "[20sz]"), "t6 has 20 bytes in the log, and 24 in the plan");
        VERIFY_CONTAINS(after("capacity: 56", "capacity: 64"),
                        "capacity is 64 bytes in the log, and 56 in the plan");
        VERIFY_CONTAINS(after("claim(  %9)", "claim( %99)"), "claims %99 where the plan claims t9");
        VERIFY_CONTAINS(after("claim(  %9): [8sz]", ""),
                        "the plan claims t9, and the log has no further claim");
        VERIFY_CONTAINS(after("Subgraph 0", "Subgraph 7"), "a subgraph 7, which the model does not have");
    }

    void aLogThatIsCutShortHasNoDifferenceAndSaysWhatItLacks() {
        for (const std::string& log : {wic(), bump()}) {
            for (std::size_t length = start.size() - 90; length < log.size(); length += 3) {
                const Diagnosis diagnosis = diagnose({chain()}, {}, log.substr(0, length));
                QCOMPARE(differencesOf(diagnosis), "");
                VERIFY_CONTAINS(textOf(diagnosis), "lacks all or the end of activations");
            }
        }
    }

    void readsStampedLinesAndTheLastCompilation() {
        const QString log = QString::fromStdString(bump() + wic()).replace("\n", "\r\n[12:00:01.5] ");
        const Diagnosis diagnosis = diagnose({chain()}, {}, log.toStdString());
        QCOMPARE(differencesOf(diagnosis), "");
        QCOMPARE(diagnosis.log.planning.planner, std::optional(Planner::Wic));
        VERIFY_CONTAINS(textOf(diagnosis), "2 compilations");
    }

    void tellsTheSettingsOfTraining() {
        const Diagnosis diagnosis = diagnose({denseChain({4, 8})}, {}, training);
        QCOMPARE(differencesOf(diagnosis), "");
        const PlanOptions& options = diagnosis.firmware.options;
        QCOMPARE(options.training.mode, Mode::Training);
        QCOMPARE(options.runtime.planner, std::optional(Planner::FirstFit));
        QCOMPARE(options.shapes.batch, std::optional(2));
        QCOMPARE(options.training.optimizer, std::optional(Optimizer::Adam));
        QCOMPARE(options.training.loss, std::optional(Loss::CrossEntropy));
        const auto after = [](std::string_view from, std::string_view to) {
            return differencesOf(diagnose({denseChain({4, 8})}, {}, changed(training, from, to)));
        };
        VERIFY_CONTAINS(after("[+64, 64sz]", "[+96, 64sz]"), "In backprop, y_true (%8) lies at offset 96");
        VERIFY_CONTAINS(after("capacity: 64", "capacity: 80"),
                        "own blocks have 240 bytes in the log, and 224");
        QCOMPARE(differencesOf(diagnose({chain()}, {.training = {.mode = Mode::Training}}, wic())),
                 "The log is of inference, and the plan is of training");
    }

    void tellsTheTrainedLayersFromTheBackwardOrder() {
        const Diagnosis diagnosis =
            diagnose({chain()}, {}, R"([ ExecutorFactory] Linearize for backwarding order
[    Linearize   ]  %12 =   @3_FullyConnected(  %9, %10, %11)
[    Linearize   ]   %9 =   @2_FullyConnected(  %6,  %7,  %8)
[  TensorPlanner ] Start planning constant tensors
)");
        QCOMPARE(diagnosis.firmware.options.training.trainLayers, std::optional(2));
        QCOMPARE(differencesOf(diagnosis), "");
    }

    void readsATracesOrderAndTimes() {
        const Diagnosis diagnosis = diagnose({chain()}, {}, traceOf({0, 1, 2, 3}));
        QCOMPARE(differencesOf(diagnosis), "");
        QCOMPARE(diagnosis.profile.ticksByStep[StepIndex(2)], std::optional<std::int64_t>(25));
        QCOMPARE(diagnosis.profile.ticksByType.at(0).ticks, 80);
        QCOMPARE(partingOf(diagnose({chain()}, {}, traceOf({0, 2, 1, 3}))), "line 0, step 1, t6");
        VERIFY_CONTAINS(differencesOf(diagnose({chain()}, {}, traceOf({0, 1, 2}))),
                        "the trace has no more operators");
        const std::string whole = traceOf({0, 1, 2, 3});
        const Diagnosis cut = diagnose({chain()}, {}, wic() + whole.substr(0, whole.find("@2")));
        QCOMPARE(differencesOf(cut), "");
        QCOMPARE(cut.profile.ticksByType.at(0).ticks, 20);
    }

    void explainsARefusal() {
        const std::string line = "Error during Session::run : FullyConnected: unsupported data type\n";
        const Diagnosis diagnosis = diagnose({chain()}, {}, wic() + line);
        QCOMPARE(diagnosis.log.failure.cause, FailureCause::Refused);
        QCOMPARE(diagnosis.log.failure.operatorType, "FULLY_CONNECTED");
        VERIFY_CONTAINS(textOf(diagnosis), "onert refused the model");
        VERIFY_CONTAINS(textOf(diagnosis), "the plan expects it to run");
        const Diagnosis loop = diagnose({doublingLoop()}, {}, "Error during Session::train_prepare : no\n");
        QCOMPARE(loop.log.failure.cause, FailureCause::Refused);
        VERIFY_CONTAINS(textOf(loop), "subgraph");
        QCOMPARE(
            parseDeviceLog("Error during Session::run : run should be run after prepare\n").failure.cause,
            FailureCause::Unknown);
    }

    void refusesAnotherRuntimeAndSeveralModels() {
        VERIFY_CONTAINS(errorOf([] { diagnose({chain()}, {.runtime = {.name = Runtime::Tflm}}, wic()); }),
                        "this is a log of onert, not of tflm");
        VERIFY_CONTAINS(errorOf([] { diagnose({chain(), chain()}, {}, wic()); }), "one model at a time");
    }
};

const Suite<DiagnoseOnertTest> diagnoseOnertTest;

}  // namespace arenascope::testing

#include "diagnose_onert_test.moc"

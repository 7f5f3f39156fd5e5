#include "core/ir/what_if/what_if.h"

#include <QRegularExpression>

#include "core/formats/plan_json.h"
#include "core/ir/ruled_out.h"
#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/remedies_section.h"
#include "core/reports/text_report.h"
#include "core/workflows/remedies/remedies.h"
#include "tests/support/random_network.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// A what-if plan must equal the plan of a model that really was built that way.
class WhatIfTest : public QObject {
    Q_OBJECT

    struct Design {
        std::int32_t side = 32;
        std::int32_t stem = 16;
        std::int32_t inner = 32;
        ElementType type = ElementType::Float32;
        bool poolsGlobally = true;
    };

    /// Operators: 0 stem, 1 inner, 2 depthwise, 3 back to the stem's width, 4 ADD, then the classifier.
    static ModelPtr built(const Design& design) {
        Network net(1);
        const TensorIndex stem =
            net.conv(net.input({1, design.side, design.side, 3}, design.type), design.stem, 3, 2);
        TensorIndex x =
            net.add(stem, net.conv(net.depthwise(net.conv(stem, design.inner, 1)), design.stem, 1));
        if (design.poolsGlobally) {
            x = net.builder.apply(
                OpCode::AVERAGE_POOL_2D, {x},
                {.padding = Padding::Valid, .filterHeight = design.side / 2, .filterWidth = design.side / 2});
        }
        x = net.dense(net.flatten(x), 10);
        // Today's converter gives dense layers a scale for each unit too.
        for (const std::size_t slot : {1, 2}) {
            if (Quantization& scales =
                    net.builder[net.builder.graph().operators.back().inputs[slot]].quantization;
                scales.present()) {
                scales = {std::vector(10, scales.scales[0]), std::vector<std::int64_t>(10)};
            }
        }
        net.builder.output(net.softmax(x));
        return net.builder.build(ModelFormat::Tflite);
    }

    static PlanOptions onM4(const WhatIfOptions& changes = {}) {
        return {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::CortexM4}, .whatIf = changes};
    }

    static void comparePlans(const Design& from, const WhatIfOptions& changes, const Design& to) {
        const PlanPtr imagined = planModel(built(from), onM4(changes));
        const PlanPtr real = planModel(built(to), onM4());
        QCOMPARE(errorKinds(*imagined), "");
        QCOMPARE(imagined->totalBytes, real->totalBytes);
        QCOMPARE(imagined->requiredBytes, real->requiredBytes);
        QCOMPARE(imagined->schedule.model->constantBytes(), real->schedule.model->constantBytes());
        const Bytes file = real->schedule.model->fileBytes();
        QVERIFY(std::abs((imagined->schedule.model->fileBytes() - file).value) < file.value / 20);
    }

private slots:
    void aResolutionFollowsGlobalPools() { comparePlans({}, {.resolution = 20}, {.side = 20}); }

    void aResolutionFollowsAFlatteningReshape() {
        comparePlans({.poolsGlobally = false}, {.resolution = 48}, {.side = 48, .poolsGlobally = false});
    }

    void aWidthKeepsTheClasses() { comparePlans({}, {.widthPercent = 50}, {.stem = 8, .inner = 16}); }

    void oneLayerTakesItsPartnersAlong() {
        comparePlans({}, {.channels = {{"1", 12}}}, {.inner = 12});
        comparePlans({}, {.channels = {{"3", 4}}}, {.stem = 4});
    }

    void int8NeedsWhatAQuantisedModelNeeds() {
        comparePlans({}, {.int8 = true}, {.type = ElementType::Int8});
    }

    void namesWhatCannotChange() {
        const auto refusal = [](const WhatIfOptions& changes, const Design& design) {
            return errorOf<RuledOut>([&] { planModel(built(design), onM4(changes)); });
        };
        VERIFY_CONTAINS(refusal({.channels = {{"2", 8}}}, {}), "as many channels as its input");
        VERIFY_CONTAINS(refusal({.channels = {{"7", 8}}}, {}), "fixed by the model's input or output");
        VERIFY_CONTAINS(refusal({.channels = {{"70", 8}}}, {}), "there is no operator 70");
        VERIFY_CONTAINS(refusal({.int8 = true}, {.type = ElementType::Int8}), "no float tensors");
        VERIFY_CONTAINS(refusal({.int8InputsAndOutputs = true}, {}), "does not quantise a float input");
        VERIFY_CONTAINS(refusal({.resolution = 2'000'000'000}, {}), "limit");
    }

    void isNeverRunOrSavedAsReal() {
        const ModelPtr model = built({});
        const PlanPtr plan = planModel(model, onM4({.resolution = 16}));
        VERIFY_CONTAINS(errorOf([&] { return Execution(plan); }), "no weights");
        const PlanPtr reopened = parsePlan(planJson(*plan), model);
        QCOMPARE(reopened->requiredBytes, plan->requiredBytes);
        VERIFY_CONTAINS(errorOf([&] { return Execution(reopened); }), "no weights");
        VERIFY_CONTAINS(errorOf([&] { optimized(model, onM4({.resolution = 16})); }), "no weights");
        QVERIFY(!QString::fromStdString(textReport(*plan, "a.h"))
                     .contains(QRegularExpression("#define \\w*_ARENA_SIZE")));
    }

    void fitFindsTheLargestThatFits() {
        const ModelPtr model = built({.type = ElementType::Int8});
        PlanOptions options = onM4();
        // These rule tiling and compiling out, whose searches are not the subject here.
        options.runtime.persistent = 2048_B;
        options.runtime.scratch = {{"CONV_2D", 16_B}};
        options.whatIf.resolution = 16;
        options.budget.ram = planModel(model, options)->requiredBytes;
        options.whatIf = {};
        const Remedies remedies = findRemedies({model}, options);
        const Remedy& first = remedies.ranked.at(0);
        QCOMPARE(first.title, "Lower the resolution from 32 to 16 pixels");
        QVERIFY(first.fits && first.cost.starts_with("needs retraining"));
        VERIFY_CONTAINS(QString::fromStdString(commandsOf(first, {"model"}).front()), "--resolution 16");
        QCOMPARE(remedies.conclusion(), "Nothing fits unless the network changes.");
    }

    void randomNetworksPlanSoundlyOrAreRuledOut() {
        int planned = 0;
        for (std::uint32_t seed = 0; seed < 24; ++seed) {
            for (const WhatIfOptions& changes : {WhatIfOptions{.int8 = true}, WhatIfOptions{.resolution = 32},
                                                 WhatIfOptions{.widthPercent = 50}}) {
                if (const PlanPtr plan = tryPlan(randomNetwork(seed), onM4(changes))) {
                    QCOMPARE(errorKinds(*plan), "");
                    ++planned;
                }
            }
        }
        QVERIFY2(planned >= 36, qPrintable(QString::number(planned)));
    }
};

const Suite<WhatIfTest> whatIfTest;

}  // namespace arenascope::testing

#include "what_if_test.moc"

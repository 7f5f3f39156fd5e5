#include "core/simplify/float_head.h"

#include "core/execution/batch_feed.h"
#include "core/model_file/building/network.h"
#include "core/rewrite/verify.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class FloatHeadTest : public QObject {
    Q_OBJECT

private slots:
    void itPredictsAsTheInt8LayersDid_data() {
        QTest::addColumn<int>("zeroPoint");
        QTest::newRow("linear") << 0;
        QTest::newRow("the range stands in for a ReLU") << -128;
    }

    void itPredictsAsTheInt8LayersDid() {
        QFETCH(const int, zeroPoint);
        Network net(3);
        const TensorIndex frozen = net.dense(net.input({1, 12}, ElementType::Int8), 10, Activation::Relu);
        const TensorIndex scores = net.dense(frozen, 16);
        constexpr float scale = 0.05F;
        net.builder[scores].quantization = {{scale}, {zeroPoint}};
        net.builder.output(scores);
        const ModelPtr model = net.builder.build();
        Execution whole(trustedPlanOf(model, {}));
        Execution headed(
            trustedPlanOf(withFloatHead(*model, mainGraph, {{OperatorIndex(1), TrainedPart::All}}), {}));
        whole.run();
        headed.run();
        const std::vector<double> expected =
            realValues(model->graphs[mainGraph].tensors[scores], whole.output(0).data);
        QVERIFY(std::ranges::max(expected) > 4 * scale &&
                (std::ranges::min(expected) < 0) == (zeroPoint == 0));
        QVERIFY(std::ranges::equal(expected, outputValues(headed),
                                   [](double one, double other) { return std::abs(one - other) <= scale; }));
    }
};

const Suite<FloatHeadTest> floatHeadTest;

}  // namespace arenascope::testing

#include "float_head_test.moc"

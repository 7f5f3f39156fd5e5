#include "tests/support/layer_case.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class BatchMatmulTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    /// Two left matrices of 2 x 3 against two right ones of 3 x 1, each with each.
    static LayerCase broadcastProduct(ElementType type, bool transposeLeft, bool transposeRight) {
        LayerCase layer{
            .op = {.code = OpCode::BATCH_MATMUL,
                   .options = {.transposeLeft = transposeLeft, .transposeRight = transposeRight}}};
        const Quantization plain = type == Float32 ? Quantization() : Quantization{{1}, {0}};
        if (transposeLeft) {
            layer.addInput(type, {2, 1, 3, 2}, {1, 4, 2, 5, 3, 6, -1, 0, 0, 2, 1, 0}, plain);
        } else {
            layer.addInput(type, {2, 1, 2, 3}, {1, 2, 3, 4, 5, 6, -1, 0, 1, 0, 2, 0}, plain);
        }
        layer.addInput(type, transposeRight ? Shape{2, 1, 3} : Shape{2, 3, 1}, {1, 0, 2, 3, -1, 1}, plain);
        layer.output = {.type = type, .quantization = plain};
        return layer;
    }

private slots:
    void broadcastsAndTransposes() {
        for (const ElementType type : {Float32, Int8, Int16}) {
            for (int variant = 0; variant < 8; ++variant) {
                LayerCase layer = broadcastProduct(type, (variant & 1) != 0, (variant & 2) != 0);
                layer.constantWeights = (variant & 4) != 0;
                QCOMPARE(layer.forward(), (Values{7, 16, 4, 13, 1, 0, -2, -2}));
            }
        }
    }

    void takesZeroPointsOffBothSides() {
        for (const bool transposeRight : {false, true}) {
            LayerCase layer{
                .op = {.code = OpCode::BATCH_MATMUL, .options = {.transposeRight = transposeRight}}};
            layer.addInput(Int8, {1, 2}, {-127, -126}, {{0.5}, {-128}});
            layer.addInput(Int8, {2, 2}, {11, 12, 13, 14}, {{4}, {10}});
            layer.output = {.type = Int8, .quantization = {{1}, {1}}};
            QCOMPARE(layer.forward(), transposeRight ? (Values{11, 23}) : (Values{15, 21}));
        }
    }
};

const Suite<BatchMatmulTest> batchMatmulTest;

}  // namespace arenascope::testing

#include "batch_matmul_test.moc"

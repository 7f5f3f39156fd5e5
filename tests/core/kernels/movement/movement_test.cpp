#include "tests/support/kernel_cases.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class MovementTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

private slots:
    void slicesAsPythonDoes() {
        const auto slice = [](const Values& begin, const Values& end, const Values& step,
                              const OperatorOptions& options) {
            return resultOf(STRIDED_SLICE,
                            {counting({2, 5}), parameter(begin), parameter(end), parameter(step)}, options);
        };
        VERIFY_VALUES(slice({0, 1}, {2, 99}, {1, 2}, {}), {1, 3, 6, 8});
        VERIFY_VALUES(slice({-1, 3}, {0, 0}, {1, -2}, {.endMask = 2, .shrinkAxisMask = 1}), {8, 6});
        VERIFY_VALUES(slice({0, 0, -2}, {0, 0, -1}, {1, 1, 1}, {.ellipsisMask = 2, .newAxisMask = 1}),
                      {3, 8});
        VERIFY_VALUES(slice({1, 2}, {1, 2}, {1, 1}, {.endIsOffset = true}), {7, 8});
        VERIFY_VALUES(slice({1, 4}, {2, 1}, {1, 1}, {}), {});
        VERIFY_VALUES(resultOf(REVERSE_V2, {counting({2, 3}), parameter({-1})}), {2, 1, 0, 5, 4, 3});
    }

    void repeats() {
        VERIFY_VALUES(resultOf(TILE, {counting({2, 2}), parameter({1, 2})}), {0, 1, 0, 1, 2, 3, 2, 3});
        VERIFY_VALUES(resultOf(BROADCAST_TO, {counting({2, 1}), parameter({2, 2, 2})}),
                      {0, 0, 1, 1, 0, 0, 1, 1});
    }

    void exchangesSpaceWithDepthAndBatch() {
        VERIFY_VALUES(resultOf(DEPTH_TO_SPACE, {counting({1, 1, 2, 4})}, {.blockSize = 2}),
                      {0, 1, 4, 5, 2, 3, 6, 7});
        VERIFY_VALUES(
            resultOf(SPACE_TO_BATCH_ND, {{{1, 3, 1}, {5, 6, 7}}, parameter({2}), parameter({1, 0})}),
            {0, 6, 5, 7});
        VERIFY_VALUES(resultOf(BATCH_TO_SPACE_ND, {counting({2, 2, 1}), parameter({2}), parameter({0, 1})}),
                      {0, 2, 1});
    }

    void pads() {
        const Given widths = parameter({2, 1});
        VERIFY_VALUES(resultOf(PAD, {{{1}, {9}, Int8, {{1}, {-4}}}, widths}), {-4, -4, 9, -4});
        VERIFY_VALUES(resultOf(PADV2, {counting({2}), widths, {{}, {1.5}}}), {1.5, 1.5, 0, 1, 1.5});
        VERIFY_VALUES(resultOf(MIRROR_PAD, {counting({3}), widths}), {2, 1, 0, 1, 2, 1});
        VERIFY_VALUES(resultOf(MIRROR_PAD, {counting({3}), widths}, {.mirrorMode = 1}), {1, 0, 0, 1, 2, 2});
    }

    void joinsAndRescales() {
        VERIFY_VALUES(resultOf(PACK, {counting({2}), {{2}, {7, 8}}}, {.axis = -1}), {0, 7, 1, 8});
        VERIFY_VALUES(
            resultOf(CONCATENATION, {{{1}, {9}, UInt8, {{1}, {5}}}, {{1}, {30}, UInt8, {{0.5F}, {10}}}}),
            {9, 15});
        VERIFY_VALUES(resultOf(DYNAMIC_UPDATE_SLICE, {counting({2, 3}), {{1, 2}, {8, 9}}, parameter({0, 7})}),
                      {0, 8, 9, 3, 4, 5});
    }

    void resizes() {
        const Given row{{1, 1, 2, 1}, {0, 6}};
        const Given size = parameter({1, 4});
        VERIFY_VALUES(resultOf(RESIZE_BILINEAR, {row, size}), {0, 3, 6, 6});
        VERIFY_CLOSE(resultOf(RESIZE_BILINEAR, {row, size}, {.alignCorners = true}), 1e-6, {0, 2, 4, 6});
        VERIFY_VALUES(resultOf(RESIZE_BILINEAR, {row, size}, {.halfPixelCenters = true}), {0, 1.5, 4.5, 6});
        VERIFY_VALUES(resultOf(RESIZE_NEAREST_NEIGHBOR, {counting({1, 1, 3, 1}), size}), {0, 0, 1, 2});
        VERIFY_VALUES(
            resultOf(RESIZE_NEAREST_NEIGHBOR, {counting({1, 1, 3, 1}), size}, {.alignCorners = true}),
            {0, 1, 1, 2});
        // From TensorFlow Lite 2.19's reference kernel.
        const Given image{{1, 2, 4, 1}, {-128, -77, -31, -2, 9, 40, 83, 127}, Int8, {{0.05F}, {-3}}};
        VERIFY_VALUES(resultOf(RESIZE_BILINEAR, {image, parameter({3, 3})}, {.halfPixelCenters = true}),
                      {-120, -54, -7, -53, 4, 56, 14, 61, 120});
    }

    void looksUp() {
        VERIFY_VALUES(
            resultOf(GATHER, {counting({2, 3}), {{2, 1}, {2, 0}, Int32}}, {.axis = 1, .batchDims = 1}),
            {2, 3});
        const Given table{{2, 2}, {1, 2, 3, 4}, Int8, {{0.5F, 2}, {0, 0}}};
        VERIFY_VALUES(resultOf(EMBEDDING_LOOKUP, {parameter({1, 0}), table}, {}, Given{}), {6, 8, 0.5, 1});
        VERIFY_VALUES(resultOf(ONE_HOT, {parameter({1, 5}), parameter({2}), {{}, {9}}, {{}, {1}}},
                               {.axis = -1}, Given{}),
                      {1, 9, 1, 1});
        const Given byRow{{2}, {0, 1}, Bool};
        const Given nines{{2, 2}, {9, 9, 9, 9}};
        VERIFY_VALUES(resultOf(SELECT, {byRow, counting({2, 2}), nines}, {}, Given{}), {9, 9, 2, 3});
        VERIFY_VALUES(resultOf(SELECT_V2, {byRow, counting({2, 2}), nines}, {}, Given{}), {9, 1, 9, 3});
    }

    void stopsAtAnIndexOutsideTheTable() {
        for (const double index : {-1, 3}) {
            for (const OpCode code : {GATHER, GATHER_ND}) {
                VERIFY_CONTAINS(errorOf<RunError>([&] {
                                    resultOf(code, {counting({3}), parameter({index})});
                                }),
                                "outside a dimension of size 3");
            }
        }
    }

    void generates() {
        VERIFY_VALUES(resultOf(RANGE, {parameter({7}), parameter({0}), parameter({-3})}), {7, 4, 1});
        VERIFY_VALUES(resultOf(RANGE, {{{}, {0}}, {{}, {1}}, {{}, {0.25}}}), {0, 0.25, 0.5, 0.75});
        VERIFY_VALUES(resultOf(RANK, {counting({1, 1, 2})}, {}, parameter({})), {3});
        VERIFY_VALUES(resultOf(BROADCAST_ARGS, {parameter({4, 1, 3}), parameter({2, 1})}), {4, 2, 3});
        VERIFY_VALUES(resultOf(WHERE, {{{2, 2}, {0, 1, 1, 0}, Bool}}, {}, Given{.type = Int64}),
                      {0, 1, 1, 0});
    }
};

const Suite<MovementTest> movementTest;

}  // namespace arenascope::testing

#include "movement_test.moc"

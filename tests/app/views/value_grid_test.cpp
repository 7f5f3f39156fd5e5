#include "app/views/values/value_grid.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class ValueGridTest : public QObject {
    Q_OBJECT

private slots:
    void splitsAnImageIntoChannels() {
        std::vector<std::int8_t> stored(24);
        std::iota(stored.begin(), stored.end(), 0);
        const BufferValue value{
            {.type = ElementType::Int8, .shape = {2, 2, 3, 2}, .quantization = {{0.5F}, {1}}},
            std::as_bytes(std::span(stored))};
        const ValueGrid grid(value, true);
        QCOMPARE(grid.planes(), 4);
        QCOMPARE(grid.at(3, 1, 2), 23.0);
        QCOMPARE(grid.planeName(2), "sample 2, channel 1");
        QCOMPARE(ValueGrid(value, false).at(1, 0, 1), 1.0);
    }

    void foldsAVectorAndSetsAsideWhatIsNotFinite() {
        const std::vector<float> values{0, 2, NAN, 4, INFINITY};
        const ValueGrid grid({{.shape = {1, 5}}, std::as_bytes(std::span(values))}, false);
        QCOMPARE(grid.at(0, 1, 0), 4.0);
        QCOMPARE(grid.at(0, 1, 2), std::nullopt);
        QCOMPARE(grid.statistics().mean, 2.0);
        QCOMPARE(grid.statistics().notFinite, 2);
        QCOMPARE(grid.statistics().histogram.back(), 1);
    }
};

const Suite<ValueGridTest> valueGridTest;

}  // namespace arenascope::testing

#include "value_grid_test.moc"

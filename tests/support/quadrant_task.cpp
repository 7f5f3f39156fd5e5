#include "tests/support/quadrant_task.h"

#include <cmath>

namespace arenascope::testing {

QuadrantTask::QuadrantTask(std::int32_t count) {
    const TensorIndex point = builder.input({1, 2});
    weights = builder.floats({4, 2}, {0.1, -0.2, 0.3, 0.1, -0.1, 0.2, 0, -0.3});
    const TensorIndex scores =
        builder.apply(OpCode::FULLY_CONNECTED, {point, weights, builder.floats({4}, {0, 0, 0, 0})});
    builder.output(builder.apply(OpCode::SOFTMAX, {scores}));

    std::vector<double> coordinates;
    std::vector<double> numbers(count);
    std::vector<double> marks(4 * numbers.size());
    for (std::int32_t sample = 0; sample < count; ++sample) {
        const double x = std::cos(1 + 2.4 * sample);
        const double y = std::sin(1 + 2.4 * sample);
        const int quadrant = (x < 0 ? 1 : 0) + (y < 0 ? 2 : 0);
        coordinates.insert(coordinates.end(), {x, y});
        numbers[sample] = quadrant;
        marks[4 * sample + quadrant] = 1;
    }
    points = {"points.npy", arrayOf(ElementType::Float32, {count, 2}, coordinates)};
    classes = {"classes.npy", arrayOf(ElementType::Int64, {count}, numbers)};
    oneHot = {"one_hot.npy", arrayOf(ElementType::Float32, {count, 4}, marks)};
}

}  // namespace arenascope::testing

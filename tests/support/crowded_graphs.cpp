#include "tests/support/crowded_graphs.h"

#include <random>

#include "core/model_file/building/model_builder.h"

namespace arenascope::testing {
namespace {

/// Makes dense layers. Those of one shape share their weights, so that the file stays small.
class CrowdBuilder : public ModelBuilder {
public:
    std::int32_t anyWidth() { return 4 * static_cast<std::int32_t>(1 + random_() % 16); }

    TensorIndex dense(TensorIndex input, std::int32_t units) {
        const Shape shape{units, (*this)[input].shape.back()};
        if (!weights_.contains(shape)) {
            weights_[shape] =
                floats(shape, std::vector<float>(elementCount(shape), 0.5F / static_cast<float>(shape[1])));
        }
        return apply(OpCode::FULLY_CONNECTED, {input, weights_[shape], TensorIndex()});
    }

private:
    std::mt19937 random_{1};
    std::map<Shape, TensorIndex> weights_;
};

}  // namespace

ModelPtr parallelBranches(int branches, ModelFormat format) {
    CrowdBuilder builder;
    const TensorIndex input = builder.input({1, 16});
    // All the first layers come before all the second ones, so another order has something to gain.
    std::vector<TensorIndex> ends(branches);
    for (TensorIndex& end : ends) {
        end = builder.dense(input, builder.anyWidth());
    }
    for (TensorIndex& end : ends) {
        end = builder.apply(OpCode::TANH, {builder.dense(end, 4)});
    }
    builder.output(builder.apply(OpCode::CONCATENATION, ends, {.axis = 1}));
    return builder.build(format);
}

ModelPtr longLivedTensors(int tensors, ModelFormat format) {
    CrowdBuilder builder;
    TensorIndex last = builder.input({1, 16});
    std::vector<TensorIndex> kept(tensors);
    for (TensorIndex& result : kept) {
        result = last = builder.dense(last, builder.anyWidth());
    }
    for (; !kept.empty(); kept.pop_back()) {
        last =
            builder.apply(OpCode::ADD, {builder.dense(last, builder[kept.back()].shape.back()), kept.back()});
    }
    builder.output(last);
    return builder.build(format);
}

}  // namespace arenascope::testing

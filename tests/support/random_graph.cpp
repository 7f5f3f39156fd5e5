#include "tests/support/random_graph.h"

#include "core/model_file/building/network.h"

namespace arenascope::testing {
namespace {

TensorIndex addRandomLayer(Network& net, TensorIndex from) {
    switch (net.below(6)) {
        case 0: return net.depthwise(from);
        case 1: return net.builder.apply(OpCode::RELU6, {from});
        case 2: {
            Shape same = net.builder[from].shape;
            same[0] = -1;
            return net.builder.apply(OpCode::RESHAPE, {from, net.builder.integers({4}, same)},
                                     {.dims = same});
        }
        default: {
            const std::int32_t channels = 1 + net.below(6);
            const std::int32_t kernel = 1 + 2 * net.below(2);
            return net.conv(from, channels, kernel, 1,
                            net.below(2) == 0 ? Activation::Relu6 : Activation::None);
        }
    }
}

TensorIndex joinBranches(Network& net, TensorIndex left, TensorIndex right) {
    const std::int32_t channels = net.builder[left].shape.back();
    if (left == right || net.builder[right].shape.back() != channels) {
        right = net.conv(right, channels, 1);
    }
    return net.builder.apply(net.below(3) == 0 ? OpCode::SUB : OpCode::ADD, {left, right});
}

}  // namespace

ModelPtr randomGraph(std::uint32_t seed, int operators, ModelFormat format) {
    constexpr std::size_t mostBranches = 4;
    Network net(seed);
    const std::int32_t side = 4 + net.below(5);
    std::vector<TensorIndex> branches{net.conv(net.input({1, side, side, 2}), 4, 3)};
    const auto joinLastTwo = [&] {
        const TensorIndex last = branches.back();
        branches.pop_back();
        branches.back() = joinBranches(net, branches.back(), last);
    };
    while (std::ssize(net.builder.graph().operators) < operators - 3) {
        std::swap(branches[net.below(branches.size())], branches.back());
        const std::int32_t choice = net.below(4);
        if (choice == 0 && branches.size() < mostBranches) {
            branches.push_back(addRandomLayer(net, branches.back()));
        } else if (choice == 1 && branches.size() > 1) {
            joinLastTwo();
        } else {
            branches.back() = addRandomLayer(net, branches.back());
        }
    }
    while (branches.size() > 1) {
        joinLastTwo();
    }
    net.builder.output(net.dense(net.globalMean(branches.front()), 3));
    return net.builder.build(format);
}

}  // namespace arenascope::testing

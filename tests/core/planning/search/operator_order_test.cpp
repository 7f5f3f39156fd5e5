#include "core/planning/search/operator_order.h"

#include <set>

#include "core/model_file/building/network.h"
#include "core/planning/runtimes/schedule_builder.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OperatorOrderTest : public QObject {
    Q_OBJECT

    static bool canRun(const OrderProblem& problem, const OperatorOrder& order) {
        std::set<OperatorIndex> done;
        for (const OperatorIndex op : order) {
            if (!std::ranges::all_of(problem.tasks[op].after,
                                     [&](OperatorIndex earlier) { return done.contains(earlier); })) {
                return false;
            }
            done.insert(op);
        }
        return done.size() == problem.tasks.size();
    }

    /// Operators that read any earlier tensors; what nothing reads is an output.
    static Graph tangle(std::uint32_t seed, int operators) {
        Network net(seed);
        std::vector<TensorIndex> tensors{net.input({1, 8})};
        std::set<TensorIndex> unread;
        for (int op = 0; op < operators; ++op) {
            const TensorIndex left = tensors[net.below(tensors.size())];
            const TensorIndex right = tensors[net.below(tensors.size())];
            const std::int32_t kind = net.below(4);
            tensors.push_back(kind == 0   ? net.concatenate({left, right})
                              : kind == 1 ? net.builder.apply(OpCode::RELU, {left})
                                          : net.dense(left, 4 << net.below(5)));
            for (const TensorIndex input : net.builder.graph().operators.back().inputs) {
                unread.erase(input);
            }
            unread.insert(tensors.back());
        }
        net.builder.graph().outputs.assign(unread.begin(), unread.end());
        return net.builder.graph();
    }

    /// Each branch widens and narrows again; the file has all the widenings first.
    static Graph fan(int branches, OpCode widening) {
        ModelBuilder builder;
        const TensorIndex input = builder.input({4});
        std::vector<TensorIndex> wide(branches);
        for (TensorIndex& tensor : wide) {
            tensor = builder.tensor({1024});
            builder.add({.code = widening, .inputs = {input}, .outputs = {tensor}});
        }
        for (const TensorIndex tensor : wide) {
            builder.output(builder.tensor({4}));
            builder.add(
                {.code = OpCode::MEAN, .inputs = {tensor}, .outputs = {builder.graph().outputs.back()}});
        }
        return builder.graph();
    }

private slots:
    void aDecodingStaysRightBeforeItsReader() {
        int reordered = 0;
        for (std::uint32_t seed = 0; seed < 30; ++seed) {
            const Graph plain = tangle(seed, 10);
            Graph graph = plain;
            graph.operators.clear();
            for (std::size_t position = 0; Operator op : plain.operators) {
                if (++position % 4 == 0) {
                    op.inputs.push_back(graph.tensors.add({.shape = {1}}));
                    graph.operators.add({.outputs = {op.inputs.back()}, .customName = "TFLM_DECODE"});
                }
                graph.operators.add(op);
            }
            const OrderProblem problem = orderProblemOf(graph, {});
            const OperatorOrder order = lowestPeakOrder(problem);
            QVERIFY(canRun(problem, order));
            for (std::size_t position = 0; position < order.size(); ++position) {
                QVERIFY(graph.operators[order[position]].customName.empty() ||
                        order.at(position + 1) == order[position] + 1);
            }
            reordered += std::ranges::is_sorted(order) ? 0 : 1;
        }
        QCOMPARE_GE(reordered, 5);
    }

    void equalsBruteForceOnSmallGraphs() {
        int improved = 0;
        for (std::uint32_t seed = 0; seed < 40; ++seed) {
            const OrderProblem problem = orderProblemOf(tangle(seed, 6), {.inPlace = seed % 2 == 0});
            OperatorOrder order = fileOrder(problem.tasks.size());
            Bytes lowest = OrderProfile(problem, order).peak();
            while (std::ranges::next_permutation(order).found) {
                lowest =
                    canRun(problem, order) ? std::min(lowest, OrderProfile(problem, order).peak()) : lowest;
            }
            const OperatorOrder found = lowestPeakOrder(problem);
            QVERIFY(canRun(problem, found));
            QCOMPARE(OrderProfile(problem, found).peak(), lowest);
            improved += std::ranges::is_sorted(found) ? 0 : 1;
        }
        QVERIFY(improved >= 10);
    }

    void finishesOneBranchAtATimeInAVeryWideGraph() {
        const OrderProblem problem = orderProblemOf(fan(700, OpCode::TILE), {});
        const OperatorOrder order = lowestPeakOrder(problem);
        QVERIFY(canRun(problem, order));
        QCOMPARE(OrderProfile(problem, order).peak(), 4096_B + 16_B * 700);
    }

    void keepsSideEffectsInTheirOrder() {
        Graph graph = fan(4, OpCode::CUSTOM);
        graph.tensors[graph.operators.front().outputs[0]].shape = {8};
        OperatorOrder order = lowestPeakOrder(orderProblemOf(graph, {}));
        QVERIFY(!std::ranges::is_sorted(order));
        std::erase_if(order, [&](OperatorIndex op) { return graph.operators[op].code != OpCode::CUSTOM; });
        QVERIFY(std::ranges::is_sorted(order));
    }
};

const Suite<OperatorOrderTest> operatorOrderTest;

}  // namespace arenascope::testing

#include "operator_order_test.moc"

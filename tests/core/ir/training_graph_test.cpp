#include "core/ir/training_graph.h"

#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TrainingGraphTest : public QObject {
    Q_OBJECT

    static TrainingGraph graphOf(const ModelPtr& model, std::int32_t layers, BackwardRules rules) {
        return {*model, mainGraph, listedOperators(*model, mainGraph, layers, {}), rules};
    }

    static TrainingNode backward(int op) { return {OperatorIndex(op), true}; }

    static std::vector<int> orderOf(const TrainingGraph& training) {
        std::vector<int> order(training.backward.size());
        std::ranges::transform(training.backward, order.begin(),
                               [](const BackwardOperator& step) { return step.op.value; });
        return order;
    }

private slots:
    void addsALossAndGoesBackFromIt() {
        const TrainingGraph training = graphOf(denseResidual(), 0, BackwardRules::Minimal);
        QCOMPARE(training.graph.tensors[training.target].shape, (Shape{1, 2}));
        QCOMPARE(orderOf(training), (std::vector{4, 3, 2, 1, 0}));
        QCOMPARE(training.label({training.lossOperator, true}), "the backward of the loss");
    }

    void cutsTheBackwardPassAtTheFirstTrainedWeights() {
        QCOMPARE(orderOf(graphOf(denseResidual(), 2, BackwardRules::ByOperatorType)), (std::vector{4, 3}));
        QCOMPARE(orderOf(graphOf(denseResidual(), 3, BackwardRules::ByOperatorType)),
                 (std::vector{4, 3, 2, 1}));
    }

    void chainsAGradientWithTwoWriters() {
        const TrainingGraph training = graphOf(denseResidual(), 0, BackwardRules::Minimal);
        const UseDefChain& chain = training.gradients[TensorIndex(3)];
        QCOMPARE(chain.definitions, (std::vector{backward(2), backward(1)}));
        QCOMPARE(chain.uses, std::vector{backward(0)});
    }

    void keepsLessByTheMinimalRulesThanByType() {
        const TrainingGraph minimal = graphOf(denseResidual(), 0, BackwardRules::Minimal);
        const TrainingGraph byType = graphOf(denseResidual(), 0, BackwardRules::ByOperatorType);
        const TrainingNode add{OperatorIndex(2)};
        QCOMPARE(minimal.values[TensorIndex(6)].uses, std::vector{add});
        QCOMPARE(byType.values[TensorIndex(6)].uses, (std::vector{add, backward(2)}));
        QVERIFY(minimal.gradients[TensorIndex(0)].definitions.empty());
        QCOMPARE(byType.gradients[TensorIndex(0)].definitions, std::vector{backward(0)});
    }

    void chainsTheConstantsThatABackwardReads() {
        ModelBuilder model;
        const TensorIndex hidden = addDense(model, model.input({1, 4}), 4);
        const TensorIndex paddings = model.integers({2, 2}, {0, 0, 1, 1});
        model.output(addDense(model, model.apply(OpCode::PAD, {hidden, paddings}), 2));
        for (const BackwardRules rules : {BackwardRules::Minimal, BackwardRules::ByOperatorType}) {
            const TrainingGraph training = graphOf(model.build(), 0, rules);
            const auto usesOfWeights = [&](int op) {
                return training.values[training.graph.operators[OperatorIndex(op)].inputs[1]].uses;
            };
            QCOMPARE(training.values[paddings].uses,
                     (std::vector<TrainingNode>{{OperatorIndex(1)}, backward(1)}));
            QCOMPARE(usesOfWeights(2), (std::vector<TrainingNode>{{OperatorIndex(2)}, backward(2)}));
            // The first layer's weights serve only its input's gradient, which the minimal rules leave out.
            QCOMPARE(usesOfWeights(0).size(), rules == BackwardRules::Minimal ? 1U : 2U);
        }
    }

    void goesThroughTheWholeRangeAsOnertMicroDoes() {
        // The range starts at the ADD, whose inputs no trained weight depends on.
        const TrainingGraph training = graphOf(denseResidual(), 2, BackwardRules::WholeRange);
        QCOMPARE(orderOf(training), (std::vector{4, 3, 2}));
        QCOMPARE(training.gradients[TensorIndex(7)].definitions, std::vector{backward(3)});
        QCOMPARE(training.gradients[TensorIndex(7)].uses, std::vector{backward(2)});
        QVERIFY(training.gradients[TensorIndex(6)].definitions.empty());
    }

    void trainsOnlyTheListedPart() {
        const TrainableOps bias{{OperatorIndex(0), TrainedPart::Bias}};
        const TrainingGraph training(*denseChain({4, 4, 2}), mainGraph, bias, BackwardRules::Minimal);
        QCOMPARE(training.trained, bias);
        QCOMPARE(training.backward.at(1).gradients, std::vector<std::size_t>{0});
        QCOMPARE(training.backward.at(2).gradients, std::vector<std::size_t>{2});
        QVERIFY(training.backward.at(2).keptInputs.empty());
    }

    void namesARefusalAndWhatToTry() {
        ModelBuilder model;
        model.output(
            addDense(model, model.apply(OpCode::FLOOR, {addDense(model, model.input({1, 4}), 4)}), 2));
        QCOMPARE(graphOf(model.build(), 0, BackwardRules::Minimal).refusal(),
                 "operator 1 (FLOOR) has no backward kernel; train only what comes after it, with "
                 "--train-layers 1");
        QVERIFY(!graphOf(model.build(), 1, BackwardRules::Minimal).refusal());
    }

    void refusesAnOperatorThatTheModelLacks() {
        VERIFY_CONTAINS(
            errorOf([] {
                listedOperators(*denseResidual(), mainGraph, 0, {{OperatorIndex(4), TrainedPart::All}});
            }),
            "names operator 4, but the model has only 4 operators");
    }
};

const Suite<TrainingGraphTest> trainingGraphTest;

}  // namespace arenascope::testing

#include "training_graph_test.moc"

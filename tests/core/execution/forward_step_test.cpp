#include "core/planning/search/plan_model.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/runs.h"

namespace arenascope::testing {

/// Shapes and sizes that only a run can tell, or can show to be wrong.
class ForwardStepTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    /// Input 0 of the model is a list of int32.
    static Values runWith(const ModelBuilder& builder, const std::vector<std::int32_t>& numbers,
                          Runtime runtime = Runtime::Ideal) {
        Execution execution(planModel(builder.build(), {.runtime = {.name = runtime}}));
        execution.setInput(0, std::as_bytes(std::span(numbers)));
        execution.run();
        return outputValues(execution);
    }

    /// Sevens, in the shape that input 0 gives. The file says that there are two.
    static TensorIndex addSevens(ModelBuilder& builder) {
        const TensorIndex sevens = builder.tensor({2});
        builder[sevens].signature = {-1};
        builder.add({FILL, {builder.input({1}, Int32), builder.floats({}, {7})}, {sevens}});
        return sevens;
    }

    /// The file says that the slice is [2, 1], and a later operator relies on that.
    static void addSliceAndSum(ModelBuilder& builder, TensorIndex size) {
        const TensorIndex piece = builder.tensor({2, 1});
        builder.add({SLICE,
                     {builder.floats({2, 3}, {1, 2, 3, 4, 5, 6}), builder.integers({2}, {0, 0}), size},
                     {piece}});
        builder.output(builder.apply(ADD, {piece, builder.floats({2, 1}, {10, 20})}));
    }

private slots:
    void aPlannedShapeHoldsForTheOperatorsAfterIt() {
        ModelBuilder builder;
        addSliceAndSum(builder, builder.input({2}, Int32));
        VERIFY_VALUES(runWith(builder, {2, 1}), {11, 24});
        VERIFY_VALUES(runWith(builder, {1, 2}), {11, 22});
        VERIFY_CONTAINS(errorOf<RunError>([&] {
                            runWith(builder, {2, 3});
                        }),
                        "operator 0 (SLICE): its output has the shape [2, 3], but was planned as [2, 1]");
    }

    void aTransposedShapeIsNotThePlannedOne() {
        ModelBuilder builder;
        const TensorIndex size = builder.input({2}, Int32);
        const TensorIndex piece = builder.tensor({2, 3});
        builder.add({SLICE, {builder.input({3, 3}), builder.integers({2}, {0, 0}), size}, {piece}});
        builder.output(builder.apply(ADD, {piece, builder.input({2, 3})}));
        VERIFY_CONTAINS(errorOf<RunError>([&] {
                            runWith(builder, {3, 2});
                        }),
                        "[3, 2], but was planned as [2, 3]");
    }

    void aParameterThatIsConstantAndVariableIsCheckedToo() {
        ModelBuilder builder;
        const TensorIndex size = builder.integers({2}, {2, 3});
        builder[size].variable = true;
        addSliceAndSum(builder, size);
        for (const Runtime runtime : {Runtime::Onert, Runtime::OnertMicro, Runtime::Tflm, Runtime::Ideal}) {
            VERIFY_CONTAINS(errorOf<RunError>([&] {
                                Execution(planModel(builder.build(), {.runtime = {.name = runtime}})).run();
                            }),
                            "operator 0 (SLICE)");
        }
    }

    void aComputedReshapeFollowsTheBatch() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({1, 2, 3});
        const TensorIndex shape = builder.apply(PACK, {builder.integers({}, {1}), builder.integers({}, {6})});
        const TensorIndex flat = builder.tensor({1, 6});
        builder.add({RESHAPE, {input, shape}, {flat}});
        builder.output(flat);
        Execution execution(
            planModel(builder.build(), {.shapes = {.batch = 4}, .runtime = {.name = Runtime::Ideal}}));
        execution.run();
        QCOMPARE(execution.output(0).shape, (Shape{4, 6}));
    }

    void aDynamicTensorStaysInsideTheBlockThatItWasPlanned() {
        ModelBuilder builder;
        builder.output(builder.apply(NEG, {addSevens(builder)}));
        VERIFY_VALUES(runWith(builder, {1}, Runtime::Tflm), {-7});
        VERIFY_CONTAINS(errorOf<RunError>([&] { runWith(builder, {5}, Runtime::Tflm); }),
                        "(NEG): t3 needs 20 bytes in this run, but the plan gave it the file's");
        VERIFY_CONTAINS(errorOf([&] { runWith(builder, {-1}); }), "(FILL): the shape [-1] has a negative");
    }

    void aVariableTakesNoMoreThanItsBlockAndGivesWhatItHolds() {
        ModelBuilder builder;
        const TensorIndex sevens = addSevens(builder);
        const TensorIndex handle = builder.tensor({}, Resource);
        const TensorIndex read = builder.tensor({2});
        builder.add({VAR_HANDLE, {}, {handle}, {.sharedName = "v"}});
        builder.add({ASSIGN_VARIABLE, {handle, sevens}});
        builder.add({READ_VARIABLE, {handle}, {read}});
        builder.output(read);
        VERIFY_VALUES(runWith(builder, {2}), {7, 7});
        VERIFY_CONTAINS(errorOf<RunError>([&] { runWith(builder, {3}); }),
                        "(ASSIGN_VARIABLE): a value of float32 [3] does not fit the 8 bytes");
        VERIFY_CONTAINS(errorOf<RunError>([&] { runWith(builder, {1}); }),
                        "it reads float32 [2], but the variable holds 1 element of float32");
    }

    void aDynamicTensorKeepsToTheLimitOfTheRank() {
        ModelBuilder builder;
        const TensorIndex deepest = builder.tensor({});
        builder.add({FILL, {builder.input({8}, Int32), builder.floats({}, {7})}, {deepest}});
        builder.output(builder.apply(EXPAND_DIMS, {deepest, builder.integers({}, {0})}));
        VERIFY_CONTAINS(errorOf([&] { runWith(builder, std::vector(8, 1)); }),
                        "(EXPAND_DIMS): a shape of 9 dimensions is past the limit");
    }

    void packedCopiesOfSharedWeightsCountTowardsTheLimit() {
        ModelBuilder builder;
        const TensorIndex weights = builder.floats({64, 64}, std::vector<float>(4096));
        TensorIndex values = builder.input({1, 64});
        for (int layer = 0; layer < 8; ++layer) {
            values = builder.apply(FULLY_CONNECTED, {values, weights});
        }
        builder.output(values);
        Execution execution(planModel(builder.build(), {.runtime = {.name = Runtime::Ideal}}),
                            {.memoryLimit = 65536_B});
        VERIFY_CONTAINS(errorOf([&] { execution.run(); }),
                        "of host scratch for its kernels, the run takes more");
        QCOMPARE(execution.lastStep(), StepIndex(2));
    }
};

const Suite<ForwardStepTest> forwardStepTest;

}  // namespace arenascope::testing

#include "forward_step_test.moc"

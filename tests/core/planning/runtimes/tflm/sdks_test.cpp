#include "core/model_file/building/network.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/shared_arena.h"
#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/planning/runtimes/tflm/model_needs.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/custom_models.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// The sizes of ESP-NN 1.1.2 and 1.2.3 are what their own size functions returned. The rest was read in the
/// SDKs' sources.
class SdksTest : public QObject {
    Q_OBJECT

    using enum ElementType;
    using enum OpCode;

    static DeviceOptions upstream() { return {.cpu = Cpu::CortexM33}; }
    static DeviceOptions arduino() { return {.cpu = Cpu::CortexM33, .sdk = Sdk::Arduino}; }
    static DeviceOptions pico() { return {.cpu = Cpu::CortexM33, .sdk = Sdk::Pico}; }
    static DeviceOptions zephyr(Sdk sdk, KernelLibrary kernels = KernelLibrary::CmsisNn) {
        return {.cpu = Cpu::CortexM33, .kernels = kernels, .sdk = sdk};
    }
    static DeviceOptions esp(std::optional<Sdk> sdk, Cpu cpu = Cpu::Esp32S3) {
        return {.cpu = cpu, .sdk = sdk};
    }

    static PlanPtr planOn(const DeviceOptions& device, const ModelBuilder& model) {
        return planModel(model.build(ModelFormat::Tflite), {.device = device});
    }

    /// "right", "asserts", "wrong" or "stops".
    static QString outcomeOn(const DeviceOptions& device, const ModelBuilder& model) {
        const PlanPtr plan = planOn(device, model);
        const auto has = [&](FindingKind kind) { return !findingsText(*plan, kind).isEmpty(); };
        if (plan->hasErrors()) {
            return has(FindingKind::Refused) ? "stops" : "wrong";
        }
        return has(FindingKind::FailedAssertion) ? "asserts" : "right";
    }

    /// On upstream, Zephyr 4.4, Zephyr 4.1, the Pico and Arduino: from the newest to the oldest.
    static QString outcomes(const ModelBuilder& model) {
        QStringList each;
        for (const auto& device :
             {upstream(), zephyr(Sdk::Zephyr44), zephyr(Sdk::Zephyr41), pico(), arduino()}) {
            each << outcomeOn(device, model);
        }
        return each.join(' ');
    }

    /// The requests of the first operator.
    static QString scratchOn(const DeviceOptions& device, const ModelBuilder& builder) {
        const ModelPtr model = builder.build(ModelFormat::Tflite);
        const tflm::ModelNeeds needs = tflm::needsOf(*model, {.device = device});
        QStringList sizes;
        for (const ScratchRequest& request : needs.graphs[mainGraph].kernels.front().scratch) {
            sizes << QString::number(request.size.value);
        }
        return sizes.join(' ');
    }

    static Bytes tailFor(const Plan& plan, std::string_view cause) {
        Bytes sum;
        for (const OutsidePart::Entry& entry : plan.outside.front().entries) {
            sum += entry.label.ends_with(cause) ? entry.bytes : 0_B;
        }
        return sum;
    }

    static ModelBuilder layer(OpCode code, const Shape& input, const Shape& filter, std::int32_t stride = 1) {
        Network net(1);
        const bool depthwise = code == DEPTHWISE_CONV_2D;
        OperatorOptions options{.padding = Padding::Same, .strideHeight = stride, .strideWidth = stride};
        options.depthMultiplier = depthwise ? filter.back() / input.back() : 1;
        net.builder.output(
            net.weighted("layer", code, net.input(input, Int8), filter, depthwise ? 3 : 0, options));
        return std::move(net.builder);
    }

    static ModelBuilder conv(std::int32_t side, std::int32_t channels, std::int32_t filter,
                             std::int32_t outputs, std::int32_t stride = 1) {
        return layer(CONV_2D, {1, side, side, channels}, {outputs, filter, filter, channels}, stride);
    }

    static ModelBuilder depthwise(std::int32_t side, std::int32_t channels, std::int32_t filter,
                                  std::int32_t outputs) {
        return layer(DEPTHWISE_CONV_2D, {1, side, side, channels}, {1, filter, filter, outputs});
    }

    /// One operator on inputs of these shapes, and perhaps a constant after them.
    static ModelBuilder single(OpCode code, ElementType type, const std::vector<Shape>& shapes,
                               const Shape& constant = {}, OperatorOptions options = {}) {
        ModelBuilder model;
        std::vector<TensorIndex> inputs;
        inputs.reserve(shapes.size() + 1);
        for (const Shape& shape : shapes) {
            const bool isQuantized = type == Int8 || type == Int16;
            inputs.push_back(
                model.input(shape, type, isQuantized ? Quantization{{0.5F}, {0}} : Quantization{}));
        }
        if (const auto count = static_cast<std::int32_t>(constant.size()); count > 0) {
            inputs.push_back(model.integers(code == PAD ? Shape{count / 2, 2} : Shape{count}, constant));
        }
        options.present = true;
        model.output(model.apply(code, inputs, options));
        return model;
    }

    static ModelBuilder dense(ElementType type, const std::vector<float>& scales) {
        ModelBuilder model;
        const Quantization quantization{scales, std::vector<std::int64_t>(scales.size())};
        model.output(model.apply(FULLY_CONNECTED,
                                 {model.input({1, 3}, type, {{0.5F}, {0}}),
                                  model.constant({2, 3}, Int8, std::vector<std::byte>(6), quantization),
                                  {}},
                                 {.present = true}));
        return model;
    }

    static ModelBuilder transposed(Activation activation) {
        ModelBuilder model;
        const Shape shape{1, 8, 8, 4};
        const TensorIndex input = model.input({1, 4, 4, 8}, Int8, {{0.5F}, {0}});
        const TensorIndex result = model.tensor(shape, Int8, {{0.5F}, {0}});
        model.add({TRANSPOSE_CONV,
                   {model.integers({4}, shape),
                    model.constant({4, 4, 4, 8}, Int8, std::vector<std::byte>(512), {{0.5F}, {0}}), input},
                   {result},
                   {.present = true,
                    .activation = activation,
                    .padding = Padding::Same,
                    .strideHeight = 2,
                    .strideWidth = 2}});
        model.output(result);
        return model;
    }

    /// Subgraph 0 has the tensors condition, value and result; the branch has its input and its output.
    static ModelBuilder branching() {
        ModelBuilder model;
        const GraphIndex branch = model.addGraph();
        model.output(model.apply(NEG, {model.input({1000})}));
        model.select(mainGraph);
        const TensorIndex condition = model.input({}, Bool);
        const TensorIndex value = model.input({1000});
        const TensorIndex result = model.tensor({1000});
        model.add({IF,
                   {condition, value},
                   {result},
                   {.present = true, .firstChild = branch, .secondChild = branch}});
        model.output(result);
        return model;
    }

private slots:
    void recordsGrowWithoutStaticMemory() {
        const ModelBuilder model = conv(32, 4, 3, 8);
        const PlanPtr small = planOn(pico(), model);
        const PlanPtr large = planOn(zephyr(Sdk::Zephyr41), model);
        QCOMPARE(tailFor(*small, "operator records"), 32_B);
        QCOMPARE(tailFor(*large, "operator records"), 44_B);
        QCOMPARE(tailFor(*large, "tensor descriptors"), 128_B);
        VERIFY_CONTAINS(large->schedule.assumptions.front().c_str(), "Zephyr 4.1");
        QVERIFY(!large->estimated);

        const auto shared = [](const PlanPtr& plan) {
            return rulesOf(Runtime::Tflm).shareArena(std::vector{plan, plan});
        };
        QVERIFY(shared(large).requiredBytes >= shared(small).requiredBytes + 128_B);
        QVERIFY(shared(large).tailPart >= shared(small).tailPart + 128_B);
        QVERIFY(large->schedule.split->tailPart >= small->schedule.split->tailPart + 64_B);
    }

    void refusalsNameTheSdkAndThoseThatHaveTheOperator() {
        const ModelBuilder minimum = single(REDUCE_MIN, Float32, {{4, 4}}, {1});
        QCOMPARE(outcomes(minimum), "right right stops stops stops");
        const QString refusal = findingsText(*planOn(pico(), minimum), FindingKind::Refused);
        VERIFY_CONTAINS(refusal, "has no kernel in pico-tflmicro");
        VERIFY_CONTAINS(refusal, "(upstream, zephyr-4.4)");
        QCOMPARE(outcomes(single(BATCH_MATMUL, Float32, {{2, 3}, {3, 2}})), "right right right right stops");
        QCOMPARE(outcomes(single(SUB, Int32, {{4}, {4}})), "right right stops stops stops");
        QCOMPARE(outcomes(single(ADD, Int32, {{4}, {4}})), "right right right right stops");
        QCOMPARE(outcomes(single(NEG, Float32, {{1, 1, 1, 2, 2, 2}})), "right right right right stops");
    }

    void olderReductionsUseTheStack() {
        const ModelBuilder mean = single(MEAN, Int8, {{1, 4, 4, 5}}, {1, 2});
        QCOMPARE(scratchOn(upstream(), mean), "20 16 8");
        QCOMPARE(scratchOn(pico(), mean), "20");
        QCOMPARE(scratchOn(pico(), single(SUM, Float32, {{4, 5}}, {1})), "");
        QCOMPARE(outcomes(mean), "right right right right right");
        QCOMPARE(outcomes(single(MEAN, Int8, {{1, 4, 4, 5}}, {1, 2, 3})), "right right wrong wrong wrong");
    }

    void olderKernelsHaveTheirOwnFaults() {
        const OperatorOptions window{
            .strideHeight = 2, .strideWidth = 2, .filterHeight = 2, .filterWidth = 2};
        QCOMPARE(outcomes(single(MAX_POOL_2D, Int8, {{2, 4, 4, 3}}, {}, window)),
                 "right wrong wrong wrong wrong");
        QCOMPARE(outcomes(single(MAXIMUM, Int8, {{2, 4}, {4}})), "right wrong wrong right right");
        QCOMPARE(outcomes(single(PAD, Int8, {{2, 4}}, {1, 1, 0, 0})), "right wrong right right right");
        QCOMPARE(outcomes(single(TRANSPOSE, Int8, {{3, 4}}, {0, 1})), "wrong wrong right right right");
        QCOMPARE(outcomes(single(BATCH_MATMUL, Float32, {{2, 2, 3}, {1, 3, 2}})),
                 "right wrong wrong wrong stops");
        QCOMPARE(outcomes(layer(DEPTHWISE_CONV_2D, {2, 4, 4, 2}, {1, 3, 3, 2})),
                 "right asserts asserts right right");
        QCOMPARE(outcomes(layer(CONV_2D, {1, 4, 4, 4}, {4, 1, 1, 2})), "right wrong wrong wrong wrong");
        QCOMPARE(outcomes(transposed(Activation::None)), "wrong wrong wrong wrong right");
        QCOMPARE(outcomeOn(zephyr(Sdk::Zephyr44, KernelLibrary::Reference), transposed(Activation::Relu)),
                 "right");
        QCOMPARE(outcomeOn(zephyr(Sdk::Zephyr41, KernelLibrary::Reference), transposed(Activation::Relu)),
                 "wrong");
    }

    void perChannelDenseLayersGoWrong() {
        const ModelBuilder model = dense(Int8, {0.5F, 0.25F});
        QCOMPARE(outcomes(model), "right right right right wrong");
        VERIFY_CONTAINS(findingsText(*planOn(arduino(), model), FindingKind::WrongArithmetic),
                        "Arduino's library");
        QCOMPARE(outcomeOn(arduino(), dense(Int8, {0.5F, 0.5F})), "right");
        QCOMPARE(outcomeOn(esp(Sdk::Esp13), model), "wrong");
        QCOMPARE(outcomeOn(esp(Sdk::Esp14), model), "right");
        const ModelBuilder wide = dense(Int16, {0.5F, 0.25F});
        QCOMPARE(outcomeOn(zephyr(Sdk::Zephyr44, KernelLibrary::Reference), wide), "right");
        QCOMPARE(outcomeOn(zephyr(Sdk::Zephyr41, KernelLibrary::Reference), wide), "stops");
        QCOMPARE(outcomeOn(esp(Sdk::Esp14), wide), "wrong");
    }

    void arduinoHasMoreFaults() {
        QCOMPARE(outcomes(layer(CONV_2D, {1, 4, 4, 4}, {4, 3, 3, 2})), "right right right right wrong");
        QCOMPARE(outcomes(single(MUL, Int16, {{4}, {4}})), "right right right right wrong");
        ModelBuilder model = conv(4, 4, 3, 4);
        model.graph().operators.front().inputs.pop_back();
        QCOMPARE(outcomes(model), "right right right right stops");
    }

    void arduinoAsksForOtherScratch() {
        QCOMPARE(scratchOn(arduino(), conv(8, 3, 3, 4)), "108");
        QCOMPARE(scratchOn(arduino(), conv(8, 5, 1, 4)), "");
        QCOMPARE(scratchOn(arduino(), conv(8, 5, 1, 4, 2)), "20");
        QCOMPARE(scratchOn(arduino(), depthwise(8, 5, 3, 5)), "90");
        QCOMPARE(scratchOn({.cpu = Cpu::CortexM0, .sdk = Sdk::Arduino}, depthwise(8, 5, 3, 5)), "");
        QCOMPARE(scratchOn(arduino(), transposed(Activation::None)), "1024");
        QCOMPARE(scratchOn(arduino(), customModel("lstm", 2)), "36 36 36 36 18");
    }

    void arduinoNeedsRoomForDescriptorsInInvoke() {
        const PlanPtr plan = planOn(arduino(), branching());
        QVERIFY(plan->requiredBytes >= plan->totalBytes + outsideSize(*plan, "persistent") + 64_B);
        QCOMPARE(rulesOf(Runtime::Tflm).shareArena(std::vector{plan}).requiredBytes, plan->requiredBytes);
        QCOMPARE(rulesOf(Runtime::Tflm).shareArena(std::vector{plan}).headPart, plan->totalBytes + 64_B);
    }

    void arduinoReadsTheOfflinePlanAgainForEachSubgraph() {
        ModelBuilder model = branching();
        model.addMetadata("OfflineMemoryAllocation",
                          std::as_bytes(std::span<const int>({0, 1, 5, 0, 16, 4016, 8016, 12016})));
        QCOMPARE(errorsText(*planOn(pico(), model)), "");
        QVERIFY(!findingsText(*planOn(arduino(), model), FindingKind::Collision).isEmpty());

        const ModelPtr original = branching().build(ModelFormat::Tflite);
        const ModelPtr planned = model.build(ModelFormat::Tflite);
        QVERIFY(tflm::FaultBaseline(*original, std::nullopt).isWorsenedBy(*planned));
        QVERIFY(!tflm::FaultBaseline(*original, Sdk::Pico).isWorsenedBy(*planned));
    }

    void espNnAsksForWhatItsSizeFunctionsReturn() {
        const auto onEach = [](const ModelBuilder& model) {
            return scratchOn(esp(Sdk::Esp13), model) + " " + scratchOn(esp(Sdk::Esp14), model) + " " +
                   scratchOn(esp(Sdk::Esp14, Cpu::Esp32P4), model) +
                   scratchOn(esp(Sdk::Esp14, Cpu::Esp32C3), model);
        };
        QCOMPARE(onEach(conv(8, 8, 1, 16)), "288 320 384");
        QCOMPARE(onEach(conv(8, 20, 1, 16)), "2336 2368 2336");
        QCOMPARE(onEach(conv(8, 3, 3, 8)), "1516 416 91");
        QCOMPARE(onEach(conv(8, 16, 3, 16)), "4000 7936 240");
        QCOMPARE(onEach(conv(9, 8, 3, 4, 2)), "1592 3160 120");
        QCOMPARE(onEach(conv(8, 1, 3, 4)), "724 1048 724");
        QCOMPARE(onEach(conv(200, 1, 3, 4)), "41428 82456 36176");
        QCOMPARE(onEach(conv(8, 1, 2, 4, 2)), "304 545 1328");
        QCOMPARE(onEach(conv(8, 8, 2, 4, 2)), "304 1112 304");
        QCOMPARE(onEach(depthwise(8, 16, 3, 16)), "1760 1760 ");
        QCOMPARE(onEach(depthwise(64, 16, 3, 16)), "69856 3328 ");
        QCOMPARE(onEach(depthwise(8, 24, 3, 24)), "3520 7008 ");
        QCOMPARE(onEach(depthwise(8, 2, 3, 8)), "416 432 ");
        QCOMPARE(onEach(depthwise(8, 8, 5, 8)), "32 1456 ");
        QVERIFY(!planOn(esp(Sdk::Esp14), conv(8, 3, 3, 8))->estimated);
    }

    void anUnnamedEspNnGetsTheLargerRequest() {
        QCOMPARE(scratchOn(esp({}), conv(8, 16, 3, 16)), "22240");
        QCOMPARE(scratchOn(esp({}), conv(8, 1, 3, 4)), "1048");
        QCOMPARE(scratchOn(esp({}), depthwise(64, 16, 3, 16)), "40304");
        QCOMPARE(scratchOn(esp({}, Cpu::Esp32), conv(8, 16, 3, 16)), "16368");
        QCOMPARE(scratchOn(esp({}, Cpu::Esp32C3), depthwise(8, 16, 3, 16)), "5380");
        QVERIFY(planOn(esp({}, Cpu::Esp32P4), conv(8, 3, 3, 8))->estimated);
    }

    /// Each unused tensor moves the tail by 12 bytes, so that one of four alignments leaves no padding.
    void esp13OverwritesTheLastOptionsAtOneAlignment() {
        QStringList older;
        for (int unused = 0; unused < 4; ++unused) {
            Network net(1);
            net.builder.output(net.softmax(net.conv(net.input({1, 4, 4, 2}, Int8), 4, 3)));
            for (int tensor = 0; tensor < unused; ++tensor) {
                net.builder.integers({1}, {0});
            }
            older << outcomeOn(esp(Sdk::Esp13), net.builder);
            QCOMPARE(outcomeOn(esp(Sdk::Esp14), net.builder), "right");
        }
        QCOMPARE(older.join(' '), "right right stops right");
    }
};

const Suite<SdksTest> sdksTest;

}  // namespace arenascope::testing

#include "sdks_test.moc"

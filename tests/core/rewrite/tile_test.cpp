
#include <random>
#include <set>

#include "core/execution/execution.h"
#include "core/ir/tile_names.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/building/network.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/remedies_section.h"
#include "core/rewrite/choice.h"
#include "core/workflows/remedies/remedies.h"
#include "tests/support/dense_models.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TileTest : public QObject {
    Q_OBJECT

    static constexpr Passes quick{.tile = true, .loops = false, .effort = 0.05};

    static PlanOptions onDevice() {
        return {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::CortexM4}};
    }

    static TensorIndex convolve(ModelBuilder& model, TensorIndex input, std::int32_t channels,
                                OperatorOptions options = {}) {
        const Shape shape{channels, 3, 3, model[input].shape[3]};
        std::mt19937 random(static_cast<std::uint32_t>(input.value));
        std::vector<float> weights(static_cast<std::size_t>(elementCount(shape)));
        std::ranges::generate(weights, [&] { return static_cast<float>(random() % 200) / 1000 - 0.1F; });
        const TensorIndex bias = model.floats({channels}, std::vector<float>(channels, 0.5F));
        const TensorIndex made =
            model.apply(OpCode::CONV_2D, {input, model.floats(shape, weights), bias}, std::move(options));
        model[made].name = fmt::format("conv{}", model.graph().operators.size());
        return made;
    }

    /// Its first two layers are far larger than its input and its output.
    static ModelPtr wideStem(std::int32_t height = 40, std::int32_t width = 16) {
        ModelBuilder model;
        const TensorIndex first = convolve(model, model.input({1, height, width, 1}), 12);
        model.output(convolve(model, convolve(model, first, 12), 4, {.strideHeight = 2, .strideWidth = 2}));
        return model.build(ModelFormat::Tflite);
    }

    /// Tiles a chain through an enlarging layer.
    static ModelPtr enlarging(OpCode code, const OperatorOptions& options, std::int32_t filter) {
        ModelBuilder model;
        const TensorIndex small = convolve(model, model.input({1, 13, 8, 1}), 8);
        TensorIndex large;
        if (code == OpCode::TRANSPOSE_CONV) {
            std::vector<float> weights(static_cast<std::size_t>(16) * filter * filter * 8);
            std::ranges::generate(weights,
                                  [next = 0]() mutable { return static_cast<float>(next++ % 7) / 10; });
            large = model.tensor({1, 26, 16, 16});
            model.add({code,
                       {model.integers({4}, {1, 26, 16, 16}), model.floats({16, filter, filter, 8}, weights),
                        small},
                       {large},
                       options});
        } else {
            large = model.apply(code, {small, model.integers({2}, {52, 32})}, options);
        }
        model.output(convolve(model, large, 1));
        return model.build(ModelFormat::Tflite);
    }

private slots:
    void theFrontTradesWorkForArenaAndEveryPointIsAModel() {
        std::vector<double> progress;
        const Rewrites front =
            findRewrites(wideStem(), onDevice(), quick, [&](double done) { progress.push_back(done); });
        QVERIFY(front.choices.size() >= 2 && front.choices.front().tiled == Tiled::No);
        QCOMPARE(front.chosen, front.choices.size() - 1);
        QVERIFY(front.choices.back().costs.arena < front.original.costs.arena / 2);
        for (std::size_t index = 1; index < front.choices.size(); ++index) {
            const Rewrite& point = front.choices[index];
            QVERIFY(point.costs.arena < front.choices[index - 1].costs.arena);
            QVERIFY(front.choices[index - 1].costs.extraTime <= point.costs.extraTime &&
                    point.costs.extraWork <= 0.25);
            QVERIFY(std::ranges::count(point.costs.addedOperators, "CONCATENATION") == 1);
            QVERIFY(front.choices[index].verification.get().ran);
        }
        QVERIFY(std::ranges::is_sorted(progress) && progress.size() > 10 && progress.back() == 1);
    }

    void theSearchRepeatsItself() {
        const auto file = [] {
            return std::string(
                asText(findRewrites(wideStem(), onDevice(), quick).choices.back().model->file.bytes));
        };
        QVERIFY(file() == file());
    }

    void noExtraWorkMeansNone() {
        const Rewrites front =
            findRewrites(wideStem(), onDevice(), {.tile = true, .mostExtraWork = 0, .effort = quick.effort});
        QVERIFY(front.choices.back().tiled != Tiled::No);
        QVERIFY(front.choices.back().costs.multiplyAdds <= front.original.costs.multiplyAdds);
    }

    void aBudgetGetsTheLeastThatFits() {
        const Rewrites free = findRewrites(wideStem(), onDevice(), quick);
        PlanOptions options = onDevice();
        options.budget.ram = free.original.costs.arena * 4 / 5;
        const Rewrites front = findRewrites(wideStem(), options, quick);
        const Rewrite& chosen = front.choices[front.chosen];
        QVERIFY(chosen.tiled != Tiled::No && chosen.costs.arena <= *options.budget.ram);
        QVERIFY(chosen.costs.extraTime < free.best().costs.extraTime);
        QVERIFY(chosen.costs.operators < free.choices.back().costs.operators);
        options.budget.ram = free.original.costs.arena;
        QCOMPARE(findRewrites(wideStem(), options, quick).choices.size(), 1U);
    }

    void aModelInRamNeverGrowsByMoreThanItSaves() {
        bool growsOtherwise = false;
        for (const std::int32_t height : {8, 12, 16, 24}) {
            const auto gainWith = [&](std::string_view place) {
                PlanOptions options = onDevice();
                options.budget = {.ram = 1_B, .modelIn = std::string(place)};
                const auto points = findRewrites(wideStem(height, 4), options, quick).choices;
                const RewriteCosts& plain = points.front().costs;
                return plain.arena + plain.file - points.back().costs.arena - points.back().costs.file;
            };
            QVERIFY(gainWith(modelInRam) >= 0_B);
            growsOtherwise = growsOtherwise || gainWith(modelInFlash) < 0_B;
        }
        QVERIFY(growsOtherwise);
    }

    void piecesSayWhichRowsOfWhichLayerTheyAre() {
        const ModelPtr tiled = findRewrites(wideStem(), onDevice(), quick).choices.back().model;
        const Graph& graph = tiled->graphs[mainGraph];
        const auto parts = tilePartsOf(graph);
        std::set<std::int32_t> rowsOfSecond;
        for (const Operator& op : graph.operators) {
            const std::optional<TilePart>& part = parts[op.outputs[0]];
            if (op.code == OpCode::CONV_2D && part && part->op == OperatorIndex(1)) {
                QCOMPARE(part->layer, "conv2");
                QCOMPARE(part->rows.value().last - part->rows.value().first + 1,
                         graph.tensors[op.outputs[0]].shape[1]);
                for (std::int32_t row = part->rows.value().first; row <= part->rows.value().last; ++row) {
                    rowsOfSecond.insert(row);
                }
            }
        }
        QCOMPARE(rowsOfSecond.size(), 40U);
        QCOMPARE(graph.tensors[graph.outputs[0]].name, "conv3");
        QCOMPARE(parts[graph.outputs[0]].value().op, OperatorIndex(2));
    }

    void enlargingLayersKeepTheirValues() {
        const OperatorOptions doubling{.present = true, .strideHeight = 2, .strideWidth = 2};
        for (const ModelPtr& model :
             {enlarging(OpCode::RESIZE_NEAREST_NEIGHBOR, {}, 0),
              enlarging(OpCode::RESIZE_NEAREST_NEIGHBOR, {.halfPixelCenters = true}, 0),
              enlarging(OpCode::RESIZE_BILINEAR, {}, 0),
              enlarging(OpCode::RESIZE_BILINEAR, {.halfPixelCenters = true}, 0),
              enlarging(OpCode::TRANSPOSE_CONV, doubling, 2), enlarging(OpCode::TRANSPOSE_CONV, doubling, 3),
              enlarging(OpCode::TRANSPOSE_CONV, doubling, 4),
              enlarging(OpCode::TRANSPOSE_CONV, doubling, 5)}) {
            const Rewrites front = findRewrites(model, onDevice(), quick);
            const Graph& tiled = front.choices.back().model->graphs[mainGraph];
            QVERIFY(std::ranges::count(tiled.operators,
                                       model->graphs[mainGraph].operators[OperatorIndex(1)].code,
                                       &Operator::code) > 1);
            QVERIFY(front.choices[front.chosen].verification.get().ran);
        }
    }

    void cutsConvolutionsAlongTime() {
        ModelBuilder model;
        TensorIndex sequence = model.input({1, 200, 2});
        for (const std::int32_t dilation : {1, 2, 1}) {
            const std::int32_t read = model[sequence].shape[2];
            const TensorIndex padded =
                model.apply(OpCode::PAD, {sequence, model.integers({3, 2}, {0, 0, 2 * dilation, 0, 0, 0})});
            const TensorIndex row = model.apply(OpCode::EXPAND_DIMS, {padded, model.integers({}, {1})});
            std::vector<float> weights(static_cast<std::size_t>(16) * 3 * read);
            std::ranges::generate(
                weights, [next = 0]() mutable { return static_cast<float>(next++ % 7) / 20 - 0.1F; });
            const TensorIndex convolved = model.apply(
                OpCode::CONV_2D,
                {row, model.floats({16, 1, 3, read}, weights), model.floats({16}, std::vector(16, 0.1F))},
                {.padding = Padding::Valid, .dilationWidth = dilation});
            const TensorIndex made =
                model.apply(OpCode::RESHAPE, {convolved, model.integers({3}, {1, 200, 16})});
            sequence = read == 16 ? model.apply(OpCode::ADD, {sequence, made}) : made;
        }
        model.output(model.apply(OpCode::MEAN, {sequence, model.integers({1}, {1})}));
        const Rewrites front = findRewrites(model.build(ModelFormat::Tflite), onDevice(), quick);
        QCOMPARE_LT(front.best().costs.arena, front.choices.front().costs.arena * 3 / 4);
        QVERIFY(countOf(*front.best().model, OpCode::CONV_2D) > 3 && front.best().verification.get().ran);
    }

    void cutsThroughAPadOfChannels() {
        ModelBuilder model;
        const TensorIndex narrow = convolve(model, model.input({1, 40, 16, 1}), 8);
        const TensorIndex wide =
            model.apply(OpCode::PAD, {narrow, model.integers({4, 2}, {0, 0, 0, 0, 0, 0, 3, 13})});
        model.output(convolve(model, wide, 2, {.strideHeight = 2, .strideWidth = 2}));
        const Rewrites front = findRewrites(model.build(ModelFormat::Tflite), onDevice(), quick);
        QCOMPARE_LT(front.best().costs.arena, Bytes(40 * 16 * 24 * 4 / 2));
        QVERIFY(front.best().verification.get().ran);
    }

    void aUint8InputIsConvertedInPlaceOnEveryDevice() {
        arenascope::Network net(1);
        const TensorIndex pixels = net.builder.input({1, 96, 96, 3}, ElementType::UInt8, {{1.0F / 255}, {0}});
        const TensorIndex converted =
            net.builder.tensor({1, 96, 96, 3}, ElementType::Int8, {{1.0F / 255}, {-128}});
        net.builder.add({OpCode::QUANTIZE, {pixels}, {converted}});
        net.builder.output(net.conv(net.conv(converted, 16, 3, 2), 2, 3, 2));
        const Rewrite best = optimized(net.builder.build(ModelFormat::Tflite), {}, quick);
        QCOMPARE_LT(best.plan->totalBytes, Bytes(96 * 96 * 3 * 3 / 2));
        QVERIFY(best.verification.get().ran && best.verification.get().warnings.empty());
        QVERIFY(!planModel(best.model, {.device = {.cpu = Cpu::Esp32}})->hasErrors());
    }

    void aFlashLimitOnlyRulesOutWhatIsReallyTooLarge() {
        const Rewrite free = optimized(wideStem(), onDevice(), quick);
        PlanOptions options = onDevice();
        options.budget = {.ram = free.costs.arena, .flash = free.costs.file};
        QVERIFY(fitsBudget(*optimized(wideStem(), options, quick).plan));
        // With less flash than that tiling takes, a leaner one is found.
        options.budget = {.ram = free.costs.arena * 3 / 2,
                          .flash = (free.costs.file * 2 + wideStem()->fileBytes()) / 3};
        QVERIFY(fitsBudget(*optimized(wideStem(), options, quick).plan));
    }

    void theCodeOfAddedKernelsMustFitTheFlashToo() {
        const Rewrite free = optimized(wideStem(), onDevice(), quick);
        // Registering CONCATENATION alone links 4,356 bytes on a Cortex-M4.
        QVERIFY(free.costs.addedCode >= 4356_B);
        const Bytes reserve = 50'000_B;
        const Bytes enough = reserve + free.costs.flash();
        QVERIFY(verdictUnder(free, {.flash = enough - 1_B, .flashReserve = reserve})->lacksFlash());
        QVERIFY(!verdictUnder(free, {.flash = enough, .flashReserve = reserve})->lacksFlash());
        PlanOptions options = onDevice();
        options.budget = {.ram = free.costs.arena * 2,
                          .flash = reserve + wideStem()->fileBytes() + 4000_B,
                          .flashReserve = reserve};
        QVERIFY(optimized(wideStem(), options, quick).plan->verdict->lacksFlash());
    }

    void itMovesIntoTheFastBankWhereItCan() {
        PlanOptions options = onDevice();
        const Bytes least = optimized(wideStem(), options, quick).costs.arena;
        options.budget.banks = {{"fast", least + 2048_B}, {"slow", 1'000'000_B}};
        QVERIFY(optimized(wideStem(), options, quick).plan->verdict->banks.at(1).holds.empty());
    }

    void aKeptInputSurvivesTheRun() {
        PlanOptions options = onDevice();
        options.runtime.keepInput = true;
        const Rewrite point = findRewrites(wideStem(), options, quick).choices.back();
        QVERIFY(point.tiled != Tiled::No);
        const Plan& plan = *point.plan;
        const BufferId input = plan.schedule.routines[plan.schedule.passes[0]].inputs[0];
        Execution execution(point.plan);
        const std::vector<float> values(std::size_t{40} * 16, 0.25F);
        execution.setInput(0, std::as_bytes(std::span(values)));
        execution.run();
        QVERIFY(std::ranges::equal(viewAs<float>(execution.valueOf(input).data), values));
    }

    void scratchGivenByIndexGoesToEveryCopy() {
        PlanOptions options = onDevice();
        options.runtime.scratch = {{"1", 512_B}};
        const Rewrite point = findRewrites(wideStem(), options, quick).choices.back();
        const Graph& graph = point.model->graphs[mainGraph];
        const auto parts = tilePartsOf(graph);
        const auto copies = std::ranges::count_if(graph.operators, [&](const Operator& op) {
            return op.code == OpCode::CONV_2D && parts[op.outputs[0]] &&
                   parts[op.outputs[0]]->op == OperatorIndex(1);
        });
        QVERIFY(copies > 1);
        QCOMPARE(std::ranges::count(point.plan->schedule.buffers, Role::Scratch, &Buffer::role), copies);
    }

    void aModelWithNothingToCutStaysAsItIs() {
        ModelBuilder model;
        model.output(addDense(model, model.input({1, 16}), 4));
        const Rewrites front = findRewrites(model.build(ModelFormat::Tflite), onDevice(), quick);
        QCOMPARE(front.choices.size(), 1U);
        QVERIFY(front.choices[0].costs.arena <= front.original.costs.arena);
    }

    void aStoppedSearchGivesWhatItHas() {
        std::stop_source stop;
        double reached = 0;
        const auto stopEarly = [&](double done) {
            reached = done < 1 ? done : reached;
            stop.request_stop();
        };
        const Rewrites front =
            findRewrites(wideStem(), onDevice(), {.tile = true}, stopEarly, stop.get_token());
        QVERIFY(reached < 0.2);
        QVERIFY(front.choices[front.chosen].costs.arena <= front.original.costs.arena);
    }

    void refusesWhatItCannotPromise() {
        PlanOptions options = onDevice();
        options.runtime.persistent = 1000_B;
        VERIFY_CONTAINS(errorOf([&] { findRewrites(wideStem(), options, quick); }), "--persistent");
        VERIFY_CONTAINS(
            errorOf([] { findRewrites(wideStem(), {.runtime = {.name = Runtime::Onert}}, quick); }),
            "--runtime tflm");
        QCOMPARE(parseExtraWork(" 12.5 % "), 0.125);
        VERIFY_CONTAINS(errorOf([] { parseExtraWork("-1%"); }), "percentage");
    }

    void fitOffersIt() {
        PlanOptions options = onDevice();
        options.budget.ram = 30000_B;
        const Remedies remedies = findRemedies({wideStem()}, options);
        const Remedy& first = remedies.ranked.at(0);
        QVERIFY(first.fits && first.stockRuntime && first.rewrites.size() == 1);
        VERIFY_CONTAINS(QString::fromStdString(commandsOf(first, {"model"}).front()), "--tile");
        QVERIFY(first.rewrites[0].rewrite.verification.get().ran);
    }
};

const Suite<TileTest> tileTest;

}  // namespace arenascope::testing

#include "tile_test.moc"

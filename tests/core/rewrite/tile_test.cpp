#include "core/workflows/tile.h"

#include <random>
#include <set>

#include "core/execution/execution.h"
#include "core/ir/tile_names.h"
#include "core/planning/budget/verdict.h"
#include "core/workflows/remedies/remedies.h"
#include "sample_models/maker/model_builder.h"
#include "tests/support/dense_models.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TileTest : public QObject {
    Q_OBJECT

    static constexpr TileOptions quick{.effort = 0.05, .triesLoops = false};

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
        const TilingFront front =
            searchTilingFront(wideStem(), onDevice(), quick, [&](double done) { progress.push_back(done); });
        QVERIFY(front.points.size() >= 2 && !front.points.front().isTiled);
        QCOMPARE(front.chosen, front.points.size() - 1);
        QVERIFY(front.points.back().figures.arena < front.before.arena / 2);
        for (std::size_t index = 1; index < front.points.size(); ++index) {
            const TilingPoint& point = front.points[index];
            QVERIFY(point.figures.arena < front.points[index - 1].figures.arena);
            QVERIFY(front.points[index - 1].extraWork <= point.extraWork && point.extraWork <= 0.25);
            QVERIFY(std::ranges::count(point.addedOperators, "CONCATENATION") == 1);
            QVERIFY(verifiedTiling(front, index).verification.ran);
        }
        QVERIFY(std::ranges::is_sorted(progress) && progress.size() > 10 && progress.back() == 1);
    }

    void theSearchRepeatsItself() {
        const auto file = [] {
            return std::string(asText(searchTilingFront(wideStem(), onDevice(), quick)
                                          .points.back()
                                          .optimization.model->file.bytes));
        };
        QVERIFY(file() == file());
    }

    void noExtraWorkMeansNone() {
        const TilingFront front =
            searchTilingFront(wideStem(), onDevice(), {.mostExtraWork = 0, .effort = quick.effort});
        QVERIFY(front.points.back().isTiled);
        QVERIFY(front.points.back().figures.multiplyAdds <= front.before.multiplyAdds);
    }

    void aBudgetGetsTheLeastThatFits() {
        const TilingFront free = searchTilingFront(wideStem(), onDevice(), quick);
        PlanOptions options = onDevice();
        options.budget.ram = free.before.arena * 4 / 5;
        const TilingFront front = searchTilingFront(wideStem(), options, quick);
        const TilingPoint& chosen = front.points[front.chosen];
        QVERIFY(chosen.isTiled && chosen.figures.arena <= *options.budget.ram);
        QCOMPARE(chosen.extraWork, 0.0);
        QVERIFY(chosen.figures.operators < free.points.back().figures.operators);
        options.budget.ram = free.before.arena;
        QCOMPARE(searchTilingFront(wideStem(), options, quick).points.size(), 1U);
    }

    void aModelInRamNeverGrowsByMoreThanItSaves() {
        bool growsOtherwise = false;
        for (const std::int32_t height : {8, 12, 16, 24}) {
            const auto gainWith = [&](std::string_view place) {
                PlanOptions options = onDevice();
                options.budget = {.ram = 1_B, .modelIn = std::string(place)};
                const auto points = searchTilingFront(wideStem(height, 4), options, quick).points;
                const ModelFigures& plain = points.front().figures;
                return plain.arena + plain.flash - points.back().figures.arena - points.back().figures.flash;
            };
            QVERIFY(gainWith(modelInRam) >= 0_B);
            growsOtherwise = growsOtherwise || gainWith(modelInFlash) < 0_B;
        }
        QVERIFY(growsOtherwise);
    }

    void piecesSayWhichRowsOfWhichLayerTheyAre() {
        const ModelPtr tiled =
            searchTilingFront(wideStem(), onDevice(), quick).points.back().optimization.model;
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
            const TilingFront front = searchTilingFront(model, onDevice(), quick);
            const Graph& tiled = front.points.back().optimization.model->graphs[mainGraph];
            QVERIFY(std::ranges::count(tiled.operators,
                                       model->graphs[mainGraph].operators[OperatorIndex(1)].code,
                                       &Operator::code) > 1);
            QVERIFY(verifiedTiling(front, front.chosen).verification.ran);
        }
    }

    void aKeptInputSurvivesTheRun() {
        PlanOptions options = onDevice();
        options.runtime.keepInput = true;
        const TilingPoint point = searchTilingFront(wideStem(), options, quick).points.back();
        QVERIFY(point.isTiled);
        const Plan& plan = *point.optimization.after;
        const BufferId input = plan.schedule.routines[plan.schedule.passes[0]].inputs[0];
        Execution execution(point.optimization.after);
        const std::vector<float> values(std::size_t{40} * 16, 0.25F);
        execution.setInput(0, std::as_bytes(std::span(values)));
        execution.run();
        QVERIFY(std::ranges::equal(viewAs<float>(execution.valueOf(input).data), values));
    }

    void scratchGivenByIndexGoesToEveryCopy() {
        PlanOptions options = onDevice();
        options.runtime.scratch = {{"1", 512_B}};
        const TilingPoint point = searchTilingFront(wideStem(), options, quick).points.back();
        const Graph& graph = point.optimization.model->graphs[mainGraph];
        const auto parts = tilePartsOf(graph);
        const auto copies = std::ranges::count_if(graph.operators, [&](const Operator& op) {
            return op.code == OpCode::CONV_2D && parts[op.outputs[0]] &&
                   parts[op.outputs[0]]->op == OperatorIndex(1);
        });
        QVERIFY(copies > 1);
        QCOMPARE(std::ranges::count(point.optimization.after->schedule.buffers, Role::Scratch, &Buffer::role),
                 copies);
    }

    void aModelWithNothingToCutStaysAsItIs() {
        ModelBuilder model;
        model.output(addDense(model, model.input({1, 16}), 4));
        const TilingFront front = searchTilingFront(model.build(ModelFormat::Tflite), onDevice());
        QCOMPARE(front.points.size(), 1U);
        QVERIFY(front.points[0].figures.arena <= front.before.arena);
    }

    void aStoppedSearchGivesWhatItHas() {
        std::stop_source stop;
        double reached = 0;
        const auto stopEarly = [&](double done) {
            reached = done < 1 ? done : reached;
            stop.request_stop();
        };
        const TilingFront front = searchTilingFront(wideStem(), onDevice(), {}, stopEarly, stop.get_token());
        QVERIFY(reached < 0.2);
        QVERIFY(front.points[front.chosen].figures.arena <= front.before.arena);
    }

    void refusesWhatItCannotPromise() {
        PlanOptions options = onDevice();
        options.runtime.persistent = 1000_B;
        VERIFY_CONTAINS(errorOf([&] { searchTilingFront(wideStem(), options); }), "--persistent");
        VERIFY_CONTAINS(errorOf([] { searchTilingFront(wideStem(), {.runtime = {.name = Runtime::Onert}}); }),
                        "--runtime tflm");
        QCOMPARE(parseExtraWork(" 12.5 % "), 0.125);
        VERIFY_CONTAINS(errorOf([] { parseExtraWork("-1%"); }), "percentage");
    }

    void fitOffersIt() {
        PlanOptions options = onDevice();
        options.budget.ram = 30000_B;
        const Remedies remedies = findRemedies(wideStem(), options);
        const Remedy& first = remedies.ranked.at(0);
        QVERIFY(first.fits && first.stockRuntime && first.rewritten);
        VERIFY_CONTAINS(QString::fromStdString(first.flags), "--tile");
        QCOMPARE(first.agreement, Agreement::FloatsToRounding);
    }
};

const Suite<TileTest> tileTest;

}  // namespace arenascope::testing

#include "tile_test.moc"

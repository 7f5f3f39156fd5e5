#include "core/rewrite/tile/tiling_writer.h"

#include <set>

#include "core/planning/search/plan_model.h"
#include "core/rewrite/tile/mutations.h"
#include "core/rewrite/verify.h"
#include "tests/support/random_network.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// The search keeps only the recipes that pay, which would leave most of the rewrite untested on small
/// networks. So these recipes are random.
class TilingRewriteTest : public QObject {
    Q_OBJECT

    static tiling::Recipe randomRecipe(tiling::Workbench& bench, int changes) {
        tiling::Recipe recipe = tiling::plainRecipe(bench.network);
        recipe.leastSplitGain = 1000;  // These networks are small.
        for (int change = 0; change < changes; ++change) {
            tiling::Recipe changed = recipe;
            const tiling::LayerIndex somewhere(bench.dice.below(std::ssize(recipe.order)));
            if (mutate(bench, changed, somewhere) && bench.measure(changed) && !changed.sections.empty()) {
                recipe = std::move(changed);
            }
        }
        return recipe;
    }

private slots:
    void everyRecipeKeepsTheOutputsInTheArenaThatItEstimates() {
        std::set<std::string> seen;
        int closeEstimates = 0;
        for (std::uint32_t seed = 0; seed < 40; ++seed) {
            const ModelPtr model = randomNetwork(seed);
            const Cpu cpu = std::array{Cpu::Host, Cpu::CortexM4, Cpu::CortexM55}[seed % 3];
            const PlanOptions options{.runtime = {.name = Runtime::Tflm}, .device = {.cpu = cpu}};
            const PlanPtr plain = planWithoutAdvice(model, options);
            const tiling::Network network(plain->schedule);
            tiling::Workbench bench(network, plain->schedule, seed % 5 == 0, seed % 7 == 0);
            for (const int changes : {30, 300}) {
                const tiling::Recipe recipe = randomRecipe(bench, changes);
                QVERIFY(bench.measure(recipe));
                // The tighter the packing, the more a wrong life would show.
                std::optional<tiling::Tiling> tiling;
                for (std::int64_t head = bench.leastHead(); !tiling; head += head / 8) {
                    tiling = bench.pack(recipe, head, {}, 100);
                }
                const ModelPtr tiled = rewritten(bench, *tiling).value().model;
                const PlanPtr plan = planWithoutAdvice(tiled, options);
                const QString place = QString("seed %1 after %2 changes: ").arg(seed).arg(changes);
                QVERIFY2(!plan->hasErrors(),
                         qPrintable(place + (plan->hasErrors() ? plan->findings[0].message.c_str() : "")));
                QVERIFY2(plan->totalBytes.value <= tiling->head, qPrintable(place));
                // The search chooses by the whole arena, so that estimate must never be much too low, and
                // mostly close.
                const std::int64_t error =
                    plan->requiredBytes.value - tiling->cost.arenaWith(plan->totalBytes.value);
                closeEstimates += std::abs(error) <= 128 ? 1 : 0;
                QVERIFY2(error <= 64 + plan->requiredBytes.value / 25,
                         qPrintable(place + QString::number(error)));
                const QString failure = errorOf<RunError>(
                    [&] { QVERIFY(verifyRewrite(model, plan, Agreement::FloatsToRounding).ran); });
                QVERIFY2(failure.isEmpty(), qPrintable(place + failure));
                for (const tiling::Call& call : bench.graph().calls) {
                    const bool joinsHalo =
                        call.kind == tiling::Call::JoinRows && !bench.graph().resultOf(call).isOriginal;
                    seen.insert(fmt::format("{} {} {}", static_cast<int>(call.kind),
                                            static_cast<int>(call.rows.border), joinsHalo));
                }
            }
        }
        QVERIFY2(closeEstimates >= 60, qPrintable(QString::number(closeEstimates)));
        // Four borders of a layer, PAD, SLICE, SPLIT_V, and the joins of strips, of a halo and of channels.
        QCOMPARE(seen.size(), 10U);
    }
};

const Suite<TilingRewriteTest> tilingRewriteTest;

}  // namespace arenascope::testing

#include "tiling_writer_test.moc"

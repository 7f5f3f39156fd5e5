#include "app/panels/peak_panel.h"

#include "app/views/charts/share_bars.h"
#include "app/widgets/text.h"
#include "core/reports/plan_sections.h"

namespace arenascope {

PeakPanel::PeakPanel(Document& document) {
    auto* bars = new ShareBars(document.selection());
    body().addWidget(bars);
    QLabel* ties = paragraph({}, "small");
    body().addWidget(ties);
    QPushButton* go = makeButton("Go there", "link", [&document] {
        const PlanPtr plan = document.plan();
        std::vector<BufferId> alive;
        for (const PeakShare& share : whatFills(*plan, plan->peakStep)) {
            alive.insert(alive.end(), share.buffers.begin(), share.buffers.end());
        }
        std::ranges::stable_sort(alive, std::greater{},
                                 [&](BufferId id) { return plan->schedule.buffers[id].size; });
        document.selection().setStep(plan->peakStep);
        document.selection().goTo(alive.front(), alive);
    });
    addToHeading(go);
    connect(&document, &Document::planChanged, this, [this, bars, ties, &document] {
        const PlanPtr plan = document.plan();
        std::vector<PeakShare> shares;
        if (plan && plan->live.has(plan->peakStep)) {
            setHeading(QString("What fills the peak (step %1)").arg(plan->peakStep.value));
            shares = whatFills(*plan, plan->peakStep);
            const QString others = qText(tiesText(*plan));
            ties->setText(others + ".");
            ties->setVisible(!others.isEmpty());
        }
        setVisible(!shares.empty());
        bars->setShares(plan, std::move(shares));
    });
}

}  // namespace arenascope

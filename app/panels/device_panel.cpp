#include "app/panels/device_panel.h"

#include "app/document/wording.h"
#include "app/views/memory_bars.h"

namespace arenascope {

Section* makeMemoryPanel(Document& document) {
    auto* panel = new Section("The device's memory");
    auto* bars = new MemoryBars;
    panel->body().addWidget(bars);
    QObject::connect(&document, &Document::planChanged, panel, [panel, bars, &document] {
        const PlanPtr plan = document.plan();
        bars->setMemories(plan && plan->verdict ? memoriesOf(*plan->verdict) : std::vector<MemoryUse>());
        panel->setVisible(plan && plan->verdict);
    });
    return panel;
}

CommonCpusPanel::CommonCpusPanel(MainWindow& window)
    : Section("On a microcontroller"), document_(window.document()), rows_(columnOf({}, 2)) {
    body().addLayout(rows_);
    window.watch(job_);
    connect(&document_, &Document::planChanged, this, [this] {
        job_.abandon();
        showSizes({});
        if (const PlanPtr plan = document_.plan(); document_.model() && !plan->schedule.options.device.cpu) {
            job_.start("Planning for common CPUs", [this, plan](const std::stop_token&) {
                return [this, sizes = sizesOnCommonCpus(*plan)] { showSizes(sizes); };
            });
        }
    });
}

void CommonCpusPanel::showSizes(const std::vector<SizeOnCpu>& sizes) {
    clearLayout(rows_);
    for (const SizeOnCpu& size : sizes) {
        QPushButton* choose =
            makeButton(qText(nameOf(size.device.cpu)), "link", [this, cpu = size.device.cpu] {
                PlanOptions options = document_.options();
                options.device = {.board = options.device.board, .cpu = cpu};
                document_.setOptions(options);
            });
        QString problem;
        if (size.firstError) {
            problem = size.firstError == FindingKind::Refused ? "refused" : "wrong results";
        } else if (size.verdict && size.verdict->fit == Fit::Over) {
            problem = "over budget";
        }
        const QString hedge = size.hasUnknownSizes ? "≥ " : size.estimated ? "≈ " : "";
        rows_->addWidget(holderOf(rowOf({choose, nullptr, plainLabel(problem, "badText"),
                                         plainLabel(hedge + bytesText(size.requiredBytes))})));
    }
    setVisible(!sizes.empty());
}

}  // namespace arenascope

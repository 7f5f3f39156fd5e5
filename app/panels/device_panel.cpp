#include "app/panels/device_panel.h"

#include "app/document/wording.h"
#include "app/views/charts/memory_bars.h"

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

OtherBuildsPanel::OtherBuildsPanel(MainWindow& window)
    : Section("On a microcontroller"), document_(window.document()), rows_(columnOf({}, 2)) {
    body().addLayout(rows_);
    window.watch(job_);
    connect(&document_, &Document::planChanged, this, [this] {
        job_.abandon();
        showSizes({});
        if (const PlanPtr plan = document_.plan(); document_.model() && !plan->schedule.options.device.sdk) {
            const bool hasCpu = plan->schedule.options.device.cpu.has_value();
            setHeading(hasCpu ? "With another SDK" : "On a microcontroller");
            job_.start("Planning for other builds", [this, plan, hasCpu](const std::stop_token&) {
                return [this, sizes = hasCpu ? sizesOnWorseSdks(*plan) : sizesOnCommonCpus(*plan)] {
                    showSizes(sizes);
                };
            });
        }
    });
}

void OtherBuildsPanel::choose(const Device& build) {
    PlanOptions options = document_.options();
    if (options.device.cpu) {
        options.device.sdk = build.sdk;
        options.device.kernels = build.kernels;
    } else {
        options.device = {.board = options.device.board, .cpu = build.cpu};
    }
    document_.setOptions(options);
}

void OtherBuildsPanel::showSizes(const std::vector<SizeOnBuild>& sizes) {
    clearLayout(rows_);
    for (const SizeOnBuild& size : sizes) {
        const QString name =
            document_.options().device.cpu ? qText(sdkText(size.device)) : qText(nameOf(size.device.cpu));
        QPushButton* link = makeButton(name, "link", [this, build = size.device] { choose(build); });
        link->setMinimumWidth(1);
        QString problem;
        if (size.firstError) {
            problem = size.firstError == FindingKind::Refused ? "refused" : "wrong results";
        } else if (size.verdict && size.verdict->fit == Fit::Over) {
            problem = "over budget";
        }
        const QString hedge = hedgeSignOf(size.certainty);
        rows_->addWidget(
            holderOf(rowOf({link, nullptr, plainLabel(problem, "badText"),
                            plainLabel(hedge + qText(groupedDigits(size.requiredBytes.value)) + " B")})));
    }
    setVisible(!sizes.empty());
}

}  // namespace arenascope

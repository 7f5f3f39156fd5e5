#include "app/panels/graph_pane.h"

#include <QCheckBox>

#include "app/document/wording.h"
#include "app/widgets/widgets.h"

namespace arenascope {

GraphPane::GraphPane(MainWindow& window)
    : LazyPane(window),
      view_(new GraphView(document().selection())),
      caption_(paragraph({}, "muted")),
      folds_(new QCheckBox("Fold repeated blocks")) {
    setAccessibleName("Graph");
    folds_->setAccessibleName(folds_->text());
    folds_->setChecked(true);
    connect(folds_, &QCheckBox::toggled, this, &GraphPane::invalidate);
    QHBoxLayout* top = rowOf({caption_, folds_});
    top->setStretch(0, 1);
    top->setContentsMargins(24, 10, 16, 4);
    QVBoxLayout* column = columnOf({holderOf(top), view_}, 0);
    column->setStretchFactor(view_, 1);
    setLayout(column);
    setFocusProxy(view_);
    connect(&document().selection(), &Selection::stepChanged, this, &GraphPane::describe);
}

Job::Work GraphPane::work() {
    return [this, plan = document().plan(), earlier = layout_,
            folds = folds_->isChecked()](const std::stop_token& stop) -> Job::Finish {
        const auto scene = std::make_shared<GraphScene>(plan, folds);
        require(!scene->nodes.empty(), "This file has no operators, so there is no graph to draw.");
        return [this, scene, layout = layOutGraph(*scene, earlier, stop)] {
            layout_ = layout;
            view_->setScene(scene);
            describe();
        };
    };
}

void GraphPane::say(const QString& message) {
    caption_->setText(message);
}

void GraphPane::describe() {
    if (const auto& scene = view_->scene()) {
        const StepIndex step = view_->shownStep();
        say(QString("Edges are as thick as their bytes, and lit while alive in step %1 (%2)%3.%4")
                .arg(QString::number(step.value), qText(scene->plan->schedule.stepLabel(step)),
                     step == scene->plan->peakStep ? ", the peak" : "",
                     scene->whole ? "" : " Only the operators around the peak are drawn."));
    }
}

}  // namespace arenascope

#include "app/panels/graph_pane.h"

#include <QCheckBox>

#include "app/document/wording.h"
#include "app/views/graph/training_scene.h"
#include "app/widgets/widgets.h"

namespace arenascope {

GraphPane::GraphPane(MainWindow& window, Place place)
    : LazyPane(window),
      view_(new GraphView(place == Place::AmongViews ? "Model graph" : "Training graph",
                          document().selection())),
      caption_(paragraph({}, "muted")),
      folds_(new QCheckBox("Fold repeated blocks")),
      backward_(new QCheckBox("Backward pass")),
      place_(place) {
    setAccessibleName("Graph");
    for (QCheckBox* box : {folds_, backward_}) {
        box->setAccessibleName(box->text());
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, this, &GraphPane::invalidate);
    }
    QHBoxLayout* top = rowOf({caption_, backward_, folds_});
    top->setStretch(0, 1);
    top->setContentsMargins(24, 10, 16, 4);
    QVBoxLayout* column = columnOf({top_ = holderOf(top), view_}, 0);
    column->setStretchFactor(view_, 1);
    setLayout(column);
    setFocusProxy(view_);
    connect(&document().selection(), &Selection::stepChanged, this, &GraphPane::describe);
}

Job::Work GraphPane::work() {
    const bool trains = document().plan()->schedule.training.has_value();
    backward_->setVisible(trains && place_ == Place::AmongViews);
    folds_->setVisible(!trains || !backward_->isChecked());
    if (trains && backward_->isChecked()) {
        return [this, plan = document().plan()](const std::stop_token&) -> Job::Finish {
            return [this, scene = std::make_shared<const GraphScene>(trainingSceneOf(plan))] {
                view_->setScene(scene);
                describe();
            };
        };
    }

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
    top_->setVisible(place_ == Place::AmongViews || !view_->scene());
}

void GraphPane::describe() {
    if (const auto& scene = view_->scene()) {
        const StepIndex step = view_->shownStep();
        say(QString("Edges are as thick as their bytes, and lit while alive in step %1 (%2)%3.%4")
                .arg(QString::number(step.value), qText(scene->plan->schedule.stepLabel(step)),
                     step == scene->plan->peakStep ? ", the peak" : "",
                     scene->whole ? "" : " Only a part of the operators is drawn."));
    }
}

}  // namespace arenascope

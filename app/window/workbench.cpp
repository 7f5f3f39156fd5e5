#include "app/window/workbench.h"

#include "app/views/timeline_view.h"

namespace arenascope {

Workbench::Workbench() {
    addViews();
    setWelcomePage(new QWidget);
}

void Workbench::addViews() {
    auto* timeline = new TimelineView(document().selection());
    connect(&document(), &Document::planChanged, timeline, [this, timeline] { timeline->setScene(document().scene()); });
    addTab("Arena", timeline);
}

}  // namespace arenascope

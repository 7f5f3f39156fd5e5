#pragma once

#include "app/frame/lazy_pane.h"
#include "app/views/graph/graph_layout.h"
#include "app/views/graph/graph_view.h"

class QCheckBox;

namespace arenascope {

/// The graph view, with a line that says what is lit.
class GraphPane : public LazyPane {
public:
    enum class Place : std::int8_t { AmongViews, UnderTimeline };

    /// Under the timeline it has room only for the training graph itself.
    GraphPane(MainWindow& window, Place place);

protected:
    void clear() override { view_->setScene(nullptr); }
    [[nodiscard]] Job::Work work() override;
    void say(const QString& message) override;

private:
    void describe();

    GraphView* view_;
    QLabel* caption_;
    QCheckBox* folds_;
    QCheckBox* backward_;
    QWidget* top_ = nullptr;
    Place place_;
    GraphLayout layout_;
};

}  // namespace arenascope

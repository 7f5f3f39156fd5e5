#pragma once

#include "app/widgets/drawing.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The answer in words, as the window's header and the drawn reports give it.
struct Headline {
    explicit Headline(const Plan& plan);

    [[nodiscard]] double width() const;

    /// The figure, with the three lines beside it.
    void paint(QPainter& painter, const Theme& theme, const QRectF& area) const;

    QString figure;   ///< "55,008", after "≈" if estimated and "≥" if some sizes are unknown.
    QString meaning;  ///< What the figure is, and on which device.
    QString parts;    ///< What it is made of, and the lower bound.
    QString health;   ///< What is lost to gaps, and what the checker found.
    bool faulty = false;
};

/// The colour of a verdict, and of a memory in that state.
QColor colorOf(const Theme& theme, Fit fit);

/// The model, the device, the budget and its reserve, and the runtime: "resnet.circle · onert · wic ·
/// training".
QString planCaption(const Plan& plan);

}  // namespace arenascope

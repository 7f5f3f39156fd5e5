#pragma once

#include "app/widgets/drawing.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The answer in words, as the window's header and the drawn reports give it.
struct Headline {
    explicit Headline(const Plan& plan);

    [[nodiscard]] double width() const;

    /// The figure, with the two lines beside it.
    void paint(QPainter& painter, const Theme& theme, const QRectF& area) const;

    QString figure;  ///< "492.2 KiB", after "≈" if estimated and "≥" if some sizes are unknown.
    QString parts;   ///< What it is made of, and the lower bound.
    QString health;  ///< What is lost to gaps, and what the checker found.
    bool faulty = false;
};

/// "resnet.circle · onert · wic · training".
QString planCaption(const Plan& plan);

}  // namespace arenascope

#pragma once

#include <span>

#include "app/widgets/canvas.h"

namespace arenascope {

/// Each training step's loss, faintly, under its running mean.
class LossChart : public Canvas {
public:
    LossChart();

    void clear();
    void append(std::span<const float> losses);
    [[nodiscard]] const std::vector<float>& losses() const { return losses_; }

protected:
    void paint(QPainter& painter, const Theme& theme) override;

private:
    std::vector<float> losses_;
};

}  // namespace arenascope

#pragma once

#include "app/widgets/canvas.h"
#include "core/planning/budget/verdict.h"

namespace arenascope {

constexpr double memoryBarHeight = 32;

/// The verdict's banks, or else its RAM, and then its flash.
std::vector<MemoryUse> memoriesOf(const Verdict& verdict);

/// How full a memory is: what the plan uses from the left, and the reserve after it.
void paintMemoryBar(QPainter& painter, const Theme& theme, const QRectF& row, const MemoryUse& memory);

/// A bar for each of the device's memories.
class MemoryBars : public Canvas {
public:
    MemoryBars();

    void setMemories(std::vector<MemoryUse> memories);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;

private:
    std::vector<MemoryUse> memories_;
};

}  // namespace arenascope

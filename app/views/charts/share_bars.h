#pragma once

#include "app/document/selection.h"
#include "app/widgets/canvas.h"
#include "core/planning/analysis/explain.h"

namespace arenascope {

/// What fills a step, as a bar for each purpose, cut into its buffers. Clicking a piece selects that buffer.
class ShareBars : public Canvas {
public:
    explicit ShareBars(Selection& selection);

    void setShares(PlanPtr plan, std::vector<PeakShare> shares);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Piece {
        QRectF box;
        BufferId buffer;  ///< The first of them, if the piece stands for many small ones.
    };

    [[nodiscard]] std::vector<Piece> piecesOf(std::size_t share) const;
    [[nodiscard]] const PeakShare* shareAt(QPointF point) const;
    [[nodiscard]] BufferId bufferAt(QPointF point) const;

    Selection& selection_;
    PlanPtr plan_;
    std::vector<PeakShare> shares_;
    Bytes total_;
};

}  // namespace arenascope

#pragma once

#include "app/widgets/canvas.h"
#include "app/widgets/plot_scale.h"
#include "core/base/bytes.h"

namespace arenascope {

/// Arena against extra work, with a point for each choice. A click or Left and Right pick one.
class TradeOffChart : public Canvas {
    Q_OBJECT

public:
    struct Point {
        double extraWork = 0;  ///< As a share of the original's.
        Bytes arena;
        QColor Theme::*color = &Theme::accent;
    };
    struct Content {
        std::vector<Point> points;  ///< By rising work.
        Bytes original;
        QString originalName = "the file as it is";
        std::optional<Bytes> budget;
        bool showsTime = false;  ///< The work is estimated instructions, and not multiply-adds.
    };

    TradeOffChart();

    void setContent(Content content);
    void pick(std::size_t point);
    [[nodiscard]] std::size_t picked() const { return picked_; }
    [[nodiscard]] QPointF placeOf(std::size_t point) const;

signals:
    void pickChanged();

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Its horizontal axis is in tenths of a percent.
    [[nodiscard]] PlotScale scale() const;
    [[nodiscard]] std::size_t nearestTo(QPointF place) const;
    void paintAxes(QPainter& painter, const Theme& theme) const;

    Content content_;
    std::size_t picked_ = 0;
};

}  // namespace arenascope

#include "app/views/values/value_view.h"

#include "app/document/wording.h"
#include "app/views/role_colors.h"

namespace arenascope {
namespace {

constexpr double heatMapSide = 168;

/// From dark blue to yellow, ever lighter, so that it reads without colour too.
QRgb heatColor(double share) {
    static const std::array<QColor, 4> stops{QColor(0x14205a), QColor(0x2f5570), QColor(0x8fa36b),
                                             QColor(0xfbe68a)};
    const double position = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return blend(stops[below + 1], stops[below], position - static_cast<double>(below)).rgb();
}

/// Blue below 0 and red above, with white at 0. `share` runs from -1 to 1.
QRgb signedColor(double share) {
    return blend(share < 0 ? QColor(0x1c4f9c) : QColor(0xb8321a), QColor(0xf7f7f7),
                 std::min(std::abs(share), 1.0))
        .rgb();
}

/// Each plane has its own range, or a quiet channel would show nothing. Values of both signs get one around
/// 0.
struct HeatScale {
    explicit HeatScale(std::pair<double, double> range)
        : isSigned(range.first < 0 && range.second >= 0),
          most(isSigned ? std::max(-range.first, range.second) : range.second),
          least(isSigned ? -most : range.first) {}

    [[nodiscard]] QRgb colorOf(double value) const {
        const bool spreads = most > least && std::isfinite(most - least);
        return isSigned ? signedColor(spreads ? value / most : 0)
                        : heatColor(spreads ? (value - least) / (most - least) : 0);
    }

    bool isSigned;
    double most;
    double least;
};

void paintHeatScale(QPainter& painter, const Theme& theme, const QRectF& bar, const HeatScale& scale) {
    const int width = static_cast<int>(bar.width());
    for (int x = 0; x < width; ++x) {
        painter.fillRect(QRectF(bar.left() + x, bar.top(), 1.5, bar.height()),
                         QColor(scale.colorOf(std::lerp(scale.least, scale.most, x / (width - 1.0)))));
    }
    const QRectF line(bar.left(), bar.bottom() + 2, bar.width(), 13);
    drawText(painter, line, QString::number(scale.least, 'g', 2), {theme.muted, 10});
    drawText(painter, line, QString::number(scale.most, 'g', 2),
             {theme.muted, 10, QFont::Normal, Qt::AlignRight});
    if (scale.isSigned) {
        painter.fillRect(QRectF(bar.center().x(), bar.top() - 2, 1, bar.height() + 4), theme.muted);
        drawText(painter, line, "0", {theme.text, 10, QFont::Normal, Qt::AlignHCenter});
    }
}

QImage heatMapOf(const ValueGrid& grid, int plane) {
    constexpr QRgb notFinite = 0xffff2fa0;
    const HeatScale scale(grid.rangeOf(plane));
    QImage map(grid.columns(), grid.rows(), QImage::Format_ARGB32);
    map.fill(Qt::transparent);
    for (int row = 0; row < grid.rows(); ++row) {
        for (int column = 0; column < grid.columns(); ++column) {
            if (const auto value = grid.at(plane, row, column)) {
                map.setPixel(column, row, std::isfinite(*value) ? scale.colorOf(*value) : notFinite);
            }
        }
    }
    return map;
}

void paintHistogram(QPainter& painter, const Theme& theme, const QRectF& area,
                    const ValueGrid::Statistics& statistics) {
    const double width = area.width() / static_cast<double>(statistics.histogram.size());
    const auto tallest =
        static_cast<double>(std::max<std::int64_t>(std::ranges::max(statistics.histogram), 1));
    drawLevel(painter, area, area.bottom() + 1, theme.rule);
    for (double x = area.left(); const std::int64_t count : statistics.histogram) {
        const double height =
            count == 0 ? 0 : std::max(area.height() * static_cast<double>(count) / tallest, 1.0);
        painter.fillRect(QRectF(x, area.bottom() - height, width - 1, height), colorOf(Role::Activation));
        x += width;
    }
}

}  // namespace

ValueView::ValueView() : Canvas("Values") {
    setPreferredSize({260, heatMapSide + 30});
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ValueView::setValues(ValueGridPtr grid, int plane) {
    grid_ = std::move(grid);
    plane_ = plane;
    map_ = grid_->empty() ? QImage() : heatMapOf(*grid_, plane);
    setAccessibleDescription("From " + valueText(grid_->statistics().least) + " to " +
                             valueText(grid_->statistics().most));
    update();
}

QRectF ValueView::mapArea() const {
    const double side = std::min(heatMapSide, area().width() * 0.55);
    return {{}, QSizeF(map_.size()).scaled(side, side, Qt::KeepAspectRatio).expandedTo({side / 2, side / 2})};
}

void ValueView::paint(QPainter& painter, const Theme& theme) {
    if (map_.isNull()) {
        return;
    }
    painter.drawImage(mapArea(), map_);
    paintHeatScale(painter, theme,
                   {0, mapArea().bottom() + 6, std::min(heatMapSide, area().width() * 0.55), 7},
                   HeatScale(grid_->rangeOf(plane_)));
    const ValueGrid::Statistics& statistics = grid_->statistics();
    const QRectF side = area().adjusted(std::min(heatMapSide, area().width() * 0.55) + 16, 0, 0, 0);
    paintHistogram(painter, theme, {side.left(), 2, side.width(), 68}, statistics);
    const bool broken = statistics.notFinite > 0;
    const std::array<std::pair<QString, QString>, 4> lines{
        {{"min", valueText(statistics.least)},
         {"max", valueText(statistics.most)},
         {"mean", valueText(statistics.mean)},
         broken ? std::pair<QString, QString>("not finite", qText(groupedDigits(statistics.notFinite)))
                : std::pair<QString, QString>("zeros",
                                              QString("%1 %").arg(qRound(100 * statistics.zeroShare)))}};
    for (QRectF line(side.left(), 84, side.width(), 21); const auto& [name, value] : lines) {
        drawText(painter, line, name, {theme.muted, 12});
        drawText(painter, line, value, {broken ? theme.bad : theme.text, 12, QFont::Normal, Qt::AlignRight});
        line.translate(0, line.height());
    }
}

QStringList ValueView::tipAt(QPointF point) const {
    const QRectF map = mapArea();
    if (map_.isNull() || !map.contains(point)) {
        return {};
    }
    const int row = std::min(static_cast<int>(point.y() / map.height() * grid_->rows()), grid_->rows() - 1);
    const int column =
        std::min(static_cast<int>(point.x() / map.width() * grid_->columns()), grid_->columns() - 1);
    const auto value = grid_->at(plane_, row, column);
    return value ? QStringList{valueText(*value), QString("row %1, column %2").arg(row).arg(column)}
                 : QStringList();
}

}  // namespace arenascope

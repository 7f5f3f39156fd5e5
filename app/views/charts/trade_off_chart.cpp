#include "app/views/charts/trade_off_chart.h"

#include <QKeyEvent>

#include "app/document/wording.h"
#include "core/rewrite/rewrite.h"

namespace arenascope {
namespace {

constexpr double tenthsOfPercent = 1000;

}  // namespace

TradeOffChart::TradeOffChart() : Canvas("Arena against extra work") {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
}

void TradeOffChart::setContent(Content content) {
    content_ = std::move(content);
    picked_ = picked_ < content_.points.size() ? picked_ : 0;
    update();
}

void TradeOffChart::pick(std::size_t point) {
    if (point < content_.points.size()) {
        picked_ = point;
        update();
        emit pickChanged();
    }
}

PlotScale TradeOffChart::scale() const {
    constexpr double leastShownWork = 0.01;
    const double work = std::max(content_.points.back().extraWork, leastShownWork) * tenthsOfPercent;
    const Bytes budget = content_.budget.value_or(0_B);
    const Bytes most = std::max({content_.original, content_.points.front().arena,
                                 budget < content_.original * 2 ? budget : 0_B, 1_B});
    return {{{-0.03 * work, 1.08 * work}, {0, 1.1 * static_cast<double>(most.value)}},
            area().adjusted(84, 8, -12, -42)};
}

QPointF TradeOffChart::placeOf(std::size_t point) const {
    const PlotScale now = scale();
    return {now.xOf(std::max(content_.points[point].extraWork, 0.0) * tenthsOfPercent),
            now.yOf(static_cast<double>(content_.points[point].arena.value))};
}

std::size_t TradeOffChart::nearestTo(QPointF place) const {
    std::size_t nearest = 0;
    for (std::size_t point = 1; point < content_.points.size(); ++point) {
        if (QLineF(place, placeOf(point)).length() < QLineF(place, placeOf(nearest)).length()) {
            nearest = point;
        }
    }
    return nearest;
}

void TradeOffChart::paintAxes(QPainter& painter, const Theme& theme) const {
    const PlotScale now = scale();
    const QRectF& plot = now.area();
    const Bytes tick(binaryTick(32 / now.byteHeight()));
    for (Bytes size; static_cast<double>(size.value) <= now.viewport().address.end; size += tick) {
        const double y = now.yOf(static_cast<double>(size.value));
        drawLevel(painter, plot, y + 1, theme.rule);
        drawText(painter, {0, y - 7, plot.left() - 8, 14}, tickText(size, tick),
                 {theme.muted, 11, QFont::Normal, Qt::AlignRight});
    }
    const TextStyle centred{theme.muted, 11, QFont::Normal, Qt::AlignHCenter};
    const std::int64_t stride = decimalTick(64 / now.stepWidth());
    for (std::int64_t work = 0; static_cast<double>(work) <= now.viewport().time.end; work += stride) {
        drawText(painter, {now.xOf(static_cast<double>(work)) - 30, plot.bottom() + 5, 60, 14},
                 QString("%1 %").arg(static_cast<double>(work) / 10), centred);
    }
    drawText(painter, {plot.left(), plot.bottom() + 22, plot.width(), 14},
             content_.showsTime ? "extra time (estimate)" : "extra multiply-adds", centred);
    const auto level = [&](Bytes size, const QString& name, const QColor& color, bool atRight) {
        if (const auto bytes = static_cast<double>(size.value);
            now.viewport().address.covers({bytes, bytes})) {
            drawDashedLevel(painter, plot, now.yOf(bytes), QPen(color, 1.2, Qt::DashLine));
            drawTag(painter, theme, {atRight ? plot.right() : plot.center().x(), now.yOf(bytes) - 2},
                    name + shortSizeText(size),
                    {color, 11, QFont::DemiBold, atRight ? Qt::AlignRight : Qt::AlignHCenter});
        }
    };
    level(content_.original, content_.originalName + ": ", theme.muted, false);
    if (content_.budget) {
        level(*content_.budget, "the budget allows ", theme.bad, true);
    }
}

void TradeOffChart::paint(QPainter& painter, const Theme& theme) {
    if (content_.points.empty()) {
        return;
    }
    paintAxes(painter, theme);
    // Between two points there is no choice, so the line goes in stairs.
    QPolygonF stairs{placeOf(0)};
    for (std::size_t point = 1; point < content_.points.size(); ++point) {
        stairs << QPointF(placeOf(point).x(), stairs.back().y()) << placeOf(point);
    }
    painter.setPen(QPen(theme.tint(theme.accent, 0.45), 1.5));
    painter.drawPolyline(stairs);
    painter.setPen(QPen(theme.page, 1));
    for (std::size_t point = 0; point < content_.points.size(); ++point) {
        painter.setBrush(theme.*content_.points[point].color);
        painter.drawEllipse(placeOf(point), 5, 5);
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.text, 2));
    painter.drawEllipse(placeOf(picked_), 8.5, 8.5);
}

QStringList TradeOffChart::tipAt(QPointF point) const {
    if (content_.points.empty()) {
        return {};
    }
    const Point& nearest = content_.points[nearestTo(point)];
    return {bytesText(nearest.arena),
            content_.showsTime ? qText(extraTimeText(nearest.extraWork))
                               : QString("%1 % more multiply-adds").arg(100 * nearest.extraWork, 0, 'f', 1)};
}

void TradeOffChart::mousePressEvent(QMouseEvent* event) {
    pick(nearestTo(pointOf(event)));
}

void TradeOffChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Right) {
        pick(picked_ + 1);
    } else if (event->key() == Qt::Key_Left) {
        pick(std::max<std::size_t>(picked_, 1) - 1);
    } else {
        event->ignore();
    }
}

}  // namespace arenascope

#include "app/views/timeline/time_axis.h"

#include <QFontMetricsF>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "core/ir/tile_names.h"

namespace arenascope {
namespace {

constexpr double narrowestNamedStep = 30;

IndexRange<StepIndex> visibleSteps(const PlotScale& scale, const Plan& plan) {
    const Interval time = scale.viewport().time.shared({0, static_cast<double>(plan.schedule.steps.size())});
    return {StepIndex(static_cast<std::int32_t>(std::min(time.begin, time.end))),
            StepIndex(static_cast<std::int32_t>(std::ceil(time.end)))};
}

struct LiveColumn {
    QRectF box;
    bool reachesPeak = false;
};

/// Steps that share a pixel column show the most that any of them holds, so that no peak gets lost.
std::vector<LiveColumn> liveColumns(const PlotScale& strip, const Plan& plan) {
    std::vector<LiveColumn> columns;
    const IndexRange<StepIndex> steps = visibleSteps(strip, plan);
    const auto perColumn = static_cast<std::int32_t>(std::max(1 / strip.stepWidth(), 1.0));
    for (StepIndex first = steps.first; first < steps.past; first = first + perColumn) {
        const StepIndex past = std::min(first + perColumn, steps.past);
        const Bytes most = *std::max_element(plan.live.begin() + first.value, plan.live.begin() + past.value);
        const double left = std::round(std::max(strip.xOf(first.value), strip.area().left()));
        const double right = std::round(std::min(strip.xOf(past.value), strip.area().right()));
        const double top = std::round(strip.yOf(static_cast<double>(most.value)));
        columns.push_back({QRectF(QPointF(left, top), QPointF(right, strip.area().bottom())),
                           most == plan.live[plan.peakStep]});
    }
    return columns;
}

void paintLiveColumns(QPainter& painter, const Theme& theme, const std::vector<LiveColumn>& columns,
                      bool marksPeak) {
    const SavedPainter saved(painter);
    painter.setRenderHint(QPainter::Antialiasing, false);
    const QColor fill = theme.tint(theme.accent, 0.15);
    const QColor peakFill = marksPeak ? theme.tint(theme.accent, 0.36) : fill;
    QPolygonF outline;
    for (const auto& [column, reachesPeak] : columns) {
        painter.fillRect(column.toRect(), reachesPeak ? peakFill : fill);
        outline << column.topLeft() << column.topRight();
    }
    painter.setPen(QPen(theme.tint(theme.accent, 0.55), 0));
    painter.drawPolyline(outline);
}

/// Bars in front of the live bytes, on a scale of their own.
void paintTicks(QPainter& painter, const Theme& theme, const QRectF& area, Interval time, const Plan& plan,
                const TimelineOverlay& overlay) {
    const std::int64_t most = std::max<std::int64_t>(std::ranges::max(overlay.ticks).value_or(0), 1);
    const PlotScale strip({time, {0, static_cast<double>(most)}}, area);
    for (const StepIndex step : visibleSteps(strip, plan)) {
        if (overlay.ticks.has(step) && overlay.ticks[step]) {
            const QRectF bar = strip.rectOf(
                {{step.value + 0.35, step.value + 0.65}, {0, static_cast<double>(*overlay.ticks[step])}});
            painter.fillRect(bar.adjusted(0, -0.5, 0.5, 0) & area, theme.warning);
        }
    }
    drawTag(painter, theme, area.topRight() + QPointF(0, 14),
            "bars: ticks on the device, at most " + qText(groupedDigits(most)),
            {theme.warning, 11, QFont::DemiBold, Qt::AlignRight});
}

void paintLiveStrip(QPainter& painter, const Theme& theme, const QRectF& area, Interval time,
                    const TimelineScene& scene, const TimelineOverlay& overlay) {
    const bool marksPeak = overlay.marksPeakAndBound;
    const Plan& plan = *scene.plan;
    const double total = std::max(static_cast<double>(plan.totalBytes.value), 1.0);
    const double budget = static_cast<double>(scene.arenaBudget.value_or(0_B).value);
    const PlotScale strip(
        {time, {0, std::max({total, budget, static_cast<double>(overlay.liveScale.value)})}}, area);
    drawLevel(painter, area, strip.yOf(total) + 1, theme.rule);
    paintLiveColumns(painter, theme, liveColumns(strip, plan), marksPeak);
    if (!overlay.ticks.empty()) {
        paintTicks(painter, theme, area, time, plan, overlay);
    }
    if (scene.arenaBudget) {
        drawDashedLevel(painter, area, strip.yOf(budget) + 1, QPen(theme.bad, 1, Qt::DashLine));
    }
    const TextStyle axis{theme.muted, 10, QFont::Normal, Qt::AlignRight};
    drawText(painter, {area.left() - 126, std::max(strip.yOf(total) - 4, area.top()), 120, 14},
             marksPeak ? QString("live, of " + shortSizeText(plan.totalBytes)) : "live", axis);
    if (const double peak = plan.peakStep.value + 0.5;
        marksPeak && plan.live.has(plan.peakStep) && time.covers({peak, peak})) {
        drawText(painter,
                 {std::clamp(strip.xOf(peak), area.left() + 14, area.right() - 14) - 20, area.top(), 40, 12},
                 "peak", {theme.text, 10, QFont::DemiBold, Qt::AlignHCenter});
    }
}

/// The layer's name, or the optimizer's.
QString nameOnAxis(const Plan& plan, StepIndex index) {
    const Step& step = plan.schedule.steps[index];
    const BufferId made = step.bufferAt(Port::Output);
    if (const auto strip = made.valid() ? parseTileName(plan.schedule.buffers[made].name) : std::nullopt) {
        return qText(strip->layer);
    }
    return step.phase == Phase::Update ? shortTypeText(step) : qText(plan.labels().ofStep(step));
}

void drawStepName(QPainter& painter, const QRectF& row, const PlotScale& scale, StepIndex at,
                  const QString& name, const TextStyle& style) {
    if (const double x = scale.xOf(at.value + 0.5); x >= row.left() && x <= row.right()) {
        const QString fitting = QFontMetricsF(fontOf(style.pixels, style.weight))
                                    .elidedText(name, Qt::ElideMiddle, scale.stepWidth() - 1);
        drawText(painter, {x - scale.stepWidth() / 2, row.bottom() - 14, scale.stepWidth(), 14}, fitting,
                 style);
    }
}

/// The names have the row of the steps, so the numbers stand at the foot of the live bytes.
void paintStepNames(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                    const PlotScale& scale, const Plan& plan, StepIndex current) {
    for (const StepIndex step : visibleSteps(scale, plan)) {
        const TextStyle style{step == current ? theme.accent : theme.muted, 10,
                              step == current ? QFont::Bold : QFont::Normal, Qt::AlignHCenter};
        drawStepName(painter, layout.steps, scale, step, nameOnAxis(plan, step), style);
        drawStepName(painter, layout.live.translated(0, 1), scale, step, QString::number(step.value), style);
    }
}

/// Under each step that runs stands the one that the runtime plans for there. Lines join the two places of a
/// step.
void paintPlanningOrder(QPainter& painter, const Theme& theme, const QRectF& area, const PlotScale& scale,
                        const TimelineScene& scene) {
    const TextStyle heading{theme.warning, 10, QFont::DemiBold, Qt::AlignRight};
    drawText(painter, {area.left() - 126, area.top() - 14, 120, 14}, "runs as", heading);
    drawText(painter, {area.left() - 126, area.bottom() - 14, 120, 14}, "is planned as", heading);
    const SavedPainter clipped(painter, area);
    bool hasParted = false;
    for (const auto& [planned, run] : scene.orders) {
        const bool differs = planned != run;
        if (differs && !std::exchange(hasParted, true)) {
            painter.fillRect(QRectF(std::round(scale.xOf(run.value)) - 1, area.top(), 2, area.height()),
                             theme.warning);
        }
        painter.setPen(QPen(differs ? theme.warning : theme.rule, 1));
        painter.drawLine(QPointF(scale.xOf(planned.value + 0.5), area.top() + 1),
                         QPointF(scale.xOf(run.value + 0.5), area.bottom() - 14));
        if (scale.stepWidth() >= narrowestNamedStep) {
            drawStepName(painter, area, scale, run, nameOnAxis(*scene.plan, planned),
                         {differs ? theme.warning : theme.muted, 10,
                          differs ? QFont::DemiBold : QFont::Normal, Qt::AlignHCenter});
        }
    }
}

void paintStepNumbers(QPainter& painter, const Theme& theme, const QRectF& area, const PlotScale& scale,
                      const Plan& plan) {
    const std::int64_t tick = decimalTick(64 / scale.stepWidth());
    const IndexRange<StepIndex> steps = visibleSteps(scale, plan);
    for (std::int64_t step = (steps.first.value + tick - 1) / tick * tick; step < steps.past.value;
         step += tick) {
        const double x = std::round(scale.xOf(static_cast<double>(step) + 0.5));
        painter.fillRect(QRectF(x, area.bottom() - 2, 1, 3), theme.tint(theme.muted, 0.5));
        drawText(painter, {x - 32, area.top(), 64, 14}, qText(groupedDigits(step)),
                 {theme.muted, 10, QFont::Normal, Qt::AlignHCenter});
    }
}

QColor phaseColor(const Theme& theme, Phase phase) {
    switch (phase) {
        case Phase::Forward: return colorOf(Role::Activation);
        case Phase::Backward: return colorOf(Role::BackPropagated);
        case Phase::Recompute: return colorOf(Role::Input);
        case Phase::Loss: return theme.muted;
        default: return colorOf(Role::Gradient);
    }
}

void paintPhases(QPainter& painter, const Theme& theme, const QRectF& area, const PlotScale& scale,
                 const TimelineScene& scene) {
    const TextStyle style{theme.muted, 10, QFont::DemiBold, Qt::AlignHCenter};
    for (const PhaseRun& run : scene.phases) {
        const Interval time = run.time.shared(scale.viewport().time);
        const QRectF box(scale.xOf(time.begin), area.top(), time.length() * scale.stepWidth() - 1.5,
                         area.height());
        if (box.width() > 0) {
            fillRounded(painter, box, theme.tint(phaseColor(theme, run.phase), 0.16), 3);
        }
        if (box.width() > 20 && textWidth(run.label, style) < box.width()) {
            drawText(painter, box, run.label, style);
        }
    }
}

bool namesItsSteps(const Plan& plan) {
    return !plan.schedule.steps.empty() &&
           (plan.schedule.steps.front().op.valid() || !plan.schedule.steps.front().operands.empty());
}

}  // namespace

TimeAxisLayout::TimeAxisLayout(const QRectF& whole, const TimelineScene& scene, double gutter) {
    const QRectF inner = whole.adjusted(gutter, 4, -20, -1).toRect();
    const auto below = [&](const QRectF& above, double height) {
        return QRectF(above.bottomLeft(), QSizeF(inner.width(), height));
    };
    phases = {inner.topLeft(), QSizeF(inner.width(), scene.phases.size() > 1 ? 13 : 0)};
    steps = below(phases, 16);
    orders = below(steps, scene.orders.empty() ? 0 : 28);
    // The lower the view, the more the buffers need the room.
    live = below(orders, std::round(std::clamp((inner.height() - 280) * 0.2, 24.0, 64.0)));
    plot = {live.bottomLeft(), inner.bottomRight()};
}

void paintTimeAxis(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                   const PlotScale& scale, const TimelineScene& scene, const TimelineOverlay& overlay) {
    paintLiveStrip(painter, theme, layout.live, scale.viewport().time, scene, overlay);
    if (namesItsSteps(*scene.plan) && scale.stepWidth() >= narrowestNamedStep) {
        paintStepNames(painter, theme, layout, scale, *scene.plan, overlay.step);
    } else {
        paintStepNumbers(painter, theme, layout.steps, scale, *scene.plan);
    }
    if (!layout.orders.isEmpty()) {
        paintPlanningOrder(painter, theme, layout.orders, scale, scene);
    }
    if (!layout.phases.isEmpty()) {
        paintPhases(painter, theme, layout.phases, scale, scene);
    }
    for (const StepIndex step : overlay.breakpoints) {
        if (const double time = step.value + 0.5; scale.viewport().time.covers({time, time})) {
            fillRounded(
                painter,
                {scale.xOf(time) - std::min(scale.stepWidth() / 2, 20.0), layout.live.bottom() - 10, 8, 8},
                theme.bad, 4);
        }
    }
}

void paintStepGrid(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan) {
    const std::int64_t tick = scale.stepWidth() >= 14 ? 1 : decimalTick(64 / scale.stepWidth());
    const IndexRange<StepIndex> steps = visibleSteps(scale, plan);
    const QColor color = theme.tint(theme.rule, 0.55);
    for (std::int64_t step = (steps.first.value / tick + 1) * tick; step < steps.past.value; step += tick) {
        const double x = std::round(scale.xOf(static_cast<double>(step))) - 1;
        painter.fillRect(QRectF(x, scale.area().top(), 1, scale.area().height()).toRect(), color);
    }
}

void paintCurrentStep(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                      const PlotScale& scale, StepIndex step) {
    const Interval time =
        Interval{static_cast<double>(step.value), step.value + 1.0}.shared(scale.viewport().time);
    if (!step.valid() || time.length() <= 0) {
        return;
    }
    const QRectF column(QPointF(std::round(scale.xOf(time.begin)) - 0.5, layout.steps.top() + 0.5),
                        QPointF(std::round(scale.xOf(time.end)) - 0.5, layout.plot.bottom() + 0.5));
    painter.setPen(theme.accent);
    painter.setBrush(translucent(theme.accent, 0.08));
    painter.drawRect(column);
}

}  // namespace arenascope

#include "app/views/timeline/time_axis.h"

#include "app/document/wording.h"
#include "app/views/role_colors.h"

namespace arenascope {
namespace {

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
    drawTag(painter, theme, area.topRight() - QPointF(0, 2),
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
    const TextStyle axis{theme.muted, 11, QFont::Normal, Qt::AlignRight};
    drawText(painter, {area.left() - 78, strip.yOf(total) - 7, 70, 14}, shortSizeText(plan.totalBytes), axis);
    drawText(painter, {area.left() - 78, std::max(area.bottom() - 16, strip.yOf(total) + 5), 70, 14}, "live",
             axis);
    if (const double peak = plan.peakStep.value + 0.5;
        marksPeak && plan.live.has(plan.peakStep) && time.covers({peak, peak})) {
        const double top = strip.yOf(static_cast<double>(plan.live[plan.peakStep].value));
        drawTag(painter, theme, {strip.xOf(peak), top - 1}, "peak",
                {theme.muted, 11, QFont::DemiBold, Qt::AlignHCenter});
    }
}

void paintStepNames(QPainter& painter, const Theme& theme, const QRectF& area, const PlotScale& scale,
                    const Plan& plan, StepIndex current) {
    const double widestNumber = textWidth(QString::number(plan.schedule.steps.size()), {{}, 10}) + 6;
    const std::int64_t numbered = decimalTick(widestNumber / scale.stepWidth());
    for (const StepIndex step : visibleSteps(scale, plan)) {
        const double x = scale.xOf(step.value + 0.5);
        if (x < area.left() || x > area.right()) {
            continue;
        }
        const QString name = shortTypeText(plan.schedule.steps[step]);
        TextStyle style{step == current ? theme.accent : theme.muted, 10,
                        step == current ? QFont::Bold : QFont::Normal, Qt::AlignHCenter};
        if (step.value % numbered == 0) {
            drawText(painter, {x - 30, area.top() + 2, 60, 12}, QString::number(step.value), style);
        }
        if (scale.stepWidth() >= 58) {
            style.pixels = 11;
            drawText(painter, {x - scale.stepWidth() / 2, area.top() + 17, scale.stepWidth(), 14}, name,
                     style);
        } else {
            const SavedPainter saved(painter);
            painter.translate(x + 2, area.top() + 18);
            painter.rotate(-45);
            style.alignment = Qt::AlignRight;
            drawText(painter, {-54, -6, 54, 12}, name, style);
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
        painter.fillRect(QRectF(x, area.top() + 1, 1, 4), theme.tint(theme.muted, 0.5));
        drawText(painter, {x - 32, area.top() + 7, 64, 14}, qText(groupedDigits(step)),
                 {theme.muted, 11, QFont::Normal, Qt::AlignHCenter});
    }
    drawText(painter, {area.left() - 78, area.top() + 7, 62, 14}, "step",
             {theme.muted, 11, QFont::Normal, Qt::AlignRight});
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
    const TextStyle style{theme.muted, 11, QFont::DemiBold, Qt::AlignHCenter};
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

constexpr double stepNamesHeight = 58;

bool namesItsSteps(const Plan& plan) {
    return !plan.schedule.steps.empty() &&
           (plan.schedule.steps.front().op.valid() || !plan.schedule.steps.front().operands.empty());
}

}  // namespace

TimeAxisLayout::TimeAxisLayout(const QRectF& whole, const TimelineScene& scene, double gutter) {
    const QRectF inner = whole.adjusted(gutter, 22, -20, -8).toRect();
    const double phasesHeight = scene.phases.size() > 1 ? 18 : 0;
    // In a low view the buffers need the room more than the steps' names, and then the live bytes, do.
    const bool roomy = whole.height() >= (scene.lanes.size() > 2 ? 400 : 320);
    const double stepsHeight = roomy && namesItsSteps(*scene.plan) ? stepNamesHeight : 24;
    const bool hasLiveStrip = whole.height() >= 290;
    live = {inner.left(), inner.top() - (hasLiveStrip ? 0 : 18), inner.width(),
            hasLiveStrip ? std::round(std::clamp(inner.height() * 0.13, 30.0, 76.0)) : 0};
    phases = {inner.left(), inner.bottom() - phasesHeight, inner.width(), phasesHeight};
    steps = {inner.left(), phases.top() - stepsHeight, inner.width(), stepsHeight};
    plot = {live.bottomLeft() + QPointF(0, 8), steps.topRight()};
}

void paintTimeAxis(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                   const PlotScale& scale, const TimelineScene& scene, const TimelineOverlay& overlay) {
    if (!layout.live.isEmpty()) {
        paintLiveStrip(painter, theme, layout.live, scale.viewport().time, scene, overlay);
    }
    if (layout.steps.height() >= stepNamesHeight && scale.stepWidth() >= 14) {
        paintStepNames(painter, theme, layout.steps, scale, *scene.plan, overlay.step);
    } else {
        paintStepNumbers(painter, theme, layout.steps, scale, *scene.plan);
    }
    if (!layout.phases.isEmpty()) {
        paintPhases(painter, theme, layout.phases, scale, scene);
    }
    for (const StepIndex step : overlay.breakpoints) {
        if (const double time = step.value + 0.5; scale.viewport().time.covers({time, time})) {
            fillRounded(painter,
                        {scale.xOf(time) - 4, std::max(layout.live.bottom() - 12, layout.live.top()), 8, 8},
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
    const QRectF column(QPointF(std::round(scale.xOf(time.begin)) - 0.5, layout.live.top() - 2.5),
                        QPointF(std::round(scale.xOf(time.end)) - 0.5, layout.plot.bottom() + 0.5));
    painter.setPen(theme.accent);
    painter.setBrush(translucent(theme.accent, 0.08));
    painter.drawRect(column);
}

}  // namespace arenascope

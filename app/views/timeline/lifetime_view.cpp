#include "app/views/timeline/lifetime_view.h"

#include <QWheelEvent>

#include "app/document/wording.h"
#include "app/views/timeline/block_painter.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

constexpr double nameGutter = 250;

}  // namespace

LifetimeView::LifetimeView(Selection& selection) : PlanView("Lifetimes", selection) {}

void LifetimeView::setScene(ScenePtr scene) {
    rows_.clear();
    if (scene) {
        const auto& buffers = scene->plan->schedule.buffers;
        rows_.reserve(buffers.size());
        for (const BufferId id : buffers.indexes()) {
            rows_.push_back(id);
        }
        // What is there all the time says least, so it comes last.
        std::ranges::stable_sort(rows_, {}, [&](BufferId id) {
            const Storage storage = buffers[id].storage;
            return std::pair(storage == Storage::Carried || storage == Storage::Constant, buffers[id].first);
        });
    }
    rowOf_.resize(rows_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        rowOf_[rows_[row]] = static_cast<std::int32_t>(row);
    }
    PlanView::setScene(std::move(scene));
}

TimeAxisLayout LifetimeView::layout() const {
    return {area(), *scene(), nameGutter};
}

// Row N lies from -N - 1 to -N, so that the first is on top.
Region LifetimeView::bounds() const {
    return {scene() ? scene()->time : Interval{}, {-std::max(static_cast<double>(rows_.size()), 1.0), 0}};
}

Region LifetimeView::constrained(const Region& viewport) const {
    const Region whole = bounds();
    const double height = scene() ? std::max(layout().plot.height(), 1.0) : 1;
    const double shown = height / std::clamp(height / whole.address.length(), 17.0, 28.0);
    const double top = std::min(std::max(viewport.address.end, whole.address.begin + shown), 0.0);
    return {viewport.time.keptIn(whole.time), {top - shown, top}};
}

std::optional<Region> LifetimeView::regionOf(BufferId buffer) const {
    if (!rowOf_.has(buffer)) {
        return std::nullopt;
    }
    const double top = -rowOf_[buffer];
    return Region{scene()->timeOf(buffer), {top - 1, top}};
}

BufferId LifetimeView::bufferAt(QPointF point) const {
    const PlotScale now = scale();
    const double row = -now.addressAt(point.y());
    const bool inRows = point.y() >= now.area().top() && point.y() < now.area().bottom();
    return inRows && row >= 0 && row < static_cast<double>(rows_.size())
               ? rows_[static_cast<std::size_t>(row)]
               : BufferId();
}

BufferId LifetimeView::neighbour(int direction) const {
    if (rows_.empty()) {
        return {};
    }
    const BufferId selected = selection().buffer();
    const std::ptrdiff_t row = selected.valid() ? rowOf_[selected] - direction : 0;
    return rows_[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(row, 0, std::ssize(rows_) - 1))];
}

void LifetimeView::wheelEvent(QWheelEvent* event) {
    if (!scene()) {
        return;
    }
    if (pointOf(event).x() < nameGutter) {
        pan({0, event->angleDelta().y() / 2.0});
    } else {
        zoom(zoomOf(event), 1, pointOf(event));
    }
}

void LifetimeView::paint(QPainter& painter, const Theme& theme) {
    if (!scene()) {
        return;
    }
    const TimeAxisLayout strips = layout();
    const PlotScale now = scale();
    const TimelineOverlay drawn = overlay();
    paintTimeAxis(painter, theme, strips, now, *scene(), drawn);
    {
        const SavedPainter clipped(painter, strips.plot.adjusted(-nameGutter, 0, 0, 0));
        const Interval visible = now.viewport().address.shared(bounds().address);
        for (auto row = static_cast<std::size_t>(-visible.end);
             row < rows_.size() && static_cast<double>(row) < -visible.begin; ++row) {
            paintRow(painter, theme, now, rows_[row], drawn);
        }
    }
    paintCurrentStep(painter, theme, strips, now, selection().step());
    paintScrollMark(painter, theme);
}

void LifetimeView::paintRow(QPainter& painter, const Theme& theme, const PlotScale& scale, BufferId buffer,
                            const TimelineOverlay& overlay) const {
    const Buffer& shown = scene()->plan->schedule.buffers[buffer];
    Region lifetime = *regionOf(buffer);
    lifetime.time.end = overlay.endSoFar ? overlay.endSoFar(buffer) : lifetime.time.end;
    const QRectF row(0, scale.yOf(lifetime.address.end), scale.area().right(), scale.byteHeight());
    const bool selected = buffer == selection().buffer();
    if (selected || buffer == selection().hovered()) {
        painter.fillRect(row.toRect(), theme.tint(theme.accent, selected ? 0.14 : 0.06));
    } else if (rowOf_[buffer] % 2 == 1) {
        painter.fillRect(row.toRect(), theme.tint(theme.muted, 0.045));
    }
    const bool faulty = std::ranges::binary_search(scene()->faulty, buffer);
    drawText(painter, {24, row.top(), nameGutter - 90, row.height()},
             qText(bufferLabel(*scene()->plan, buffer)),
             {faulty ? theme.bad : theme.text, 12, selected || faulty ? QFont::DemiBold : QFont::Normal});
    drawText(painter, {nameGutter - 68, row.top(), 60, row.height()}, bufferSizeText(shown),
             {theme.muted, 11, QFont::Normal, Qt::AlignRight});
    if (lifetime.time.length() > 0 && lifetime.time.meets(scale.viewport().time)) {
        const SavedPainter clipped(painter, scale.area());
        const Region bar{lifetime.time, {lifetime.address.begin + 0.17, lifetime.address.end - 0.13}};
        paintLifetime(painter, theme, scale, *scene()->plan, scene()->blockOf(buffer, bar));
    }
}

void LifetimeView::paintScrollMark(QPainter& painter, const Theme& theme) const {
    if (!viewport().address.covers(bounds().address)) {
        const QRectF plot = layout().plot;
        const PlotScale track(bounds(), {plot.right() + 8, plot.top(), 5, plot.height() - 16});
        fillRounded(painter, track.rectOf({bounds().time, viewport().address}).adjusted(0, 0, 0, 16),
                    theme.tint(theme.muted, 0.35), 2.5);
    }
}

}  // namespace arenascope

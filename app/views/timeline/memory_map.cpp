#include "app/views/timeline/memory_map.h"

#include <QMouseEvent>
#include <QPainterPath>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

constexpr double mapGutter = 92;
constexpr double mapCaptionHeight = 22;
constexpr double mapTitleHeight = 38;

QString stateName(MemoryRange::State state) {
    constexpr std::array names{"free", "stale", "waiting", "read", "written", "collision"};
    return names[static_cast<std::size_t>(state)];
}

QColor stateColor(const Theme& theme, MemoryRange::State state, Role role) {
    switch (state) {
        case MemoryRange::Waiting: return theme.tint(colorOf(role), 0.36);
        case MemoryRange::Read: return colorOf(role);
        case MemoryRange::Written: return blend(theme.text, colorOf(role), 0.45);
        case MemoryRange::Contested: return theme.bad;
        default: return theme.tint(theme.muted, 0.08);
    }
}

void fillState(QPainter& painter, const Theme& theme, const QRectF& box, MemoryRange::State state,
               Role role) {
    painter.fillRect(box, stateColor(theme, state, role));
    if (state == MemoryRange::Stale) {
        painter.fillRect(box, QBrush(theme.tint(theme.muted, 0.4), Qt::BDiagPattern));
    }
}

void paintStateLegend(QPainter& painter, const Theme& theme, double right) {
    for (const auto state : {MemoryRange::Free, MemoryRange::Stale, MemoryRange::Waiting, MemoryRange::Read,
                             MemoryRange::Written}) {
        const TextStyle style{theme.muted, 12};
        const double width = textWidth(stateName(state), style);
        right -= width + 32;
        fillState(painter, theme, {right, 14, 12, 12}, state, Role::Activation);
        drawText(painter, {right + 17, 10, width, 20}, stateName(state), style);
    }
}

}  // namespace

MemoryMap::MemoryMap(Selection& selection) : Canvas("Memory map"), selection_(selection) {
    setFocusPolicy(Qt::StrongFocus);
    for (const auto changed : {&Selection::bufferChanged, &Selection::hoverChanged}) {
        connect(&selection, changed, this, qOverload<>(&QWidget::update));
    }
}

void MemoryMap::showMemory(ScenePtr scene, const Execution* execution) {
    scene_ = std::move(scene);
    ranges_.clear();
    if (scene_) {
        step_ = selection_.step().valid() ? selection_.step() : scene_->plan->peakStep;
        const bool ran = execution != nullptr && execution->lastStep() == step_;
        for (const ArenaIndex arena : scene_->plan->arenas.indexes()) {
            ranges_.add(memoryRangesOf(*scene_, arena, step_,
                                       ran ? execution->writtenRanges(arena) : std::vector<WrittenRange>()));
        }
    }
    update();
}

std::vector<MemoryMap::Sheet> MemoryMap::sheets() const {
    std::vector<Sheet> sheets;
    if (!scene_ || !scene_->plan->schedule.steps.has(step_)) {
        return sheets;
    }
    const Plan& plan = *scene_->plan;
    const auto count =
        static_cast<double>(std::ranges::count_if(scene_->tracks, &ArenaIndex::valid, &Track::arena));
    const double height = std::max(area().height() - mapTitleHeight - 12 - count * mapCaptionHeight, 20.0);
    const double wantedRows = std::max(height / 20 - count / 2, 1.0);
    const Bytes rowBytes(binaryTick(static_cast<double>(plan.totalBytes.value) / wantedRows));
    std::int64_t rows = 0;
    for (const Track& track : scene_->tracks) {
        if (track.arena.valid()) {
            sheets.push_back(
                {track.arena, {}, rowBytes, alignUp(track.part.bytes, rowBytes).value / rowBytes.value});
            rows += sheets.back().rows;
        }
    }
    for (double y = mapTitleHeight; Sheet & sheet : sheets) {
        const double rowHeight = std::floor(std::clamp(height / static_cast<double>(rows), 3.0, 44.0));
        sheet.firstRow = {mapGutter, y + mapCaptionHeight, area().width() - mapGutter - 20, rowHeight};
        y = sheet.firstRow.top() + rowHeight * static_cast<double>(sheet.rows);
    }
    return sheets;
}

void MemoryMap::paint(QPainter& painter, const Theme& theme) {
    const std::vector<Sheet> all = sheets();
    if (all.empty()) {
        return;
    }
    const QString when = selection_.step().valid() ? "After step %1: " : "At the peak, step %1: ";
    drawText(painter, {24, 10, area().width() - 420, 20},
             when.arg(step_.value) + qText(scene_->plan->schedule.stepLabel(step_)),
             {theme.text, 13, QFont::DemiBold});
    paintStateLegend(painter, theme, area().right() - 4);
    for (const Sheet& sheet : all) {
        paintSheet(painter, theme, sheet);
    }
}

void MemoryMap::paintSheet(QPainter& painter, const Theme& theme, const Sheet& sheet) const {
    const Plan& plan = *scene_->plan;
    const ArenaUsage& usage = plan.arenas[sheet.arena];
    drawText(painter, {sheet.firstRow.left(), sheet.firstRow.top() - 19, sheet.firstRow.width(), 17},
             qText(arenaTitle(plan, sheet.arena)) + ": " + sizeText(usage.live[step_]) + " of " +
                 sizeText(usage.bytes) + " live",
             {theme.muted, 11, QFont::DemiBold});
    const std::int64_t every = binaryTick(14 / sheet.firstRow.height());
    for (std::int64_t row = 0; row < sheet.rows; row += every) {
        const QRectF box(0, sheet.firstRow.top() + sheet.firstRow.height() * static_cast<double>(row),
                         mapGutter - 10, sheet.firstRow.height());
        drawText(painter, box, addressText(sheet.rowBytes * row),
                 {theme.muted, 11, QFont::Normal, Qt::AlignRight});
    }
    for (const MemoryRange& range : ranges_[sheet.arena]) {
        paintRange(painter, theme, sheet, range);
    }
}

void MemoryMap::paintRange(QPainter& painter, const Theme& theme, const Sheet& sheet,
                           const MemoryRange& range) const {
    const auto& buffers = scene_->plan->schedule.buffers;
    const Role role = range.buffer.valid() ? buffers[range.buffer].role : Role::Activation;
    const double perByte = sheet.firstRow.width() / static_cast<double>(sheet.rowBytes.value);
    QPainterPath outline;
    QRectF widest;
    for (std::int64_t row = range.begin.value / sheet.rowBytes.value; sheet.rowBytes * row < range.end;
         ++row) {
        const auto xOf = [&](Bytes offset) {
            return std::round(mapGutter +
                              perByte *
                                  static_cast<double>(
                                      std::clamp(offset - sheet.rowBytes * row, 0_B, sheet.rowBytes).value));
        };
        const QRectF cell(xOf(range.begin),
                          sheet.firstRow.top() + sheet.firstRow.height() * static_cast<double>(row),
                          std::max(xOf(range.end) - xOf(range.begin), 1.0), sheet.firstRow.height());
        fillState(painter, theme, cell.adjusted(0, 0, cell.width() > 3 ? -1 : 0, -1), range.state, role);
        outline.addRect(cell.translated(-0.5, -0.5));
        widest = cell.width() > widest.width() ? cell : widest;
    }
    if (range.buffer.valid() && widest.width() > 30 && widest.height() >= 12) {
        const QString rival =
            range.rival.valid() ? " and " + qText(bufferLabel(*scene_->plan, range.rival)) : "";
        const QColor ink =
            range.state == MemoryRange::Stale ? theme.muted : inkOn(stateColor(theme, range.state, role));
        const QString state =
            widest.width() > 100 && range.state != MemoryRange::Waiting ? " · " + stateName(range.state) : "";
        const std::string name =
            widest.width() > 90 ? bufferLabel(*scene_->plan, range.buffer) : buffers[range.buffer].key;
        drawText(painter, widest.adjusted(5, 0, -2, -1), qText(name) + rival + state,
                 {ink, 11, QFont::DemiBold});
    }
    if (range.buffer.valid() &&
        (range.buffer == selection_.buffer() || range.buffer == selection_.hovered())) {
        painter.strokePath(outline.simplified(),
                           QPen(theme.text, range.buffer == selection_.buffer() ? 2 : 1));
    }
}

std::optional<std::pair<ArenaIndex, Bytes>> MemoryMap::addressAt(QPointF point) const {
    for (const Sheet& sheet : sheets()) {
        const double row = std::floor((point.y() - sheet.firstRow.top()) / sheet.firstRow.height());
        const double along = (point.x() - sheet.firstRow.left()) / sheet.firstRow.width();
        const Bytes offset(
            std::llround(std::floor((row + along) * static_cast<double>(sheet.rowBytes.value))));
        if (row >= 0 && along >= 0 && along < 1 && offset < scene_->plan->arenas[sheet.arena].bytes) {
            return std::pair(sheet.arena, offset);
        }
    }
    return std::nullopt;
}

const MemoryRange* MemoryMap::rangeAt(QPointF point) const {
    const auto address = addressAt(point);
    return address
               ? &*std::ranges::upper_bound(ranges_[address->first], address->second, {}, &MemoryRange::end)
               : nullptr;
}

QStringList MemoryMap::tipAt(QPointF point) const {
    const MemoryRange* range = rangeAt(point);
    if (range == nullptr) {
        return {};
    }
    const QString owner =
        range->buffer.valid() ? qText(bufferLabel(*scene_->plan, range->buffer)) + ", " : "";
    return {owner + stateName(range->state), addressText(range->begin) + " to " + addressText(range->end),
            sizeText(range->end - range->begin)};
}

void MemoryMap::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = pointOf(event);
    const MemoryRange* range = rangeAt(pointer_);
    selection_.hover(range != nullptr ? range->buffer : BufferId());
}

void MemoryMap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    selection_.select(selection_.hovered());
}

void MemoryMap::leaveEvent(QEvent* /*event*/) {
    selection_.hover({});
}

}  // namespace arenascope

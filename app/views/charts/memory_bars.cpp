#include "app/views/charts/memory_bars.h"

#include "app/document/wording.h"

namespace arenascope {
namespace {

QString memoryTitle(const MemoryUse& memory) {
    return qText(memory.holds.empty() ? memory.name
                                      : fmt::format("{}: {}", memory.name, fmt::join(memory.holds, ", ")));
}

QString fillText(const MemoryUse& memory) {
    return shortSizeText(memory.used) + " of " + shortSizeText(memory.capacity - memory.reserve);
}

}  // namespace

std::vector<MemoryUse> memoriesOf(const Verdict& verdict) {
    std::vector<MemoryUse> memories = verdict.banks;
    if (memories.empty() && verdict.ram) {
        memories.push_back(*verdict.ram);
        memories.back().name = "RAM";
    }
    if (verdict.flash) {
        memories.push_back(*verdict.flash);
    }
    return memories;
}

void paintMemoryBar(QPainter& painter, const Theme& theme, const QRectF& row, const MemoryUse& memory) {
    const bool over = memory.state == Fit::Over;
    const TextStyle amount{over ? theme.bad : theme.text, 13, QFont::Normal, Qt::AlignRight};
    const QRectF line(row.topLeft(), QSizeF(row.width(), 17));
    drawText(painter, line, fillText(memory), amount);
    drawText(painter, line.adjusted(0, 0, -textWidth(fillText(memory), amount) - 10, 0), memoryTitle(memory),
             {theme.text, 13});
    const Bytes whole = std::max({memory.capacity, memory.used + memory.reserve, 1_B});
    const auto upTo = [&](Bytes bytes) {
        const double share = static_cast<double>(bytes.value) / static_cast<double>(whole.value);
        return QRectF(row.left(), row.top() + 19, bytes > 0_B ? std::max(row.width() * share, 3.0) : 0, 7);
    };
    fillRounded(painter, upTo(memory.capacity), theme.tint(theme.muted, 0.12), 3.5);
    fillRounded(painter, upTo(memory.used + memory.reserve), theme.tint(theme.muted, 0.45), 3.5);
    fillRounded(painter, upTo(memory.used), over ? theme.bad : theme.accent, 3.5);
    if (over) {
        painter.fillRect(QRectF(upTo(memory.capacity).right() - 1, row.top() + 17, 2, 11), theme.text);
    }
}

MemoryBars::MemoryBars() : Canvas("How full the memories are") {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void MemoryBars::setMemories(std::vector<MemoryUse> memories) {
    memories_ = std::move(memories);
    QStringList spoken;
    for (const MemoryUse& memory : memories_) {
        spoken << memoryTitle(memory) + ", " + fillText(memory);
    }
    setAccessibleDescription(spoken.join("; "));
    setPreferredSize({260, memoryBarHeight * static_cast<double>(memories_.size())});
}

void MemoryBars::paint(QPainter& painter, const Theme& theme) {
    for (QRectF row(0, 0, area().width(), memoryBarHeight); const MemoryUse& memory : memories_) {
        paintMemoryBar(painter, theme, row, memory);
        row.translate(0, memoryBarHeight);
    }
}

QStringList MemoryBars::tipAt(QPointF point) const {
    const auto row = static_cast<std::size_t>(std::max(point.y() / memoryBarHeight, 0.0));
    if (row >= memories_.size()) {
        return {};
    }
    const MemoryUse& memory = memories_[row];
    return {memoryTitle(memory), "has " + bytesText(memory.capacity),
            "reserved: " + bytesText(memory.reserve), "needed: " + bytesText(memory.used)};
}

}  // namespace arenascope

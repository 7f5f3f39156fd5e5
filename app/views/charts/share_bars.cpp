#include "app/views/charts/share_bars.h"

#include <QMouseEvent>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

constexpr double shareHeight = 48;
constexpr double shareBarTop = 20;
constexpr double shareBarHeight = 7;

}  // namespace

ShareBars::ShareBars(Selection& selection) : Canvas("What fills the peak"), selection_(selection) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setCursor(Qt::PointingHandCursor);
    for (const auto changed : {&Selection::bufferChanged, &Selection::hoverChanged}) {
        connect(&selection, changed, this, qOverload<>(&QWidget::update));
    }
}

void ShareBars::setShares(PlanPtr plan, std::vector<PeakShare> shares) {
    plan_ = std::move(plan);
    shares_ = std::move(shares);
    total_ = 0_B;
    QStringList spoken;
    for (const PeakShare& share : shares_) {
        total_ += share.bytes;
        spoken << qText(share.label) + ": " + sizeText(share.bytes);
    }
    setAccessibleDescription(spoken.join(", "));
    setPreferredSize({260, shareHeight * static_cast<double>(shares_.size())});
}

std::vector<ShareBars::Piece> ShareBars::piecesOf(std::size_t share) const {
    constexpr double narrowest = 5;
    const double perByte = area().width() / static_cast<double>(std::max(total_, 1_B).value);
    const double end = std::max(static_cast<double>(shares_[share].bytes.value) * perByte, narrowest);
    std::vector<Piece> pieces;
    double x = 0;
    for (const BufferId buffer : shares_[share].buffers) {
        const double width = static_cast<double>(plan_->schedule.buffers[buffer].size.value) * perByte;
        const bool takesTheRest = width < narrowest || x + width > end - 1;
        pieces.push_back({{x, static_cast<double>(share) * shareHeight + shareBarTop,
                           takesTheRest ? end - x : width, shareBarHeight},
                          buffer});
        if (takesTheRest) {
            break;
        }
        x += width;
    }
    return pieces;
}

void ShareBars::paint(QPainter& painter, const Theme& theme) {
    for (std::size_t index = 0; index < shares_.size(); ++index) {
        const PeakShare& share = shares_[index];
        const QRectF line(0, static_cast<double>(index) * shareHeight, area().width(), shareBarTop - 3);
        drawText(painter, line.adjusted(0, 0, -72, 0), qText(share.label), {theme.text, 13});
        drawText(painter, line, sizeText(share.bytes), {theme.text, 13, QFont::Normal, Qt::AlignRight});
        fillRounded(painter, {0, line.top() + shareBarTop, line.width(), shareBarHeight},
                    theme.tint(theme.muted, 0.12), 3.5);
        drawText(painter, line.translated(0, shareBarTop + shareBarHeight + 1),
                 largestBuffersText(*plan_, share.buffers), {theme.muted, 11});
        for (const auto& [box, buffer] : piecesOf(index)) {
            const bool lit = buffer == selection_.buffer() || buffer == selection_.hovered();
            fillRounded(painter, box.adjusted(0, 0, -1, 0),
                        blend(theme.text, colorOf(share.role), lit ? 0.45 : 0), 2.5);
        }
    }
}

const PeakShare* ShareBars::shareAt(QPointF point) const {
    const double index = point.y() / shareHeight;
    return index >= 0 && index < static_cast<double>(shares_.size())
               ? &shares_[static_cast<std::size_t>(index)]
               : nullptr;
}

BufferId ShareBars::bufferAt(QPointF point) const {
    const PeakShare* share = shareAt(point);
    if (share == nullptr) {
        return {};
    }
    const std::vector<Piece> pieces = piecesOf(static_cast<std::size_t>(share - shares_.data()));
    const auto under =
        std::ranges::find_if(pieces, [&](const Piece& piece) { return point.x() < piece.box.right(); });
    return under != pieces.end() ? under->buffer : share->buffers.front();
}

QStringList ShareBars::tipAt(QPointF point) const {
    const BufferId buffer = bufferAt(point);
    if (!buffer.valid()) {
        return {};
    }
    return {qText(bufferLabel(*plan_, buffer)), bufferSummary(*plan_, buffer),
            "one of " + qText(counted(std::ssize(shareAt(point)->buffers), "buffer"))};
}

void ShareBars::mouseMoveEvent(QMouseEvent* event) {
    selection_.hover(bufferAt(pointOf(event)));
}

void ShareBars::mousePressEvent(QMouseEvent* event) {
    if (const PeakShare* share = shareAt(pointOf(event))) {
        selection_.goTo(bufferAt(pointOf(event)), share->buffers);
    }
}

void ShareBars::leaveEvent(QEvent* /*event*/) {
    selection_.hover({});
}

}  // namespace arenascope

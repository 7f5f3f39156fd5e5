#include "app/views/charts/loss_chart.h"

#include "app/document/wording.h"
#include "app/widgets/plot_scale.h"

namespace arenascope {
namespace {

void paintLossAxes(QPainter& painter, const Theme& theme, const PlotScale& scale) {
    const QRectF& area = scale.area();
    const double most = scale.viewport().address.end;
    const double unit = std::pow(10, std::floor(std::log10(most)) - 3);
    const double tick = unit * static_cast<double>(decimalTick(44 / scale.byteHeight() / unit));
    for (int count = 0; count * tick <= most; ++count) {
        const double y = scale.yOf(count * tick);
        drawLevel(painter, area, y + 1, theme.rule);
        drawText(painter, {0, y - 7, area.left() - 8, 14}, QString::number(count * tick, 'g', 3),
                 {theme.muted, 11, QFont::Normal, Qt::AlignRight});
    }
    const std::int64_t stride = decimalTick(80 / scale.stepWidth());
    for (std::int64_t step = 0; static_cast<double>(step) <= scale.viewport().time.end; step += stride) {
        drawText(painter, {scale.xOf(static_cast<double>(step)) - 40, area.bottom() + 6, 80, 14},
                 step == 0 ? "step 0" : qText(groupedDigits(step)),
                 {theme.muted, 11, QFont::Normal, Qt::AlignHCenter});
    }
}

}  // namespace

LossChart::LossChart() : Canvas("Loss curve") {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LossChart::clear() {
    losses_.clear();
    update();
}

void LossChart::append(std::span<const float> losses) {
    losses_.insert(losses_.end(), losses.begin(), losses.end());
    update();
}

void LossChart::paint(QPainter& painter, const Theme& theme) {
    if (losses_.empty()) {
        drawText(painter, area(), "The loss curve appears here as the model trains inside this plan.",
                 {theme.muted, 13, QFont::Normal, Qt::AlignHCenter});
        return;
    }
    const double most = std::max<double>(std::ranges::max(losses_), 1e-9);
    const PlotScale scale({{0, std::max(static_cast<double>(losses_.size()), 10.0)}, {0, most * 1.05}},
                          area().adjusted(84, 14, -28, -30));
    paintLossAxes(painter, theme, scale);
    const auto stride = static_cast<std::size_t>(std::max(1 / scale.stepWidth(), 1.0));
    const double memory = std::max(static_cast<double>(losses_.size()) / 40, 1.0);
    QPolygonF each;
    QPolygonF smooth;
    double mean = 0;
    for (std::size_t step = 0; step < losses_.size(); ++step) {
        const auto time = static_cast<double>(step + 1);
        mean += (losses_[step] - mean) / std::min(time, memory);
        if (step % stride == 0) {
            each << QPointF(scale.xOf(time), scale.yOf(losses_[step]));
            smooth << QPointF(scale.xOf(time), scale.yOf(mean));
        }
    }
    painter.setPen(QPen(theme.tint(theme.accent, 0.3), 0));
    painter.drawPolyline(each);
    painter.setPen(QPen(theme.accent, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(smooth);
}

}  // namespace arenascope

#include "app/views/charts/loss_chart.h"

#include <algorithm>
#include <cmath>

#include "app/widgets/drawing.h"
#include "app/widgets/text.h"
#include "core/base/text.h"

namespace arenascope {

LossChart::LossChart() : Canvas("Loss curve") {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LossChart::beginRun(const QString& title, const QString& lossName) {
    constexpr std::size_t mostEarlierRuns = 4;
    if (!current_.losses.empty()) {
        earlier_.push_back(std::move(current_));
    }
    if (earlier_.size() > mostEarlierRuns) {
        earlier_.erase(earlier_.begin());
    }
    // Two kinds of loss have no scale in common.
    if (!lossName.isEmpty() && std::exchange(lossName_, lossName) != lossName) {
        earlier_.clear();
    }
    current_ = {title};
    update();
}

void LossChart::clear() {
    current_ = {};
    earlier_.clear();
    update();
}

void LossChart::append(std::span<const float> losses, std::span<const Validation> validations) {
    current_.losses.insert(current_.losses.end(), losses.begin(), losses.end());
    current_.validations.insert(current_.validations.end(), validations.begin(), validations.end());
    update();
}

void LossChart::setLogarithmic(bool logarithmic) {
    logarithmic_ = logarithmic;
    update();
}

double LossChart::heightOf(double loss) const {
    constexpr double leastLoss = 1e-9;
    return logarithmic_ ? std::log10(std::max(loss, leastLoss)) : loss;
}

Region LossChart::extent() const {
    double steps = 10;
    double least = std::numeric_limits<double>::infinity();
    double most = 1e-9;
    const auto take = [&](double loss) {
        least = std::isfinite(loss) ? std::min(least, loss) : least;
        most = std::isfinite(loss) ? std::max(most, loss) : most;
    };
    const auto takeRun = [&](const Run& run) {
        steps = std::max(steps, static_cast<double>(run.losses.size()));
        std::ranges::for_each(run.losses, take);
        std::ranges::for_each(run.validations, take, &Validation::loss);
    };
    takeRun(current_);
    std::ranges::for_each(earlier_, takeRun);
    return {{0, steps},
            logarithmic_
                ? Interval{std::floor(heightOf(std::min(least, most))), std::floor(heightOf(most)) + 1}
                : Interval{0, most * 1.05}};
}

void LossChart::paintAxes(QPainter& painter, const Theme& theme, const PlotScale& scale) const {
    const QRectF& plot = scale.area();
    const Interval range = scale.viewport().address;
    const double unit = logarithmic_ ? 1 : std::pow(10, std::floor(std::log10(range.end)) - 3);
    const double tick =
        unit * static_cast<double>(decimalTick((logarithmic_ ? 20 : 44) / scale.byteHeight() / unit));
    for (int count = 0; range.begin + count * tick <= range.end; ++count) {
        const double height = range.begin + count * tick;
        const double y = scale.yOf(height);
        drawLevel(painter, plot, y + 1, theme.rule);
        drawText(painter, {0, y - 7, plot.left() - 8, 14},
                 QString::number(logarithmic_ ? std::pow(10, height) : height, 'g', 3),
                 {theme.muted, 11, QFont::Normal, Qt::AlignRight});
    }
    const std::int64_t stride = decimalTick(80 / scale.stepWidth());
    for (std::int64_t step = 0; static_cast<double>(step) <= scale.viewport().time.end; step += stride) {
        drawText(painter, {scale.xOf(static_cast<double>(step)) - 40, plot.bottom() + 6, 80, 14},
                 step == 0 ? "step 0" : qText(groupedDigits(step)),
                 {theme.muted, 11, QFont::Normal, Qt::AlignHCenter});
    }
    drawText(painter, {plot.left(), 2, plot.width(), 15},
             lossName_ + (current_.validations.empty() ? "" : "; the dots are of the validation data"),
             {theme.muted, 11, QFont::DemiBold});
}

void LossChart::paintRun(QPainter& painter, const Theme& theme, const PlotScale& scale,
                         const Run& run) const {
    const bool isCurrent = &run == &current_;
    const QColor color = isCurrent ? theme.accent : theme.muted;
    const auto stride = static_cast<std::size_t>(std::max(1 / scale.stepWidth(), 1.0));
    const double memory = std::max(static_cast<double>(run.losses.size()) / 40, 1.0);
    QPolygonF each;
    QPolygonF smooth;
    double mean = 0;
    for (std::size_t step = 0; step < run.losses.size() && std::isfinite(run.losses[step]); ++step) {
        const auto time = static_cast<double>(step + 1);
        mean += (run.losses[step] - mean) / std::min(time, memory);
        if (step % stride == 0) {
            each << QPointF(scale.xOf(time), scale.yOf(heightOf(run.losses[step])));
            smooth << QPointF(scale.xOf(time), scale.yOf(heightOf(mean)));
        }
    }
    if (isCurrent) {
        painter.setPen(QPen(theme.tint(color, 0.3), 0));
        painter.drawPolyline(each);
        for (const Validation& validation : run.validations) {
            fillRounded(painter,
                        {scale.xOf(static_cast<double>(validation.step)) - 3,
                         scale.yOf(heightOf(validation.loss)) - 3, 6, 6},
                        theme.warning, 3);
        }
    }
    painter.setPen(QPen(color, isCurrent ? 2 : 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(smooth);
    if (!earlier_.empty() && !smooth.isEmpty()) {
        const TextStyle style{color, 10, QFont::DemiBold, Qt::AlignRight};
        drawTag(painter, theme,
                {std::max(smooth.back().x(), scale.area().left() + textWidth(run.title, style) + 8),
                 smooth.back().y() - 3},
                run.title, style);
    }
}

void LossChart::paint(QPainter& painter, const Theme& theme) {
    if (current_.losses.empty() && earlier_.empty()) {
        drawText(painter, area(), "The loss curve appears here as the model trains inside this plan.",
                 {theme.muted, 13, QFont::Normal, Qt::AlignHCenter});
        return;
    }
    const PlotScale scale(extent(), area().adjusted(84, 22, -28, -26));
    paintAxes(painter, theme, scale);
    for (const Run& run : earlier_) {
        paintRun(painter, theme, scale, run);
    }
    paintRun(painter, theme, scale, current_);
}

}  // namespace arenascope

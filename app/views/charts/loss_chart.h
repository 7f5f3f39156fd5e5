#pragma once

#include <span>
#include <vector>

#include "app/widgets/canvas.h"
#include "app/widgets/plot_scale.h"
#include "core/execution/validation.h"

namespace arenascope {

/// Each training step's loss, faintly, under its running mean; the validation loss as dots; earlier runs in
/// grey.
class LossChart : public Canvas {
public:
    struct Run {
        QString title;  ///< What tells it from other runs.
        std::vector<float> losses;
        std::vector<Validation> validations;
    };

    LossChart();

    /// The run on show becomes an earlier one.
    void beginRun(const QString& title, const QString& lossName);
    void clear();
    void append(std::span<const float> losses, std::span<const Validation> validations = {});
    void setLogarithmic(bool logarithmic);

    [[nodiscard]] const std::vector<float>& losses() const { return current_.losses; }
    [[nodiscard]] const std::vector<Validation>& validations() const { return current_.validations; }
    [[nodiscard]] const std::vector<Run>& earlierRuns() const { return earlier_; }

protected:
    void paint(QPainter& painter, const Theme& theme) override;

private:
    [[nodiscard]] double heightOf(double loss) const;
    [[nodiscard]] Region extent() const;
    void paintAxes(QPainter& painter, const Theme& theme, const PlotScale& scale) const;
    void paintRun(QPainter& painter, const Theme& theme, const PlotScale& scale, const Run& run) const;

    Run current_;
    std::vector<Run> earlier_;
    QString lossName_;
    bool logarithmic_ = false;
};

}  // namespace arenascope

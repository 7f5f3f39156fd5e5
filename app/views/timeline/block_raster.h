#pragma once

#include <QImage>

#include "app/views/role_colors.h"
#include "app/widgets/theme.h"
#include "core/planning/plan.h"

namespace arenascope {

/// Blocks as an image of the scale's area, with `density` pixels to a point. Each covers one pixel at least.
/// This is many times faster than QPainter for blocks of a few pixels.
class BlockRaster {
public:
    BlockRaster(const Theme& theme, const PlotScale& scale, double density, const Plan& plan);

    void draw(std::span<const DrawnBlock> blocks);
    [[nodiscard]] const QImage& image() const { return image_; }

private:
    /// Where steps are too narrow to show uses, all but the last of these tell one buffer from the next.
    static constexpr std::array opacities{1.0, 0.85, 0.7, 0.55, 0.38};
    static constexpr std::size_t roles = namesOf(Role{}).size();

    void fill(const Region& region, QRgb color);

    const Plan& plan_;
    QImage image_;
    QRgb* pixels_;
    std::int64_t width_;
    std::int64_t height_;
    PlotScale scale_;
    bool showsUses_;
    std::array<std::array<QRgb, opacities.size()>, roles + tiledLayerColors> shades_{};
};

}  // namespace arenascope

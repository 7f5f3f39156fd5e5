#include "app/views/block_raster.h"

namespace arenascope {
namespace {

/// At least one pixel, and one fewer where that leaves a gap between large neighbours.
std::pair<int, int> pixelsBetween(double from, double to, int limit) {
    const int first = static_cast<int>(std::min(std::max(from, 0.0), limit - 1.0));
    const int past = std::max(static_cast<int>(std::min<double>(std::max(to, 0.0), limit)), first + 1);
    return {first, past - first > 4 ? past - 1 : past};
}

}  // namespace

BlockRaster::BlockRaster(const Theme& theme, const PlotScale& scale, double density, const Plan& plan)
    : plan_(plan),
      image_((scale.area().size() * density).toSize().expandedTo({1, 1}),
             QImage::Format_ARGB32_Premultiplied),
      pixels_(reinterpret_cast<QRgb*>(image_.bits())),
      width_(image_.width()),
      height_(image_.height()),
      scale_(scale.viewport(), image_.rect()),
      showsUses_(scale.stepWidth() >= 1 && plan.schedule.model) {
    image_.fill(Qt::transparent);
    for (std::size_t hue = 0; hue < shades_.size(); ++hue) {
        const QColor color =
            hue < roles ? colorOf(static_cast<Role>(hue)) : colorOfTiledLayer(static_cast<int>(hue - roles));
        std::ranges::transform(opacities, shades_[hue].begin(),
                               [&](double opacity) { return theme.tint(color, opacity).rgb(); });
    }
}

inline void BlockRaster::fill(const Region& region, QRgb color) {
    const auto [left, right] =
        pixelsBetween(scale_.xOf(region.time.begin), scale_.xOf(region.time.end), width_);
    const auto [top, bottom] =
        pixelsBetween(scale_.yOf(region.address.end), scale_.yOf(region.address.begin), height_);
    const std::ptrdiff_t stride = width_;
    // Most blocks of a crowd are their four corners. Loops that short are mispredicted, and cost far more.
    if (std::max(right - left, bottom - top) <= 2) {
        for (QRgb* row : {pixels_ + top * stride, pixels_ + (bottom - 1) * stride}) {
            row[left] = color;
            row[right - 1] = color;
        }
        return;
    }
    for (std::ptrdiff_t row = top; row < bottom; ++row) {
        std::fill(pixels_ + row * stride + left, pixels_ + row * stride + right, color);
    }
}

void BlockRaster::draw(std::span<const DrawnBlock> blocks) {
    for (const DrawnBlock& block : blocks) {
        const auto& shade =
            shades_[block.tiledLayer < 0
                        ? static_cast<std::size_t>(block.role)
                        : roles + static_cast<std::size_t>(block.tiledLayer % tiledLayerColors)];
        if (!showsUses_) {
            fill(block.region, shade[static_cast<std::size_t>(block.buffer.value) % (shade.size() - 1)]);
            continue;
        }
        fill(block.region, shade.back());
        for (const StepIndex use : plan_.uses[block.buffer]) {
            if (const Interval step{static_cast<double>(use.value), use.value + 1.0};
                step.meets(scale_.viewport().time)) {
                fill({step, block.region.address}, shade.front());
            }
        }
    }
}

}  // namespace arenascope

#include "app/views/timeline/block_raster.h"

namespace arenascope {
namespace {

using Pixel = std::int64_t;

/// At least one pixel, and one fewer where that leaves a gap between large neighbours.
inline std::pair<Pixel, Pixel> pixelsBetween(double from, double to, Pixel limit) {
    // Integers are clamped without branches.
    const Pixel first = std::max<Pixel>(std::min(static_cast<Pixel>(from), limit - 1), 0);
    const Pixel past = std::max(std::min(static_cast<Pixel>(to), limit), first + 1);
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

[[gnu::always_inline]] inline void BlockRaster::fill(const Region& region, QRgb color) {
    const auto [left, right] =
        pixelsBetween(scale_.xOf(region.time.begin), scale_.xOf(region.time.end), width_);
    const auto [top, bottom] =
        pixelsBetween(scale_.yOf(region.address.end), scale_.yOf(region.address.begin), height_);
    // Most blocks of a crowd have at most 3 by 3 pixels. Setting some of them twice is far cheaper than loops
    // of varying length, which the processor mispredicts.
    if (std::max(right - left, bottom - top) <= 3) {
        const auto fillRow = [&](Pixel row) {
            QRgb* pixels = pixels_ + row * width_;
            pixels[left] = pixels[(left + right) / 2] = pixels[right - 1] = color;
        };
        fillRow(top);
        fillRow((top + bottom) / 2);
        fillRow(bottom - 1);
        return;
    }
    for (Pixel row = top; row < bottom; ++row) {
        std::fill(pixels_ + row * width_ + left, pixels_ + row * width_ + right, color);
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

#include "app/views/block_raster.h"

#include "app/views/role_colors.h"

namespace arenascope {
namespace {

class BlockRaster {
public:
    BlockRaster(const Region& viewport, QSize size)
        : image_(size.expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied),
          pixels_(reinterpret_cast<QRgb*>(image_.bits())),
          width_(image_.width()),
          height_(image_.height()),
          scale_(viewport, image_.rect()) {
        image_.fill(Qt::transparent);
    }

    [[nodiscard]] const QImage& image() const { return image_; }

    void fill(const Region& region, QRgb color) {
        const auto [left, right] =
            pixelsOf(scale_.xOf(region.time.begin), scale_.xOf(region.time.end), width_);
        const auto [top, bottom] =
            pixelsOf(scale_.yOf(region.address.end), scale_.yOf(region.address.begin), height_);
        for (std::ptrdiff_t row = top; row < bottom; ++row) {
            std::fill(pixels_ + row * width_ + left, pixels_ + row * width_ + right, color);
        }
    }

private:
    /// At least one pixel, and one fewer where that leaves a gap between large neighbours.
    static std::pair<int, int> pixelsOf(double from, double to, int limit) {
        const int first = static_cast<int>(std::clamp(from, 0.0, limit - 1.0));
        const int past = static_cast<int>(std::clamp<double>(to, first + 1, limit));
        return {first, past - first > 4 ? past - 1 : past};
    }

    QImage image_;
    QRgb* pixels_;
    int width_;
    int height_;
    PlotScale scale_;
};

}  // namespace

QImage rasterizeBlocks(const Theme& theme, const PlotScale& scale, double density, const Plan& plan,
                       std::span<const DrawnBlock* const> blocks) {
    // Where steps are too narrow to show uses, shades tell one buffer from the next.
    constexpr std::array opacities{1.0, 0.85, 0.7, 0.55, 0.38};
    std::array<std::array<QRgb, opacities.size()>, namesOf(Role{}).size()> shades{};
    for (std::size_t role = 0; role < shades.size(); ++role) {
        std::ranges::transform(opacities, shades[role].begin(), [&](double opacity) {
            return theme.tint(colorOf(static_cast<Role>(role)), opacity).rgb();
        });
    }
    BlockRaster raster(scale.viewport(), (scale.area().size() * density).toSize());
    const bool showsUses = scale.stepWidth() >= 1 && plan.schedule.model;
    for (const DrawnBlock* block : blocks) {
        const auto& shade = shades[static_cast<std::size_t>(block->role)];
        if (!showsUses) {
            raster.fill(block->region,
                        shade[static_cast<std::size_t>(block->buffer.value) % (shade.size() - 1)]);
            continue;
        }
        raster.fill(block->region, shade.back());
        for (const StepIndex use : plan.uses[block->buffer]) {
            if (const Interval step{static_cast<double>(use.value), use.value + 1.0};
                step.meets(scale.viewport().time)) {
                raster.fill({step, block->region.address}, shade.front());
            }
        }
    }
    return raster.image();
}

}  // namespace arenascope

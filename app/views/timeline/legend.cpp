#include "app/views/timeline/legend.h"

#include <QEvent>
#include <QTabBar>

#include "app/views/role_colors.h"
#include "app/widgets/text.h"

namespace arenascope {
namespace {

struct LegendEntry {
    QString name;
    std::vector<QColor> colors;
};

std::vector<LegendEntry> legendEntries(const TimelineScene& scene) {
    std::vector<LegendEntry> entries;
    if (scene.hasTiles || scene.hasCache) {
        entries.push_back({scene.hasCache ? "cache by layer" : "layers",
                           {colorOfTiledLayer(0), colorOfTiledLayer(1), colorOfTiledLayer(2)}});
    }
    for (const Role role : scene.roles) {
        entries.push_back({qText(nameOf(role)), {colorOf(role)}});
    }
    return entries;
}

}  // namespace

void paintLegend(QPainter& painter, const Theme& theme, const QRectF& area, const TimelineScene& scene) {
    constexpr double swatch = 10;
    constexpr double fanned = 4;  // How far each colour of an entry peeps out from under the next.
    const std::vector<LegendEntry> entries = legendEntries(scene);
    const bool crowded = entries.size() > 4;
    const TextStyle style{theme.muted, crowded ? 11 : 12};
    const auto widthOf = [&](const LegendEntry& entry) {
        return textWidth(entry.name, style) + fanned * static_cast<double>(entry.colors.size() - 1) +
               (crowded ? 25 : 30);
    };
    std::vector<std::vector<LegendEntry>> lines(1);
    double used = 0;
    for (const LegendEntry& entry : entries) {
        if (used + widthOf(entry) > area.width()) {
            lines.emplace_back();
            used = 0;
        }
        lines.back().push_back(entry);
        used += widthOf(entry);
    }
    lines.resize(std::min<std::size_t>(lines.size(), 2));
    for (double y = area.center().y() - (lines.size() > 1 ? 7 : 0); const auto& line : lines) {
        double x = area.right() - std::transform_reduce(line.begin(), line.end(), 0.0, std::plus{}, widthOf);
        for (const LegendEntry& entry : line) {
            double left = x - fanned;
            for (const QColor& color : entry.colors) {
                left += fanned;
                fillRounded(painter, {left, y - swatch / 2, swatch, swatch}, color, 2.5);
            }
            drawText(painter, {left + swatch + 5, y - 7, widthOf(entry), 14}, entry.name, style);
            x += widthOf(entry);
        }
        y += 14;
    }
}

Legend::Legend(QTabWidget& tabs) : Canvas("Legend"), tabs_(tabs) {
    setParent(&tabs);
    tabs.installEventFilter(this);
    tabs.tabBar()->installEventFilter(this);
}

void Legend::setScene(ScenePtr scene) {
    scene_ = std::move(scene);
    update();
}

void Legend::paint(QPainter& painter, const Theme& theme) {
    if (scene_) {
        paintLegend(painter, theme, area(), *scene_);
    }
}

QStringList Legend::tipAt(QPointF /*point*/) const {
    return {"Colours tell roles", "Solid where a step uses the buffer, pale where it only waits.",
            scene_ && scene_->hasTiles ? "The strips or windows of one layer share a colour." : ""};
}

bool Legend::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        const QRect bar = tabs_.tabBar()->geometry();
        setGeometry(bar.right() + 12, bar.top(), tabs_.width() - bar.right() - 16, bar.height());
    }
    return false;
}

}  // namespace arenascope

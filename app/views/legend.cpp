#include "app/views/legend.h"

#include <QEvent>
#include <QTabBar>

#include "app/views/timeline_painter.h"

namespace arenascope {

Legend::Legend(QTabWidget& tabs) : Canvas("Legend"), tabs_(tabs) {
    setParent(&tabs);
    tabs.installEventFilter(this);
    tabs.tabBar()->installEventFilter(this);
}

void Legend::setRoles(std::set<Role> roles) {
    roles_ = std::move(roles);
    update();
}

void Legend::paint(QPainter& painter, const Theme& theme) {
    paintLegend(painter, theme, area(), roles_);
}

QStringList Legend::tipAt(QPointF /*point*/) const {
    return {"Colours tell roles", "Solid where a step uses the buffer, pale where it only waits."};
}

bool Legend::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        const QRect bar = tabs_.tabBar()->geometry();
        setGeometry(bar.right() + 12, bar.top(), tabs_.width() - bar.right() - 16, bar.height());
    }
    return false;
}

}  // namespace arenascope

#pragma once

#include <QTabWidget>
#include <set>

#include "app/widgets/canvas.h"

namespace arenascope {

/// The roles' colours, in whatever room is left beside the tabs.
class Legend : public Canvas {
public:
    explicit Legend(QTabWidget& tabs);

    void setRoles(std::set<Role> roles);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QTabWidget& tabs_;
    std::set<Role> roles_;
};

}  // namespace arenascope

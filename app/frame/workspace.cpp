#include "app/frame/workspace.h"

#include <QtWidgets>

#include "app/document/wording.h"
#include "app/views/timeline/plan_view.h"
#include "app/widgets/widgets.h"

namespace arenascope {
namespace {

constexpr int tablesHeight = 180;
constexpr int sideWidth = 360;

/// Leaves Left and Right to the window, which steps with them.
class SideColumn : public QScrollArea {
protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
            event->ignore();
        } else {
            QScrollArea::keyPressEvent(event);
        }
    }
};

void unfold(QSplitter* splitter, int size) {
    if (const QList<int> sizes = splitter->sizes(); sizes.back() == 0) {
        splitter->setSizes({sizes.front() - size, size});
    }
}

void foldOrUnfold(QSplitter* splitter, int size) {
    if (splitter->sizes().back() == 0) {
        unfold(splitter, size);
    } else {
        splitter->setSizes({1, 0});
    }
}

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* growing, QWidget* steady, int steadySize) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->addWidget(growing);
    splitter->addWidget(steady);
    splitter->setStretchFactor(0, 1);
    splitter->setCollapsible(0, false);
    splitter->setSizes({400, steadySize});
    return splitter;
}

}  // namespace

Workspace::Workspace()
    : tabs_(new QTabWidget),
      tables_(new QTabWidget),
      rows_(splitterOf(Qt::Vertical, tabs_, tables_, tablesHeight)),
      mainColumn_(columnOf({rows_}, 0)),
      panels_(holderOf(columnOf({}, 0))),
      sideColumn_(columnOf({panels_, nullptr}, 0)),
      side_(new SideColumn),
      columns_(splitterOf(Qt::Horizontal, holderOf(mainColumn_), side_, sideWidth)) {
    tabs_->setAccessibleName("Views");
    tables_->setAccessibleName("Tables");
    for (QTabWidget* pages : {tabs_, tables_}) {
        pages->tabBar()->setFocusPolicy(Qt::TabFocus);
        pages->setUsesScrollButtons(false);
    }
    mainColumn_->setStretch(0, 1);
    sideColumn_->setContentsMargins(21, 0, 21, 0);
    side_->setAccessibleName("Inspector");
    side_->setWidgetResizable(true);
    side_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side_->setWidget(holderOf(sideColumn_));
    side_->setMinimumWidth(300);
    setLayout(columnOf({columns_}));
}

void Workspace::setHeader(QWidget* header) {
    header_ = header;
    mainColumn_->insertWidget(0, header);
}

void Workspace::addPanel(QWidget* panel) {
    panels_->layout()->addWidget(panel);
}

void Workspace::addGuide(QWidget* guide) {
    sideColumn_->insertWidget(0, guide);
}

void Workspace::conceal(Concealed what) {
    const bool showsFigures = what == Concealed::Nothing;
    header_->setVisible(showsFigures);
    panels_->setVisible(showsFigures);
    tables_->setVisible(what != Concealed::FiguresAndTables);
    for (PlanView* view : findChildren<PlanView*>()) {
        view->editOverlay([=](TimelineOverlay& overlay) { overlay.marksPeakAndBound = showsFigures; });
    }
}

void Workspace::toggleTables() {
    foldOrUnfold(rows_, tablesHeight);
}

void Workspace::toggleSide() {
    foldOrUnfold(columns_, sideWidth);
}

void Workspace::reveal(QWidget* widget) {
    if (tabs_->indexOf(widget) >= 0) {
        tabs_->setCurrentWidget(widget);
    } else if (tables_->indexOf(widget) >= 0) {
        tables_->show();
        unfold(rows_, tablesHeight);
        tables_->setCurrentWidget(widget);
    } else {
        unfold(columns_, sideWidth);
        side_->verticalScrollBar()->setValue(widget->mapTo(side_->widget(), QPoint()).y());
    }
    widget->setFocus();
}

void Workspace::revealView(const std::string& name) {
    QStringList titles;
    for (QTabWidget* pages : {tabs_, tables_}) {
        for (int index = 0; index < pages->count(); ++index) {
            const QString title = pages->tabText(index).section(' ', 0, 0).toLower();
            if (!pages->isTabVisible(index)) {
                continue;
            }
            if (title == qText(name).toLower()) {
                reveal(pages->widget(index));
                return;
            }
            titles << title;
        }
    }
    fail("this plan has no view '{}'; choose from {}", name, titles.join(", ").toStdString());
}

void Workspace::saveSizes(QSettings& settings) const {
    settings.setValue("columns", columns_->saveState());
    settings.setValue("rows", rows_->saveState());
}

void Workspace::restoreSizes(const QSettings& settings) {
    columns_->restoreState(settings.value("columns").toByteArray());
    rows_->restoreState(settings.value("rows").toByteArray());
}

}  // namespace arenascope

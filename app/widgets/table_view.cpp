#include "app/widgets/table_view.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <numeric>
#include <set>

#include "app/widgets/theme.h"

namespace arenascope {
namespace {

/// Keeps the first column's text off the window's edge.
class MarginDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->features |= QStyleOptionViewItem::HasDecoration;
        option->decorationSize = QSize(8, 8) * currentTheme().scale;
    }
};

}  // namespace

TableView::TableView(const QString& accessibleName) : model_(new TableModel(this)) {
    setAccessibleName(accessibleName);
    setModel(model_);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setItemDelegateForColumn(0, new MarginDelegate(this));
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    horizontalHeader()->setSortIndicatorShown(false);  // The model's titles carry the arrow.
    connect(this, &QTableView::entered, this,
            [this](const QModelIndex& index) { emit pointed(model_->itemAt(index.row())); });
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this] {
        widthsAreUsers_ = widthsAreUsers_ || (!fitting_ && horizontalHeader()->underMouse() &&
                                              QGuiApplication::mouseButtons() != Qt::NoButton);
    });
    connect(model_, &TableModel::modelReset, this, [this] { showItem(shown_); });
}

void TableView::setContent(TableContent content) {
    // Widths that the user has dragged stay as long as the columns do.
    const auto shapeOf = [](const TableColumn& column) { return std::pair(column.title, column.width); };
    const bool sameColumns = std::ranges::equal(content.columns, model_->columns(), {}, shapeOf, shapeOf);
    model_->setContent(std::move(content));
    widthsAreUsers_ = widthsAreUsers_ && sameColumns;
    fitToScale();
}

void TableView::fitToScale() {
    const double scale = currentTheme().scale;
    setIconSize(QSize(10, 10) * scale);
    verticalHeader()->setMinimumSectionSize(qRound(25 * scale));
    verticalHeader()->setDefaultSectionSize(qRound(25 * scale));
    fitColumns();
}

/// Each column takes what its first rows need. If that is too much, the widest give way first.
void TableView::fitColumns() {
    constexpr int mostMeasuredRows = 60;
    constexpr std::size_t mostMeasuredColumns = 16;
    const std::vector<TableColumn>& columns = model_->columns();
    if (widthsAreUsers_ || columns.empty()) {
        return;
    }
    const QScopedValueRollback ownChange(fitting_, true);
    const double scale = currentTheme().scale;
    const bool measures = isVisible() && !wordWrap() && columns.size() <= mostMeasuredColumns;
    std::vector<int> widths;
    for (const TableColumn& column : columns) {
        int text = fontMetrics().horizontalAdvance(column.title) + 10;
        for (int row = 0; measures && column.text && row < std::min(model_->rowCount(), mostMeasuredRows);
             ++row) {
            text = std::max(text, fontMetrics().horizontalAdvance(column.text(model_->itemAt(row))) +
                                      (column.swatch ? qRound(18 * scale) : 0));
        }
        widths.push_back(measures ? text + qRound((widths.empty() ? 36 : 22) * scale)
                                  : qRound(column.width * scale));
    }
    const auto totalUnder = [&](int cap) {
        return std::transform_reduce(widths.begin(), widths.end(), 0, std::plus{},
                                     [cap](int width) { return std::min(width, cap); });
    };
    if (measures) {
        widths.back() = std::min(widths.back(), qRound(64 * scale));
    }  // It stretches over what is left.
    int cap = std::ranges::max(widths);
    while (measures && cap > 96 * scale && totalUnder(cap) > viewport()->width()) {
        cap -= 4;
    }
    for (int column = 0; const int width : widths) {
        setColumnWidth(column++, std::min(width, cap));
    }
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void TableView::showEvent(QShowEvent* event) {
    QTableView::showEvent(event);
    fitColumns();
}

void TableView::wrapRows() {
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setTextElideMode(Qt::ElideNone);
    verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
}

// Qt's own hint is so tight that wrapped rows run into each other.
int TableView::sizeHintForRow(int row) const {
    const int last = model_->columnCount() - 1;
    const QSize padding = QSize(24, 8) * currentTheme().scale;
    const QRect room(0, 0, columnWidth(last) - padding.width(), 0);
    const QString text = model_->index(row, last).data().toString();
    return fontMetrics().boundingRect(room, Qt::TextWordWrap, text).height() + padding.height();
}

void TableView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(currentTheme().muted);
        painter.drawText(viewport()->rect(), Qt::AlignCenter, model_->whyEmpty());
    }
}

void TableView::showItem(int item) {
    const QScopedValueRollback ownChange(showing_, true);
    shown_ = item;
    const int row = model_->rowOf(item);
    if (row < 0) {
        selectionModel()->clear();
    } else if (!selectionModel()->isRowSelected(row)) {
        setCurrentIndex(model_->index(row, 0));
    }
}

QString TableView::asText() const {
    QStringList titles;
    std::ranges::transform(model_->columns(), std::back_inserter(titles), &TableColumn::title);
    QStringList lines{titles.join('\t')};
    for (int row = 0; row < model_->rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < model_->columnCount(); ++column) {
            const QString cell = model_->index(row, column).data().toString();
            // A spreadsheet must not take a name for a formula.
            const bool isName = !model_->columns()[static_cast<std::size_t>(column)].number;
            cells << (isName && !cell.isEmpty() && QString("=+-@").contains(cell.front()) ? "'" + cell
                                                                                          : cell);
        }
        lines << cells.join('\t');
    }
    return lines.join('\n') + '\n';
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    if (!showing_ && !selected.isEmpty()) {
        shown_ = model_->itemAt(selected.front().top());
        emit chosen(shown_);
    }
}

// Keys that a plain table has no use for go on to the window, which steps and zooms with them.
void TableView::keyPressEvent(QKeyEvent* event) {
    static const std::set<int> rowKeys{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
    const bool hasTicks =
        std::ranges::any_of(model_->columns(), [](const TableColumn& column) { return bool(column.tick); });
    if (hasTicks || rowKeys.contains(event->key())) {
        QTableView::keyPressEvent(event);
    } else {
        event->ignore();
    }
}

void TableView::leaveEvent(QEvent* /*event*/) {
    emit pointed(-1);
}

void TableView::changeEvent(QEvent* event) {
    QTableView::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        fitToScale();
    }
}

}  // namespace arenascope

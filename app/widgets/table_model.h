#pragma once

#include <QAbstractTableModel>
#include <QColor>
#include <functional>

namespace arenascope {

/// A column's functions take an item's number, which sorting and filtering do not change.
struct TableColumn {
    QString title;
    int width = 100;  ///< In points.
    std::function<QString(int)> text;
    std::function<double(int)> number;  ///< Sorts by this and aligns right; without it, sorts by the text.
    std::function<QColor(int)> swatch;
    std::function<bool(int)> ticked;  ///< Gives the column check boxes.
    std::function<void(int, bool)> tick;
};

struct TableContent {
    int items = 0;
    std::vector<TableColumn> columns;
    /// Decides for a filter that it understands; any other filter is looked for in the columns' texts.
    std::function<std::optional<bool>(int, const QString&)> matches;
    QString whenEmpty;  ///< Shown in the place of the rows if there are no items.
};

/// A sortable, filterable table that asks for its cells only as they are shown.
class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setContent(TableContent content);
    void setFilter(const QString& filter);

    /// The cells have changed, but not their number.
    void refresh();

    [[nodiscard]] const std::vector<TableColumn>& columns() const { return content_.columns; }

    [[nodiscard]] QString whyEmpty() const {
        return content_.items > 0 ? "Nothing matches the filter." : content_.whenEmpty;
    }
    /// -1 for no row, and for an item that the filter hides.
    [[nodiscard]] int itemAt(int row) const;
    [[nodiscard]] int rowOf(int item) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    void sort(int column, Qt::SortOrder order) override;

private:
    [[nodiscard]] const TableColumn& columnAt(int column) const {
        return content_.columns[static_cast<std::size_t>(column)];
    }
    [[nodiscard]] bool passesFilter(int item) const;
    void arrangeRows();

    TableContent content_;
    std::vector<int> rows_;
    QString filter_;
    int sortColumn_ = -1;
    Qt::SortOrder order_ = Qt::AscendingOrder;
};

}  // namespace arenascope

#include "app/widgets/table_model.h"

#include "app/widgets/text.h"

namespace arenascope {
namespace {

template <typename Key>
void sortItems(std::vector<int>& items, const std::function<Key(int)>& keyOf, Qt::SortOrder order) {
    std::vector<std::pair<Key, int>> keyed;
    keyed.reserve(items.size());
    for (const int item : items) {
        keyed.emplace_back(keyOf(item), item);
    }
    std::ranges::stable_sort(keyed, [order](const auto& left, const auto& right) {
        return order == Qt::AscendingOrder ? left.first < right.first : right.first < left.first;
    });
    std::ranges::transform(keyed, items.begin(), &std::pair<Key, int>::second);
}

/// So that t9 comes before t10.
QString withPaddedNumbers(const QString& text) {
    QString padded;
    QString digits;
    for (const QChar letter : text.toLower() + ' ') {
        if (letter.isDigit()) {
            digits += letter;
        } else {
            padded += (digits.isEmpty() ? digits : digits.rightJustified(10, '0')) + letter;
            digits.clear();
        }
    }
    return padded;
}

QVariant alignmentOf(const TableColumn& column) {
    return QVariant::fromValue((column.number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

}  // namespace

void TableModel::setContent(TableContent content) {
    beginResetModel();
    content_ = std::move(content);
    arrangeRows();
    endResetModel();
}

void TableModel::setFilter(const QString& filter) {
    filter_ = filter.trimmed();
    sort(sortColumn_, order_);
}

void TableModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sortColumn_ = column;
    order_ = order;
    arrangeRows();
    endResetModel();
}

void TableModel::refresh() {
    if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

bool TableModel::passesFilter(int item) const {
    if (const auto decided = content_.matches ? content_.matches(item, filter_) : std::nullopt) {
        return *decided;
    }
    return std::ranges::any_of(content_.columns, [&](const TableColumn& column) {
        return column.text && !column.number && column.text(item).contains(filter_, Qt::CaseInsensitive);
    });
}

void TableModel::arrangeRows() {
    rows_.resize(static_cast<std::size_t>(content_.items));
    std::iota(rows_.begin(), rows_.end(), 0);
    if (!filter_.isEmpty()) {
        std::erase_if(rows_, [this](int item) { return !passesFilter(item); });
    }
    if (sortColumn_ < 0 || sortColumn_ >= columnCount()) {
        return;
    }
    if (const TableColumn& column = columnAt(sortColumn_); column.number) {
        sortItems(rows_, column.number, order_);
    } else if (column.text) {
        sortItems<QString>(
            rows_, [&](int item) { return withPaddedNumbers(column.text(item)); }, order_);
    }
}

int TableModel::itemAt(int row) const {
    return row >= 0 && row < rowCount() ? rows_[static_cast<std::size_t>(row)] : -1;
}

int TableModel::rowOf(int item) const {
    const auto found = std::ranges::find(rows_, item);
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(content_.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const TableColumn& column = columnAt(index.column());
    const int item = itemAt(index.row());
    switch (role) {
        case Qt::DisplayRole: return column.text ? column.text(item) : QString();
        case Qt::ToolTipRole:
            return column.text && !column.number ? escapedLines({column.title, column.text(item)})
                                                 : QVariant();
        case Qt::TextAlignmentRole: return alignmentOf(column);
        case Qt::DecorationRole: return column.swatch ? column.swatch(item) : QVariant();
        case Qt::CheckStateRole:
            return column.ticked ? QVariant(column.ticked(item) ? Qt::Checked : Qt::Unchecked) : QVariant();
        default: return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return columnAt(section).title + (section != sortColumn_         ? ""
                                          : order_ == Qt::AscendingOrder ? " ↑"
                                                                         : " ↓");
    }
    return role == Qt::TextAlignmentRole ? alignmentOf(columnAt(section)) : QVariant();
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable,
                                                     data(index, Qt::CheckStateRole).isValid());
}

bool TableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable)) {
        return false;
    }
    columnAt(index.column()).tick(itemAt(index.row()), value.toInt() == Qt::Checked);
    return true;
}

}  // namespace arenascope

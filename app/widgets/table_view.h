#pragma once

#include <QTableView>

#include "app/widgets/table_model.h"

namespace arenascope {

/// Shows a TableModel, and speaks of items, not of rows. An item of -1 is none.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(const QString& accessibleName);

    [[nodiscard]] TableModel& table() const { return *model_; }
    void setContent(TableContent content);

    /// Highlights the item and scrolls to it, without a signal.
    void showItem(int item);

    /// Rows grow to hold the whole text of their last column. For short tables.
    void wrapRows();

    /// The header and the rows that pass the filter, with tabs between the cells.
    [[nodiscard]] QString asText() const;

signals:
    void chosen(int item);
    void pointed(int item);

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void keyPressEvent(QKeyEvent* event) override;
    [[nodiscard]] int sizeHintForRow(int row) const override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void fitToScale();
    void fitColumns();

    TableModel* model_ = nullptr;
    int shown_ = -1;
    bool showing_ = false;
    bool fitting_ = false;
    bool widthsAreUsers_ = false;
};

}  // namespace arenascope

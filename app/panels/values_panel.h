#pragma once

#include "app/document/document.h"
#include "app/views/values/value_view.h"
#include "app/widgets/table_view.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// What the selected buffer holds after the current step; without a selection, what that step wrote.
class ValuesPanel : public Section {
public:
    /// The same values are put into `table` as numbers.
    ValuesPanel(Document& document, TableView& table);

private:
    [[nodiscard]] BufferId inspected() const;
    void refresh();
    void showValues(const Execution& execution, BufferId buffer);
    void showNote(const QString& note, const char* look = "small");
    void showPlane();

    Document& document_;
    TableView& table_;
    ValueGridPtr grid_ = std::make_shared<ValueGrid>();
    Chooser* plane_;
    Chooser* scaling_;
    ValueView* view_;
    QLabel* note_;
    QPushButton* runThere_;
};

}  // namespace arenascope

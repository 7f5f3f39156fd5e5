#pragma once

#include <QListWidget>
#include <QSpinBox>

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// A list of the sketch's parts, over the controls for the one that is selected there or in any view.
class SketchEditor : public QWidget {
public:
    /// Fills the list and the controls from the document's sketch.
    void showSketch();

    /// Does nothing if there is no such part.
    void choosePart(const std::string& name);

protected:
    SketchEditor(MainWindow& window, const QString& listName);

    struct Row {
        std::string name;
        QString text;
    };

    [[nodiscard]] virtual std::vector<Row> rows() const = 0;
    virtual void showPart() = 0;

    /// A number that `set` puts into the sketch, for the part that is selected.
    QSpinBox* addNumber(const QString& caption, int least, int most,
                        const std::function<void(Sketch&, int)>& set);
    void addField(const QString& caption, QWidget* field);

    /// Hides the field, with its caption, if there is no value.
    static void showNumber(QSpinBox* field, std::optional<int> value);

    /// `change` finds the selected part in `Sketch::inHand`.
    void edit(const std::function<void(Sketch&)>& change);

    [[nodiscard]] const std::string& part() const { return part_; }
    [[nodiscard]] Document& document() const { return window_.document(); }
    [[nodiscard]] QListWidget& list() const { return *list_; }

private:
    MainWindow& window_;
    QListWidget* list_;
    QHBoxLayout* fields_;
    std::string part_;
};

}  // namespace arenascope

#include "app/panels/sketch_editor.h"

#include <QLabel>

#include "app/widgets/text.h"

namespace arenascope {

SketchEditor::SketchEditor(MainWindow& window, const QString& listName)
    : window_(window), list_(new QListWidget), fields_(rowOf({nullptr})) {
    list_->setAccessibleName(listName);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QVBoxLayout* column = columnOf({list_}, 6);
    column->addLayout(fields_);
    setLayout(column);
    connect(list_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item != nullptr) {
            const std::string name = item->data(Qt::UserRole).toByteArray().toStdString();
            choosePart(name);
            document().selection().select(document().bufferNamed(name));
        }
    });
}

void SketchEditor::showSketch() {
    constexpr int mostRowsInSight = 8;
    const QSignalBlocker quiet(list_);
    list_->clear();
    for (const auto& [name, text] : rows()) {
        (new QListWidgetItem(text, list_))->setData(Qt::UserRole, QByteArray::fromStdString(name));
    }
    list_->setFixedHeight(std::min(list_->count(), mostRowsInSight) * list_->sizeHintForRow(0) + 4);
    const std::string before = std::exchange(part_, {});
    for (const std::string& name : {document().sketch()->inHand, before}) {
        choosePart(name);
    }
}

void SketchEditor::choosePart(const std::string& name) {
    const QSignalBlocker quiet(list_);
    for (int row = 0; row < list_->count(); ++row) {
        if (list_->item(row)->data(Qt::UserRole).toByteArray().toStdString() == name) {
            part_ = name;
            list_->setCurrentRow(row);
            showPart();
        }
    }
}

QSpinBox* SketchEditor::addNumber(const QString& caption, int least, int most,
                                  const std::function<void(Sketch&, int)>& set) {
    auto* field = new QSpinBox;
    field->setRange(least, most);
    field->setKeyboardTracking(false);
    field->setButtonSymbols(QAbstractSpinBox::NoButtons);
    connect(field, &QSpinBox::valueChanged, this,
            [this, set](int value) { edit([set, value](Sketch& sketch) { set(sketch, value); }); });
    addField(caption, field);
    return field;
}

void SketchEditor::addField(const QString& caption, QWidget* field) {
    field->setAccessibleName(caption);
    field->setFixedWidth(82);
    fields_->insertWidget(fields_->count() - 1, holderOf(columnOf({plainLabel(caption, "small"), field}, 2)));
}

void SketchEditor::showNumber(QSpinBox* field, std::optional<int> value) {
    const QSignalBlocker quiet(field);
    field->setValue(value.value_or(0));
    field->parentWidget()->setVisible(value.has_value());
}

void SketchEditor::edit(const std::function<void(Sketch&)>& change) {
    document().editSketch([change, name = part_](Sketch& sketch) {
        sketch.inHand = name;
        change(sketch);
    });
}

}  // namespace arenascope

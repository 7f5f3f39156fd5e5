#pragma once

#include <QLineEdit>

#include "app/panels/sketch_editor.h"

namespace arenascope {

/// Adds, removes, resizes and stretches the buffers of the sandbox's list.
class BufferListEditor : public SketchEditor {
public:
    explicit BufferListEditor(MainWindow& window);

private:
    [[nodiscard]] std::vector<Row> rows() const override;
    void showPart() override;
    [[nodiscard]] const std::vector<SketchBuffer>& buffers() const;

    QSpinBox* first_;
    QSpinBox* last_;
    QLineEdit* size_;
};

}  // namespace arenascope

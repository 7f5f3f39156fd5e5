#pragma once

#include "app/panels/sketch_editor.h"

namespace arenascope {

/// Adds, removes, resizes and reorders the layers of the sandbox's network.
class NetworkEditor : public SketchEditor {
public:
    explicit NetworkEditor(MainWindow& window);

private:
    [[nodiscard]] std::vector<Row> rows() const override;
    void showPart() override;
    Chooser* makeShortcutChooser(const QString& name, Shortcut kind);
    void moveTo(std::ptrdiff_t position);

    QSpinBox* channels_;
    QSpinBox* side_;
    QSpinBox* kernel_;
    QSpinBox* stride_;
    Chooser* skip_;
    Chooser* branch_;
};

}  // namespace arenascope

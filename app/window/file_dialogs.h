#pragma once

#include "app/window/main_window.h"

namespace arenascope {

/// Nothing if the user cancels. It starts in the open file's folder.
std::optional<Path> askToOpen(MainWindow& window, const QString& title, const QString& filter);

/// Proposes the open file's stem followed by `ending`, and refuses the open file itself. Each filter is like
/// "Picture (*.png)"; a name without an extension gets that of the chosen filter.
std::optional<Path> askToSave(MainWindow& window, const QString& title, const std::string& ending,
                              const QStringList& filters = {});

/// ".circle" or ".tflite".
std::string modelExtension(const Model& model);

}  // namespace arenascope

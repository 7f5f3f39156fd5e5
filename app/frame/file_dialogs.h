#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

/// For `askToOpen`: all that the window can show.
constexpr const char* planSourceFilter =
    "Models, plans and lists of buffers (*.circle *.tflite *.cc *.cpp *.c *.h *.json *.csv *.tsv)";

/// Nothing if the user cancels. It starts in the open file's folder. The file counts as an input from now on.
std::optional<Path> askToOpen(MainWindow& window, const QString& title, const QString& filter);

struct FileToSave {
    QString title;
    std::string ending;  ///< Follows the open file's stem in the name that is proposed.
    QStringList
        filters;  ///< Like "Picture (*.png)". A name without an extension gets that of the chosen one.
    /// Runs on another thread, for the name that the user gave.
    std::function<std::string(const Path&, const std::stop_token&)> content;
    std::function<void()> written;                 ///< Runs on the UI thread afterwards; may be empty.
    std::function<void(const Path&)> requireName;  ///< Refuses an unsuitable name; may be empty.
    /// In the place of `content`, for a file that comes with others. It runs on another thread too.
    std::function<void(const Path&, const std::stop_token&)> writeAll;
};

/// The one way in which the window writes a file: it asks for a name, refuses an input's, writes all or
/// nothing in the background, and shows the outcome.
void askAndSave(MainWindow& window, const FileToSave& file);

/// Writes the model that a remedy or a tiling has made.
void saveRewrittenModel(MainWindow& window);

/// Offers to save the work, if there is any. False if it must stay.
bool mayDrop(MainWindow& window, const UnsavedWork& work);

/// The same for all that the window protects, and for a rewrite on show that has not been saved.
bool mayLeaveFile(MainWindow& window);

/// Opens the file on the device that was last used, unless the user wants to keep unsaved work.
void openInWindow(MainWindow& window, const Path& file);

/// ".circle" or ".tflite".
std::string modelExtension(const Model& model);

}  // namespace arenascope

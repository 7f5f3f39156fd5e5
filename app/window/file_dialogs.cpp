#include "app/window/file_dialogs.h"

#include <QFileDialog>

namespace arenascope {

std::optional<Path> askToOpen(MainWindow& window, const QString& title, const QString& filter) {
    const QString folder = QString::fromStdString(window.document().path().parent_path().string());
    const QString file = QFileDialog::getOpenFileName(&window, title, folder, filter + ";;All files (*)");
    return file.isEmpty() ? std::nullopt : std::optional<Path>(file.toStdString());
}

std::optional<Path> askToSave(MainWindow& window, const QString& title, const std::string& ending,
                              const QStringList& filters) {
    const Path open = window.document().path();
    QFileDialog dialog(&window, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.setDefaultSuffix(QString::fromStdString(ending).section('.', 1));
    dialog.selectFile(QString::fromStdString(open.stem().string() + ending));
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    });
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    const Path file = dialog.selectedFiles().front().toStdString();
    requireNotInput(file, open);
    return file;
}

std::string modelExtension(const Model& model) {
    return model.format == ModelFormat::Circle ? ".circle" : ".tflite";
}

}  // namespace arenascope

#include "app/frame/file_dialogs.h"

#include <QFileDialog>

#include "app/document/wording.h"

namespace arenascope {

namespace {

std::optional<Path> askForOutput(MainWindow& window, const FileToSave& file) {
    const Path open = window.document().path();
    const std::string stem = open.stem().string() + (extensionOf(open) == file.ending ? "-edited" : "");
    QFileDialog dialog(&window, file.title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(file.filters);
    dialog.setDefaultSuffix(QString::fromStdString(file.ending).section('.', 1));
    dialog.selectFile(QString::fromStdString(stem + file.ending));
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    });
    return dialog.exec() == QDialog::Accepted
               ? std::optional<Path>(dialog.selectedFiles().front().toStdString())
               : std::nullopt;
}

/// Each file has its own, as a shared job would drop one that is still being written.
Job& singleUseJob(MainWindow& window) {
    auto* job = new Job;
    job->setParent(&window);
    job->completeBeforeEnding();
    window.watch(*job);
    QObject::connect(job, &Job::busyChanged, job, [job] {
        if (!job->busy()) {
            job->deleteLater();
        }
    });
    return *job;
}

}  // namespace

std::optional<Path> askToOpen(MainWindow& window, const QString& title, const QString& filter) {
    const QString folder = QString::fromStdString(window.document().path().parent_path().string());
    const Path file =
        QFileDialog::getOpenFileName(&window, title, folder, filter + ";;All files (*)").toStdString();
    if (file.empty()) {
        return std::nullopt;
    }
    window.document().noteInput(file);
    return file;
}

void askAndSave(MainWindow& window, const FileToSave& file) {
    const std::optional<Path> output = askForOutput(window, file);
    if (!output) {
        return;
    }
    window.document().requireNoInput(*output);
    window.showError({});
    const auto write = [&window, path = *output, contentOf = file.content](const std::stop_token& stop) {
        const std::string content = within(path.string(), [&] { return contentOf(path, stop); });
        if (!stop.stop_requested()) {
            writeFile(path, content);
        }
        return [&window, path] { window.showMessage("Wrote " + qText(path.string())); };
    };
    singleUseJob(window).start("Writing " + qText(output->filename().string()), write);
}

std::string modelExtension(const Model& model) {
    return model.format == ModelFormat::Circle ? ".circle" : ".tflite";
}

}  // namespace arenascope

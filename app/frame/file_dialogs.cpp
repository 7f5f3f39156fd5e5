#include "app/frame/file_dialogs.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>

#include "app/document/wording.h"
#include "core/base/writable.h"
#include "core/model_file/model_source.h"
#include "core/reports/saved_model.h"

namespace arenascope {

namespace {

/// The file itself, unless it is C source with several models. Nothing if the user cancels.
std::optional<Path> askWhichModel(MainWindow& window, const Path& file) {
    const std::vector<ArrayChoice> choices = modelChoicesIn(file);
    if (choices.empty()) {
        return file;
    }
    QStringList labels;
    for (const ArrayChoice& choice : choices) {
        labels << qText(choice.label);
    }
    bool isChosen = false;
    const QString label = QInputDialog::getItem(&window, "Open", "This file holds several models. Which one?",
                                                labels, 0, false, &isChosen);
    return isChosen ? std::optional(choices[labels.indexOf(label)].path) : std::nullopt;
}

std::optional<Path> askForOutput(MainWindow& window, const FileToSave& file) {
    const Path open = window.document().path();
    const std::string stem =
        open.stem().string() +
        (extensionOf(open) == file.ending && !window.document().sketch() ? "-edited" : "");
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
    requireWritable(*output);
    if (file.requireName) {
        file.requireName(*output);
    }
    window.showError({});
    const auto write = [&window, path = *output, file](const std::stop_token& stop) {
        if (file.writeAll) {
            file.writeAll(path, stop);
        } else if (const std::string content =
                       within(path.string(), [&] { return file.content(path, stop); });
                   !stop.stop_requested()) {
            writeFile(path, content);
        }
        return [&window, path, written = file.written] {
            window.showMessage("Wrote " + qText(path.string()));
            if (written) {
                written();
            }
        };
    };
    singleUseJob(window).start("Writing " + qText(output->filename().string()), write);
}

void saveRewrittenModel(MainWindow& window) {
    const ModelPtr model = window.document().model();
    askAndSave(window, {.title = "Save the optimized model",
                        .ending = "-optimized" + modelExtension(*model),
                        .content = [model](const Path& path,
                                           const std::stop_token&) { return modelFileFor(path, model); },
                        .written = [&window, model] { window.document().noteSaved(model); },
                        .requireName = [model](const Path& path) { requireModelName(*model, path); }});
}

bool mayDrop(MainWindow& window, const UnsavedWork& work) {
    if (!work.exists()) {
        return true;
    }
    const auto answer = QMessageBox::question(&window, work.question, work.explanation,
                                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                                              QMessageBox::Save);
    if (answer == QMessageBox::Save) {
        window.attempt(work.save);
        window.settle();
    } else if (answer == QMessageBox::Discard && work.discard) {
        work.discard();
    }
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && !work.exists());
}

bool mayLeaveFile(MainWindow& window) {
    const UnsavedWork rewrite{
        .question = "Save the optimized model?",
        .explanation = "The size on show holds only for the optimized model, which is not in any file yet.",
        .exists = [&window] { return window.document().hasUnsavedRewrite(); },
        .save = [&window] { saveRewrittenModel(window); }};
    return std::ranges::all_of(window.protectedWork(),
                               [&](const UnsavedWork& work) { return mayDrop(window, work); }) &&
           mayDrop(window, rewrite);
}

void openInWindow(MainWindow& window, const Path& file) {
    window.attempt([&] {
        if (const std::optional<Path> chosen = askWhichModel(window, file); chosen && mayLeaveFile(window)) {
            window.document().openOnSameDevice(*chosen);
        }
    });
}

std::string modelExtension(const Model& model) {
    return model.format == ModelFormat::Circle ? ".circle" : ".tflite";
}

}  // namespace arenascope

#include "app/panels/firmware_pane.h"

#include <QtWidgets>

#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "core/planning/options/option_changes.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/remedies_section.h"
#include "core/workflows/firmware/open_firmware.h"

namespace arenascope {

std::vector<ModelPtr> modelsAfter(const ModelPtr& first, const std::vector<Path>& others) {
    std::vector<ModelPtr> models = loadModels(others);
    models.insert(models.begin(), first);
    return models;
}

FirmwarePane::FirmwarePane(MainWindow& window)
    : window_(window),
      document_(window.document()),
      add_(makeButton("Add a model…", "primary", [this] { window_.attempt([this] { askForModels(); }); })),
      drop_(makeButton("Remove the last", "",
                       [this] {
                           others_.pop_back();
                           refresh();
                       })),
      fit_(makeButton("Make it fit", "", [this] { searchForFit(); })),
      export_(makeButton("Export a header or a report…", "",
                         [this] { window_.attempt([this] { exportFirmware(); }); })),
      page_(new QTextBrowser) {
    setAccessibleName("Firmware");
    page_->setAccessibleName("Firmware summary");
    page_->setOpenLinks(false);
    page_->document()->setDefaultStyleSheet(
        "h4 { margin: 12px 0 4px 0; } td, th { padding-right: 18px; } th { text-align: "
        "left; } ul { margin: 2px 0; } .number { text-align: right; }");
    QVBoxLayout* column = columnOf({holderOf(rowOf({add_, drop_, fit_, export_, nullptr})), page_}, 4);
    column->setContentsMargins(24, 10, 16, 0);
    setLayout(column);
    window.watch(job_);
    connect(&job_, &Job::failed, this, [this](const QString& message) { page_->setPlainText(message); });
    connect(&document_, &Document::planChanged, this, &FirmwarePane::refresh);
    connect(&document_, &Document::opened, this, [this] {
        others_.clear();
        refresh();
    });
}

void FirmwarePane::addModels(const std::vector<Path>& files) {
    for (const Path& file : files) {
        document_.noteInput(file);
        others_.push_back(file);
    }
    refresh();
}

void FirmwarePane::askForModels() {
    if (const auto file = askToOpen(window_, "Add a model to the firmware",
                                    "Models (*.tflite *.circle *.cc *.cpp *.c *.h)")) {
        addModels({*file});
    }
}

void FirmwarePane::refresh() {
    job_.abandon();
    showFirmware(nullptr);
    add_->setEnabled(document_.model() != nullptr);
    drop_->setEnabled(!others_.empty());
    page_->setPlainText(
        "Does your firmware run several models? Add the others here to get the arena that they share, "
        "the best order of allocation, and one C header.");
    const auto plan = [this](const std::function<Firmware(const std::stop_token&)>& make) {
        page_->setPlainText("Planning the models together…");
        job_.start("Planning the firmware", [this, make](const std::stop_token& stop) -> Job::Finish {
            return
                [this, firmware = std::make_shared<const Firmware>(make(stop))] { showFirmware(firmware); };
        });
    };
    if (document_.model() && !others_.empty()) {
        plan([model = document_.model(), others = others_,
              options = document_.options()](const std::stop_token& stop) {
            return planFirmware(modelsAfter(model, others), options, stop);
        });
    } else if (document_.isSavedFirmware()) {
        plan([file = document_.path(), options = optionsOfStage(document_.options(), Stage::Verdict)](
                 const std::stop_token&) { return openFirmware({file}, options).firmware; });
    }
}

void FirmwarePane::showFirmware(FirmwarePtr firmware) {
    firmware_ = std::move(firmware);
    export_->setEnabled(firmware_ != nullptr);
    fit_->setVisible(firmware_ && document_.model() && firmware_->verdict &&
                     firmware_->verdict->fit == Fit::Over);
    if (firmware_) {
        showPage(firmwarePage(*firmware_));
    }
    emit firmwareChanged();
}

void FirmwarePane::showPage(const Page& page) {
    std::string html;
    for (const PageSection& section : page.sections) {
        html += sectionAsHtml(section);
    }
    // Qt gives each level of heading a fixed size.
    page_->setHtml(QString::fromStdString(html).replace("h2>", "h4>"));
}

void FirmwarePane::searchForFit() {
    std::vector<Path> files = others_;
    files.insert(files.begin(), document_.path());
    job_.start("Searching for a way to fit",
               [this, files, others = others_, model = document_.model(),
                options = document_.options()](const std::stop_token& stop) -> Job::Finish {
                   const Remedies remedies = findRemedies(modelsAfter(model, others), options, stop);
                   Page page = verdictPage(*remedies.given);
                   page.sections.insert(page.sections.begin(), remediesSection(remedies, files));
                   return [this, page] { showPage(page); };
               });
}

void FirmwarePane::exportFirmware() {
    QStringList filters;
    for (const TextReportFormat& format : firmwareReportFormats()) {
        filters << qText(format.description) + " (*" + qText(format.suffix) + ")";
    }
    askAndSave(window_, {"Export the firmware", "-firmware.h", filters,
                         [firmware = firmware_](const Path& path, const std::stop_token&) {
                             return firmwareReport(*firmware, path);
                         }});
}

}  // namespace arenascope

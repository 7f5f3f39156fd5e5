#include "app/panels/log_panel.h"

#include <QClipboard>
#include <QGuiApplication>

#include "app/document/wording.h"
#include "core/formats/log_reader.h"
#include "core/planning/options/option_changes.h"
#include "core/reports/diagnosis_report.h"
#include "core/workflows/log_settings.h"

namespace arenascope {

LogPanel::LogPanel(MainWindow& window, const FirmwarePane& firmware)
    : Section("The device's log"), window_(window), document_(window.document()), lines_(columnOf({}, 5)) {
    body().addLayout(lines_);
    addToHeading(makeButton("Put away", "link", [this] { setLog(nullptr); }));
    hide();
    window.watchProgress(job_);
    connect(&job_, &Job::failed, this,
            [this](const QString& message) { lines_->addWidget(paragraph(message, "badText")); });
    connect(&document_, &Document::planChanged, this, &LogPanel::refresh);
    connect(&document_, &Document::failed, this, [this] {
        if (arrival_ == Arrival::GoesToParting) {
            refresh();  // The model cannot take the log's settings, so the plan on show stays.
        }
    });
    connect(&firmware, &FirmwarePane::firmwareChanged, this, [this, &firmware] {
        if (std::exchange(otherModels_, firmware.addedModels()) != firmware.addedModels()) {
            refresh();
        }
    });
    connect(&document_, &Document::opened, this, [this] { setLog(nullptr); });
    connect(&window, &MainWindow::logDropped, this,
            [this](const Path& file) { window_.attempt([&] { openLog(file); }); });
}

void LogPanel::openLog(const Path& file) {
    const SharedData log = loadFile(file, FileAccess::Map);
    require(Bytes(log.bytes.size()) <= largestLog, "{}: a log may have at most {}", file.string(),
            roundedSize(largestLog));
    document_.noteInput(file);
    setLog(std::make_shared<const std::string>(asText(log.bytes)));
}

void LogPanel::pasteLog() {
    const QString text = QGuiApplication::clipboard()->text();
    require(!text.trimmed().isEmpty(), "the clipboard holds no text; copy what the device printed first");
    setLog(std::make_shared<const std::string>(text.toStdString()));
}

void LogPanel::setLog(std::shared_ptr<const std::string> text) {
    log_ = std::move(text);
    arrival_ = Arrival::TakesSettings;
    refresh();
    if (log_) {
        window_.showError({});
        window_.workspace().reveal(this);
    }
}

void LogPanel::refresh() {
    job_.abandon();
    clearLayout(lines_);
    profile_ = {};
    emit profileChanged();
    setVisible(log_ && document_.model());
    if (isHidden()) {
        return;
    }
    PlanOptions options = document_.options();
    options.runtime.name = document_.plan()->schedule.options.runtime.name;
    job_.start("Reading the log",
               [this, options, log = log_, others = otherModels_, model = document_.model(),
                isNew = arrival_ == Arrival::TakesSettings](const std::stop_token& stop) -> Job::Finish {
                   // The timeline can only show where they part if its plan is the one that the log is held
                   // against.
                   if (const DeviceLog read = isNew ? parseDeviceLog(*log) : DeviceLog();
                       read.runtime && read.runtime != options.runtime.name) {
                       return
                           [this, logged = withLogSettings(*model, options, read)] { takeSettings(logged); };
                   }
                   const auto diagnosis = std::make_shared<const Diagnosis>(
                       diagnose(modelsAfter(model, others), options, *log, stop, AbsentOptions::Defaults));
                   return [this, diagnosis] { showDiagnosis(*diagnosis); };
               });
}

void LogPanel::takeSettings(const PlanOptions& logged) {
    arrival_ = Arrival::GoesToParting;
    document_.setOptions(logged);
}

void LogPanel::goTo(const LogComparison::Place& place) {
    if (place.step.valid()) {
        document_.selection().setStep(place.step);
    }
    document_.selection().goTo(place.buffer, place.related);
}

void LogPanel::offerActions(const Diagnosis& diagnosis) {
    const auto& parting = diagnosis.comparison.parting;
    const bool hasPlace = parting && (parting->step.valid() || parting->buffer.valid());
    if (hasPlace) {
        lines_->addWidget(
            makeButton("Show where they part →", "link", [this, place = *parting] { goTo(place); }), 0,
            Qt::AlignLeft);
    }
    if (const auto& logged = diagnosis.loggedOptions) {
        lines_->addWidget(makeButton("Use the log's settings →", "link",
                                     [this, options = *logged] { takeSettings(options); }),
                          0, Qt::AlignLeft);
    }
    const Arrival arrival = std::exchange(arrival_, Arrival::Settled);
    if (arrival == Arrival::TakesSettings && diagnosis.loggedOptions) {
        takeSettings(*diagnosis.loggedOptions);
    } else if (arrival != Arrival::Settled && hasPlace) {
        goTo(*parting);
    }
}

void LogPanel::showDiagnosis(const Diagnosis& diagnosis) {
    constexpr std::size_t mostTypes = 5;
    const bool failed = diagnosis.log.failure.cause != FailureCause::None;
    // The page's tables are left out: the devices become buttons, and the ticks go onto the timeline.
    for (const PageSection& section : diagnosisPage(diagnosis).sections) {
        if (!section.lines.empty()) {
            lines_->addWidget(
                paragraph(qText(section.heading), failed && lines_->isEmpty() ? "bad" : "strong"));
        }
        for (const PageLine& line : section.lines) {
            lines_->addWidget(paragraph(adviceText(line), "facts"));
        }
    }
    if (!diagnosis.suggestions.empty()) {
        lines_->addWidget(paragraph(
            diagnosis.comparison.differences.empty() ? "It also agrees with" : "It agrees with", "strong"));
    }
    for (const Diagnosis::Suggestion& build : diagnosis.suggestions) {
        offerDevice(build.device, build.requiredBytes);
    }
    offerActions(diagnosis);
    const std::span types(diagnosis.profile.ticksByType);
    if (!types.empty() && types.front().ticks > 0) {
        lines_->addWidget(paragraph(QString(diagnosis.profile.unit()) + " by type", "strong"));
        for (const auto& [type, ticks] : types.first(std::min(types.size(), mostTypes))) {
            lines_->addWidget(holderOf(rowOf({paragraph(qText(type), "facts"), nullptr,
                                              plainLabel(qText(groupedDigits(ticks)), "facts")})));
        }
        profile_ = diagnosis.profile;
        emit profileChanged();
    }
}

void LogPanel::offerDevice(const Device& device, Bytes required) {
    const auto choose = [this, device] {
        PlanOptions options = document_.options();
        if (options.device.cpu != device.cpu) {
            options = options.device.board.empty() ? options : withoutDevice(options);
            options.device = {.cpu = device.cpu};
        }
        options.device.sdk = device.sdk;
        options.device.kernels.reset();
        if (device.kernels != usualDevice(device.cpu, device.sdk).kernels) {
            options.device.kernels = device.kernels;
        }
        document_.setOptions(options);
    };
    const std::string build =
        fmt::format("{}, {}, {}", nameOf(device.cpu), nameOf(device.sdk), nameOf(device.kernels));
    auto* button = makeButton(qText(build + " →"), "link", choose);
    button->setToolTip(qText("Needs " + exactSize(required)));
    lines_->addWidget(button, 0, Qt::AlignLeft);
}

}  // namespace arenascope

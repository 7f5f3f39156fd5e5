#pragma once

#include "app/frame/main_window.h"
#include "app/panels/firmware_pane.h"
#include "app/widgets/widgets.h"
#include "core/workflows/diagnose.h"

namespace arenascope {

/// What a device's log says about the open model and the others of its firmware. It is judged again whenever
/// the plan changes, and hidden while there is no log.
class LogPanel : public Section {
    Q_OBJECT

public:
    LogPanel(MainWindow& window, const FirmwarePane& firmware);

    void openLog(const Path& file);
    void pasteLog();

    /// The profiler's ticks for the steps of the plan on show; empty without any.
    [[nodiscard]] const Profile& profile() const { return profile_; }

signals:
    void profileChanged();

private:
    /// What a new log still has to do to the window.
    enum class Arrival : std::int8_t { TakesSettings, GoesToParting, Settled };

    void setLog(std::shared_ptr<const std::string> text);
    void refresh();
    void showDiagnosis(const Diagnosis& diagnosis);
    void offerDevice(const Device& device, Bytes required);
    void offerActions(const Diagnosis& diagnosis);
    void takeSettings(const PlanOptions& logged);
    void goTo(const LogComparison::Place& place);

    MainWindow& window_;
    Document& document_;
    QVBoxLayout* lines_;
    std::vector<Path> otherModels_;
    std::shared_ptr<const std::string> log_;
    Arrival arrival_ = Arrival::Settled;
    Profile profile_;
    Job job_;
};

}  // namespace arenascope

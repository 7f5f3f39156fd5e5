#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"
#include "core/planning/firmware/firmware.h"
#include "core/reports/page.h"

class QTextBrowser;

namespace arenascope {

/// `first` may be a rewrite that is in no file yet.
std::vector<ModelPtr> modelsAfter(const ModelPtr& first, const std::vector<Path>& others);

/// The open model together with the other models of its firmware, or a saved firmware. The other views go on
/// showing the one model.
class FirmwarePane : public QWidget {
    Q_OBJECT

public:
    explicit FirmwarePane(MainWindow& window);

    /// They are allocated after the open model, in this order.
    void addModels(const std::vector<Path>& files);
    void askForModels();
    [[nodiscard]] const std::vector<Path>& addedModels() const { return others_; }

    /// Null while there is only one model, and while the firmware is being planned.
    [[nodiscard]] const FirmwarePtr& firmware() const { return firmware_; }

signals:
    void firmwareChanged();

private:
    void refresh();
    void showFirmware(FirmwarePtr firmware);
    void showPage(const Page& page);
    void searchForFit();
    void exportFirmware();

    MainWindow& window_;
    Document& document_;
    std::vector<Path> others_;
    FirmwarePtr firmware_;
    QPushButton* add_;
    QPushButton* drop_;
    QPushButton* fit_;
    QPushButton* export_;
    QTextBrowser* page_;
    Job job_;
};

}  // namespace arenascope

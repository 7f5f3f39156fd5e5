#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// Picks the desktop, a bare CPU or a board. The choice, and the user's own board table, are remembered.
class DeviceChooser : public Chooser {
public:
    explicit DeviceChooser(MainWindow& window);

protected:
    void focusInEvent(QFocusEvent* event) override;

private:
    void assumeSavedDevice();
    void listDevices();
    void showDevice();
    void choose(const QString& item);
    void askForBoardTable();

    MainWindow& window_;
    Document& document_;
};

}  // namespace arenascope

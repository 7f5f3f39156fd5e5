#pragma once

#include <QWidget>

#include "app/document/document.h"
#include "core/planning/firmware/firmware.h"

namespace arenascope {

/// The answer, which is always in view: the bytes required, and whether they fit and are safe.
class VerdictHeader : public QWidget {
    Q_OBJECT

public:
    explicit VerdictHeader(Document& document);

    /// The verdict is then that of all its models, since that the open one fits alone would mislead. May be
    /// null.
    void setFirmware(FirmwarePtr firmware);

signals:
    void remediesAsked();
    void findingsAsked();
    void savingAsked();

private:
    FirmwarePtr firmware_;
    std::function<void()> refresh_;
};

}  // namespace arenascope

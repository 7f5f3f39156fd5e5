#pragma once

#include <QWidget>

#include "app/document/document.h"

namespace arenascope {

/// The answer, which is always in view: the bytes required, and whether they fit and are safe.
class VerdictHeader : public QWidget {
    Q_OBJECT

public:
    explicit VerdictHeader(Document& document);

signals:
    void remediesAsked();
    void findingsAsked();
};

}  // namespace arenascope

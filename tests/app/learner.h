#pragma once

#include <QLabel>
#include <QPushButton>

#include "app/window/workbench.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Works the window by what it shows, and waits after each action until the window has caught up.
struct Learner {
    Learner() {
        window.resize(1400, 900);
        window.show();
    }

    Document& document() { return window.document(); }

    void open(const std::string& file, const PlanOptions& options, const char* view) {
        document().open(sourcePath(file), options);
        window.settle();
        window.revealView(view);
        window.settle();
    }

    void setOptions(const PlanOptions& options) {
        document().setOptions(options);
        window.settle();
    }

    QWidget* widget(const QString& accessibleName) {
        for (QWidget* each : window.findChildren<QWidget*>()) {
            if (each->accessibleName() == accessibleName && each->isVisible()) {
                return each;
            }
        }
        fail("the window shows no '{}'", accessibleName.toStdString());
    }

    QString text(const QString& accessibleName) { return qobject_cast<QLabel*>(widget(accessibleName))->text(); }

    void press(const QString& label, QWidget* inside = nullptr) {
        for (QPushButton* button : (inside != nullptr ? inside : &window)->findChildren<QPushButton*>()) {
            if (button->text() == label && button->isVisible()) {
                QTest::mouseClick(button, Qt::LeftButton);
                window.settle();
                return;
            }
        }
        fail("the window shows no button '{}'", label.toStdString());
    }

    Workbench window;
};

}  // namespace arenascope::testing

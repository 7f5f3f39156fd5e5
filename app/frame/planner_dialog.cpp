#include "app/frame/planner_dialog.h"

#include <QInputDialog>

namespace arenascope {

void chooseOwnPlanner(MainWindow& window) {
    bool isAccepted = false;
    const QString command = QInputDialog::getText(
        &window, "My planner",
        "A shell command, such as: python3 /path/to/mine.py\n\n"
        "It reads a CSV table of id, lower, upper, size and alignment from its standard input,\n"
        "and prints one of id and offset. OK runs it, and Ctrl+M runs it again.",
        QLineEdit::Normal, QString::fromStdString(window.document().plannerCommand().text), &isAccepted);
    if (isAccepted) {
        window.document().placeWith(PlannerCommand{command.toStdString()});
    }
}

void runOwnPlanner(MainWindow& window) {
    const PlannerCommand command = window.document().plannerCommand();
    command.text.empty() ? chooseOwnPlanner(window) : window.document().placeWith(command);
}

}  // namespace arenascope

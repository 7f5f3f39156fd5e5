#pragma once

#include "app/views/table_view.h"
#include "app/window/main_window.h"

namespace arenascope {

// Tables that follow the document's plan and share its selection.

TableView* makeBufferTable(Document& document);
TableView* makeFindingTable(Document& document);
TableView* makeStepTable(Document& document);

/// The operators that have weights, with boxes to tick for training.
TableView* makeTrainedTable(MainWindow& window);

/// Selects the finding's buffers and goes to its step.
void goToFinding(Document& document, const Finding& finding);

}  // namespace arenascope

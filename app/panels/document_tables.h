#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/table_view.h"

namespace arenascope {

// Tables that follow the document's plan and share its selection.

TableView* makeBufferTable(Document& document);
TableView* makeFindingTable(Document& document);
TableView* makeStepTable(Document& document);
TableView* makeLayerTable(Document& document);

/// The operators that have weights, with boxes to tick for training.
TableView* makeTrainedTable(MainWindow& window);

/// Selects the finding's buffers and goes to its step.
void goToFinding(Document& document, const Finding& finding);

}  // namespace arenascope

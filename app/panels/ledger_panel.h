#pragma once

#include "app/document/document.h"
#include "app/widgets/table_view.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// The claims, counts and releases of the current step.
Section* makeLedgerPanel(Document& document);

/// Those of all steps.
TableView* makeLedgerTable(Document& document);

}  // namespace arenascope

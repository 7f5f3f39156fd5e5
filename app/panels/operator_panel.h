#pragma once

#include "app/document/document.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// The operator that makes the selected buffer, or else that of the current step: its options, and its inputs
/// and outputs with their quantisation.
Section* makeOperatorPanel(Document& document);

}  // namespace arenascope

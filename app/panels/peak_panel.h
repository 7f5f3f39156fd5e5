#pragma once

#include "app/document/document.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// What fills the plan's peak, with a way to go there.
class PeakPanel : public Section {
public:
    explicit PeakPanel(Document& document);
};

}  // namespace arenascope

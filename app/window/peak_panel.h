#pragma once

#include "app/views/widgets.h"
#include "app/window/document.h"

namespace arenascope {

/// What fills the plan's peak, with a way to go there.
class PeakPanel : public Section {
public:
    explicit PeakPanel(Document& document);
};

}  // namespace arenascope

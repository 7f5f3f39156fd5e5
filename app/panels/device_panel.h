#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"
#include "core/workflows/other_builds.h"

namespace arenascope {

/// How full each bank of RAM and the flash are. Hidden without a budget.
Section* makeMemoryPanel(Document& document);

/// What the model needs on the common CPUs while no CPU is chosen, and then under the SDKs that need more
/// while no SDK is. A click chooses one.
class OtherBuildsPanel : public Section {
public:
    explicit OtherBuildsPanel(MainWindow& window);

private:
    void choose(const Device& build);
    void showSizes(const std::vector<SizeOnBuild>& sizes);

    Document& document_;
    QVBoxLayout* rows_;
    Job job_;
};

}  // namespace arenascope

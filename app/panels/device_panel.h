#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"
#include "core/workflows/common_cpus.h"

namespace arenascope {

/// How full each bank of RAM and the flash are. Hidden without a budget.
Section* makeMemoryPanel(Document& document);

/// While no device is chosen: what the model needs on the common CPUs, each of which a click chooses.
class CommonCpusPanel : public Section {
public:
    explicit CommonCpusPanel(MainWindow& window);

private:
    void showSizes(const std::vector<SizeOnCpu>& sizes);

    Document& document_;
    QVBoxLayout* rows_;
    Job job_;
};

}  // namespace arenascope

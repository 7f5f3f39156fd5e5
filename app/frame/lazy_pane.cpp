#include "app/frame/lazy_pane.h"

namespace arenascope {

LazyPane::LazyPane(MainWindow& window) : document_(window.document()) {
    window.watchProgress(job_);
    connect(&document_, &Document::planChanged, this, &LazyPane::invalidate);
    connect(&job_, &Job::failed, this, &LazyPane::say);
    connect(&job_, &Job::dropped, this, [this] {
        fresh_ = false;
        say("Cancelled. Come back to this tab to try again.");
    });
}

void LazyPane::freshen() {
    if (document_.plan() && !std::exchange(fresh_, true)) {
        say("Working…");
        job_.start("Preparing the " + accessibleName().toLower(), work());
    }
}

void LazyPane::invalidate() {
    job_.abandon();
    fresh_ = false;
    clear();
    if (isVisible()) {
        freshen();
    }
}

}  // namespace arenascope

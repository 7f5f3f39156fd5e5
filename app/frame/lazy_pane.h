#pragma once

#include <QWidget>

#include "app/frame/main_window.h"

namespace arenascope {

/// A tab whose content costs work of its own, which is done off the UI thread and only while the tab shows.
class LazyPane : public QWidget {
public:
    explicit LazyPane(MainWindow& window);

    /// Starts the work, unless it has been started for this plan.
    void freshen();

protected:
    /// Drops all that belongs to the earlier plan.
    virtual void clear() = 0;

    /// Only called while a plan is open.
    [[nodiscard]] virtual Job::Work work() = 0;

    /// Tells of the progress or of a failure, in the pane itself.
    virtual void say(const QString& message) = 0;

    void invalidate();
    [[nodiscard]] Document& document() const { return document_; }
    void showEvent(QShowEvent* /*event*/) override { freshen(); }

private:
    Document& document_;
    Job job_;
    bool fresh_ = false;
};

}  // namespace arenascope

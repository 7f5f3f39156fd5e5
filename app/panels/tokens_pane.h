#pragma once

#include "app/frame/lazy_pane.h"
#include "app/views/timeline/timeline_view.h"
#include "core/workflows/language_model.h"

class QHBoxLayout;
class QLabel;
class QLineEdit;

namespace arenascope {

/// Whether the document's run takes one token after another.
bool runsTokens(Document& document);

/// Keeps the level of a language model's cache in the view at that of the document's run.
void followCache(PlanView& view, Document& document);

/// Runs a language model token by token, and shows its prefill beside its decoding.
class TokensPane : public LazyPane {
public:
    explicit TokensPane(MainWindow& window);

protected:
    void clear() override;
    [[nodiscard]] Job::Work work() override;
    void say(const QString& message) override;

private:
    void showTokens();

    Selection otherSelection_;
    QLineEdit* prompt_;
    QLabel* tokens_;
    QWidget* controls_;
    QLabel* openCaption_;
    QLabel* otherCaption_;
    TimelineView* openView_;
    TimelineView* otherView_;
    QHBoxLayout* phases_;
};

}  // namespace arenascope

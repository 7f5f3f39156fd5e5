#pragma once

#include "app/document/document.h"
#include "app/widgets/widgets.h"

namespace arenascope {

/// Explains the selected buffer; without one the current step; without that, the plan's bytes.
class Inspector : public QWidget {
public:
    explicit Inspector(Document& document);

private:
    void refresh();
    void explainPlan(const Plan& plan);
    void explainStep(const Plan& plan, StepIndex step);
    void listWindows(const Plan& plan, StepIndex step);
    void explainBuffer(const Plan& plan, BufferId buffer);
    void explainPlace(const Plan& plan, BufferId buffer);
    void explainUses(const Plan& plan, BufferId buffer);

    void addText(const QString& text, const char* look = "");
    void addHeading(const QString& text);

    /// `html` may hold links from `linkTo`, and must escape any other text.
    void addLinked(const QString& html);
    [[nodiscard]] QString linkTo(BufferId buffer) const;

    Document& document_;
    QVBoxLayout* lines_;
};

}  // namespace arenascope

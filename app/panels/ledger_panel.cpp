#include "app/panels/ledger_panel.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/views/tables/ledger_table.h"
#include "app/widgets/text.h"
#include "core/planning/analysis/parts.h"

namespace arenascope {

namespace {

QWidget* ledgerRowOf(Document& document, const LedgerEntry& entry) {
    const Plan& plan = *document.plan();
    QPushButton* name = nameLink(ledgerEntryText(plan, entry),
                                 [&document, buffer = entry.buffer] { document.selection().goTo(buffer); });

    const ArenaIndex arena = plan.schedule.buffers[entry.buffer].arena;
    const QString cause = qText(causeOf(plan, entry));
    const bool tellsPlace = entry.kind == LedgerEntry::Claim && arena.valid();
    QWidget* row = holderOf(rowOf({name, nullptr,
                                   plainLabel(tellsPlace ? QString(qText(arenaTitle(plan, arena)) + " " +
                                                                   addressText(plan.offsets[entry.buffer]))
                                                         : cause,
                                              "small")},
                                  4));
    row->setToolTip(escapedLines({cause, qText(authorOf(plan, entry))}));
    return row;
}

}  // namespace

Section* makeLedgerPanel(Document& document) {
    auto* panel = new Section;
    QVBoxLayout* rows = columnOf({}, 0);
    panel->body().addLayout(rows);
    const auto refresh = [panel, rows, &document] {
        constexpr std::int64_t mostRows = 12;
        const StepIndex step = document.selection().step();
        clearLayout(rows);
        std::int64_t count = 0;
        // In a step on rows, the inspector lists the windows instead.
        if (document.plan() && step.valid() && !document.plan()->schedule.steps[step].rows) {
            for (const LedgerEntry& entry : *document.scene()->ledger) {
                if (entry.step == step && ++count <= mostRows) {
                    rows->addWidget(ledgerRowOf(document, entry));
                }
            }
        }
        if (count > mostRows) {
            rows->addWidget(plainLabel(QString("The Ledger has %1 more.").arg(count - mostRows), "small"));
        }
        panel->setHeading(QString("The planner in step %1").arg(step.value));
        panel->setVisible(count > 0);
    };
    QObject::connect(&document, &Document::planChanged, panel, refresh);
    QObject::connect(&document.selection(), &Selection::stepChanged, panel, refresh);
    return panel;
}

TableView* makeLedgerTable(Document& document) {
    auto* table = new TableView("Ledger");
    Selection& selection = document.selection();
    QObject::connect(&document, &Document::planChanged, table, [table, &document] {
        table->setContent(document.plan() ? ledgerTable(document.plan(), document.scene()->ledger)
                                          : TableContent());
    });
    const auto chosenStep = std::make_shared<StepIndex>();
    QObject::connect(table, &TableView::chosen, &document, [&document, &selection, chosenStep](int item) {
        const LedgerEntry entry = document.scene()->ledger->at(static_cast<std::size_t>(item));
        selection.setStep(*chosenStep = entry.step);
        selection.goTo(entry.buffer);
    });
    QObject::connect(&selection, &Selection::stepChanged, table, [table, &document, &selection, chosenStep] {
        if (document.plan() && std::exchange(*chosenStep, {}) != selection.step()) {
            const std::vector<LedgerEntry>& ledger = *document.scene()->ledger;
            const auto first = std::ranges::find(ledger, selection.step(), &LedgerEntry::step);
            table->showItem(first == ledger.end() ? -1 : static_cast<int>(first - ledger.begin()));
        }
    });
    return table;
}

}  // namespace arenascope

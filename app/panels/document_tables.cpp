#include "app/panels/document_tables.h"

#include "app/document/wording.h"
#include "app/views/tables/plan_tables.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {
namespace {

TableView* tableOfPlan(const QString& name, Document& document,
                       const std::function<TableContent(const PlanPtr&)>& contentOf) {
    auto* table = new TableView(name);
    QObject::connect(&document, &Document::planChanged, table, [table, contentOf, &document] {
        table->setContent(document.plan() ? contentOf(document.plan()) : TableContent());
    });
    return table;
}

TableContent trainedOperatorTable(MainWindow& window, const PlanPtr& plan) {
    if (!window.has(Needs::Training)) {
        return {};
    }
    const Graph* graph = &plan->schedule.model->graphs[plan->schedule.entry];
    const TrainableOps trained = trainingGraphOf(plan->schedule).trained;
    std::vector<OperatorIndex> weighted;
    for (const OperatorIndex op : graph->operators.indexes()) {
        if (!trainedSlots(*graph, graph->operators[op], TrainedPart::All).empty()) {
            weighted.push_back(op);
        }
    }
    const auto op = [weighted](int item) { return weighted[static_cast<std::size_t>(item)]; };
    const auto weights = [plan, graph, op](int item) -> const Tensor& {
        return graph->tensors[graph->operators[op(item)].inputs.at(1)];
    };
    TableContent content{.items = static_cast<int>(weighted.size())};
    content.columns = {
        {"Operator", 90, [op](int item) { return QString::number(op(item).value); },
         [op](int item) { return op(item).value; }},
        {"Layer", 110,
         [plan, op](int item) {
             return qText(plan->labels().ofOperator({.graph = plan->schedule.entry, .op = op(item)}));
         }},
        {"Type", 190, [plan, graph, op](int item) { return qText(graph->operators[op(item)].typeName()); }}};
    constexpr std::array titles{"Train", "Bias only", "Upper half", "Lower half"};
    for (std::size_t index = 0;
         index < (traitsOf(*plan->schedule.options.runtime.name).trainsParts ? titles.size() : 1); ++index) {
        const auto part = static_cast<TrainedPart>(index);
        const auto ticked = [=](int item) {
            return trained.contains(op(item)) && trained.at(op(item)) == part;
        };
        const auto tick = [=, &window](int item, bool on) {
            window.attempt([&] {
                Document& document = window.document();
                const TrainableOps& asked = document.options().training.trainableOps;
                const Model& model = *plan->schedule.model;
                TrainableOps planned;
                for (const auto& [index, share] : trained) {
                    planned[indexInOptions(model, index)] = share;
                }
                document.setOptions(withTrained(document.options(), asked.empty() ? planned : asked,
                                                indexInOptions(model, op(item)),
                                                on ? std::optional(part) : std::nullopt));
            });
        };
        content.columns.push_back({.title = titles[index], .width = 90, .ticked = ticked, .tick = tick});
    }
    const auto cost = [plan, op](int item) { return trainingCostOf(plan->schedule, op(item)); };
    for (const auto& [title, field] : {std::pair{"Gradients", &TrainingCost::gradients},
                                       {"Moments", &TrainingCost::optimizerState},
                                       {"Kept input", &TrainingCost::keptInput}}) {
        content.columns.push_back(
            {title, 90, [cost, field = field](int item) { return sizeText(cost(item).*field); },
             [cost, field = field](int item) { return static_cast<double>((cost(item).*field).value); }});
    }
    content.columns.push_back(
        {"Back through", 100,
         [cost](int item) { return qText(counted(cost(item).backwardOperators, "operator")); },
         [cost](int item) { return cost(item).backwardOperators; }});
    content.columns.push_back(
        {"Weights", 100, [weights](int item) { return qText(weights(item).description()); }});
    return content;
}

}  // namespace

TableView* makeBufferTable(Document& document) {
    TableView* table = tableOfPlan("Buffers", document, bufferTable);
    Selection& selection = document.selection();
    table->sortByColumn(2, Qt::DescendingOrder);
    QObject::connect(table, &TableView::chosen, &selection,
                     [&selection](int item) { selection.goTo(BufferId(item)); });
    QObject::connect(table, &TableView::pointed, &selection,
                     [&selection](int item) { selection.hover(BufferId(item)); });
    QObject::connect(&selection, &Selection::bufferChanged, table,
                     [table, &selection] { table->showItem(selection.buffer().value); });
    return table;
}

TableView* makeFindingTable(Document& document) {
    TableView* table = tableOfPlan("Findings", document, findingTable);
    table->wrapRows();
    QObject::connect(&document, &Document::planChanged, table, [table] { table->showItem(-1); });
    QObject::connect(table, &TableView::chosen, &document, [&document](int item) {
        goToFinding(document, document.plan()->findings[static_cast<std::size_t>(item)]);
    });
    return table;
}

TableView* makeStepTable(Document& document) {
    const auto trace = std::make_shared<Trace>();
    TableView* table = tableOfPlan("Steps", document, [trace](const PlanPtr& plan) {
        *trace = {};
        return stepTable(plan, trace);
    });
    Selection& selection = document.selection();
    QObject::connect(table, &TableView::chosen, &selection,
                     [&selection](int item) { selection.setStep(StepIndex(item)); });
    QObject::connect(&selection, &Selection::stepChanged, table,
                     [table, &selection] { table->showItem(selection.step().value); });
    QObject::connect(&document.runner(), &Runner::changed, table, [table, trace, &document] {
        if (const Execution* execution = document.runner().execution()) {
            *trace = execution->trace();
            table->table().refresh();
        }
    });
    return table;
}

TableView* makeLayerTable(Document& document) {
    const auto layers = std::make_shared<std::vector<Layer>>();
    TableView* table = tableOfPlan("Layers", document, [layers](const PlanPtr& plan) {
        *layers = plan->schedule.model ? layersOf(*plan) : std::vector<Layer>();
        return layerTable(plan, std::make_shared<const std::vector<Layer>>(*layers));
    });
    QObject::connect(table, &TableView::chosen, &document, [layers, &document](int item) {
        if (item >= 0) {
            document.selection().setStep((*layers)[static_cast<std::size_t>(item)].step);
        }
    });
    return table;
}

TableView* makeTrainedTable(MainWindow& window) {
    return tableOfPlan("Trained operators", window.document(),
                       [&window](const PlanPtr& plan) { return trainedOperatorTable(window, plan); });
}

void goToFinding(Document& document, const Finding& finding) {
    if (finding.step.valid()) {
        document.selection().setStep(finding.step);
    }
    document.selection().goTo(finding.buffers.empty() ? BufferId() : finding.buffers.front(),
                              finding.buffers);
}

}  // namespace arenascope

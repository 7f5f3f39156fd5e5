#include "app/panels/options_dialog.h"

#include <QtWidgets>

#include "app/document/wording.h"
#include "app/widgets/widgets.h"
#include "core/base/split.h"
#include "core/planning/options/option_changes.h"

namespace arenascope {
namespace {

/// The others have their controls in the option bar, or in the table of operators.
bool isInDialog(const Option& option) {
    constexpr std::array<std::string_view, 9> elsewhere{
        "runtime", "planner", "mode", "train-layers", "trainable-ops", "optimizer", "board", "cpu", "budget"};
    return std::ranges::count(elsewhere, option.name) == 0;
}

constexpr std::array<std::pair<OptionGroup, const char*>, 6> optionGroupTitles{
    {{OptionGroup::Device, "DEVICE"},
     {OptionGroup::Budget, "BUDGET"},
     {OptionGroup::Runtime, "RUNTIME"},
     {OptionGroup::Shapes, "SHAPES"},
     {OptionGroup::Training, "TRAINING"},
     {OptionGroup::WhatIf, "WHAT IF"}}};

/// The command line's help has capitals for what the user fills in.
QString exampleInWords(const Option& option) {
    static const std::map<std::string_view, QString> examples{{"N", "a number"},
                                                              {"PIXELS", "e.g. 96"},
                                                              {"SIZE", "e.g. 16 KiB"},
                                                              {"NAME=SIZE", "e.g. fast=64K; slow=1M"},
                                                              {"OP=SIZE", "e.g. CONV_2D=4K"},
                                                              {"OP=N", "e.g. 3=16; 5=32"},
                                                              {"INPUT=1x96x96x3", "e.g. 0=1x96x96x3"},
                                                              {"flash|ram|BANK", "flash, ram or a bank"}};
    const auto found = examples.find(option.example);
    return found != examples.end() ? found->second : qText(option.example);
}

/// A row for each plan option that applies to the open plan. Each change plans again at once.
class OptionsDialog : public QDialog {
public:
    explicit OptionsDialog(MainWindow& window) : document_(window.document()), form_(new QFormLayout) {
        setWindowFlags(Qt::Widget);
        setAttribute(Qt::WA_DeleteOnClose);
        form_->setRowWrapPolicy(QFormLayout::WrapLongRows);
        form_->setVerticalSpacing(4);
        for (const auto& [group, title] : optionGroupTitles) {
            QLabel* heading = headings_[group] = plainLabel(title, "heading");
            heading->setContentsMargins(0, 10, 0, 0);
            form_->addRow(heading);
            for (const Option& option : optionTable()) {
                if (option.group == group && isInDialog(option)) {
                    addRow(option);
                }
            }
        }
        problem_ = paragraph({}, "bad");
        QPushButton* done = makeButton("Close", "link", [this] { accept(); });
        done->setAutoDefault(false);
        QVBoxLayout* all =
            columnOf({holderOf(rowOf({plainLabel("Plan options", "title"), nullptr, done})), problem_}, 4);
        all->addLayout(form_);
        all->setContentsMargins(0, 15, 0, 12);
        setLayout(all);

        connect(&document_, &Document::planChanged, this, [this] {
            edited_ = nullptr;
            document_.plan() ? showOptions() : accept();
        });
        connect(&document_, &Document::opened, this, &QDialog::accept);
        connect(&document_, &Document::failed, this, [this](const QString& message) {
            showOptions();
            problem_->setText(message);
        });
        showOptions();
    }

private:
    struct Row {
        const Option* option;
        QWidget* control;
        std::function<void(const QString&)> show;  ///< Gets the option's values, joined by semicolons.
    };

    void addRow(const Option& option) {
        if (option.isSwitch()) {
            addCheckBox(option);
        } else if (const auto* choice = std::get_if<OptionChoice>(&option.field)) {
            addChooser(option, {choice->names.begin(), choice->names.end()});
        } else if (option.name == "signature") {
            std::vector<std::string> names;
            if (const ModelPtr& model = document_.model()) {
                std::ranges::transform(model->signatures, std::back_inserter(names), &Signature::name);
            }
            addChooser(option, names);
        } else {
            addTextField(option);
        }

        rows_.back().control->setAccessibleName(qText(option.label));
        rows_.back().control->setToolTip(escapedLines({qText(option.flag()), qText(option.help)}));
    }

    void addCheckBox(const Option& option) {
        auto* box = new QCheckBox(qText(option.label));
        form_->addRow(box);
        rows_.push_back({&option, box, [box](const QString& text) { box->setChecked(!text.isEmpty()); }});
        connect(box, &QCheckBox::clicked, this, [this, &option](bool on) { edit(option, on ? "true" : ""); });
    }

    void addChooser(const Option& option, const std::vector<std::string>& names) {
        auto* chooser = new Chooser(qText(option.label));
        chooser->addItem("default", QString());
        for (const std::string& name : names) {
            chooser->addItem(qText(name), QString::fromStdString(name));
        }
        form_->addRow(qText(option.label), chooser);
        rows_.push_back({&option, chooser, [chooser](const QString& text) {
                             chooser->setCurrentIndex(std::max(chooser->findData(text), 0));
                         }});
        connect(chooser, &QComboBox::activated, this,
                [this, &option, chooser] { edit(option, chooser->currentData().toString().toStdString()); });
    }

    void addTextField(const Option& option) {
        auto* field = new QLineEdit;
        field->setPlaceholderText(exampleInWords(option));
        field->setMinimumWidth(130);
        setLook(field, "slim");
        form_->addRow(qText(option.label), field);
        // A value that was refused stays in its field, to be corrected.
        rows_.push_back({&option, field, [this, field](const QString& text) {
                             if (!field->isModified() && field != edited_) {
                                 field->setText(text);
                             }
                         }});
        connect(field, &QLineEdit::editingFinished, this, [this, &option, field] {
            field->setModified(false);
            edited_ = field;
            edit(option, field->text().trimmed().toStdString());
        });
    }

    void edit(const Option& option, std::string_view text) {
        try {
            PlanOptions options = document_.options();
            option.clear(options);
            for (const std::string_view value : splitAt(text, option.isRepeated() ? ";" : "")) {
                if (!value.empty()) {
                    option.set(options, value);
                }
            }
            if (options.shapes.signature != document_.options().shapes.signature) {
                options.shapes.inputs.clear();  // They name the inputs of another graph.
            }
            problem_->clear();
            document_.setOptions(options);
        } catch (const InputError& error) {
            problem_->setText(qText(option.label) + ": " + qText(error.what()));
        }
    }

    [[nodiscard]] bool applies(const Option& option) const {
        const PlanOptions& options = document_.plan()->schedule.options;
        if (!document_.model()) {
            return option.stage != Stage::Schedule;
        }
        return hasOption(*options.runtime.name, option) &&
               (!option.onlyTraining || options.training.mode == Mode::Training) &&
               (option.name != "signature" || document_.model()->signatures.size() > 1);
    }

    void showOptions() {
        problem_->clear();
        std::set<OptionGroup> offered;
        for (const auto& [option, control, show] : rows_) {
            form_->setRowVisible(control, applies(*option));
            if (applies(*option)) {
                offered.insert(option->group);
            }
            show(
                QString::fromStdString(fmt::to_string(fmt::join(option->values(document_.options()), "; "))));
        }
        for (const auto& [group, heading] : headings_) {
            form_->setRowVisible(heading, offered.contains(group));
        }
    }

    Document& document_;
    QFormLayout* form_;
    std::map<OptionGroup, QLabel*> headings_;
    QLabel* problem_ = nullptr;
    QLineEdit* edited_ = nullptr;  ///< The field whose value has not been taken yet.
    std::vector<Row> rows_;
};

}  // namespace

void showOptionsDialog(MainWindow& window) {
    if (auto* open = window.findChild<QDialog*>("planOptions")) {
        window.workspace().reveal(open);
        return;
    }
    auto* dialog = new OptionsDialog(window);
    dialog->setObjectName("planOptions");
    window.workspace().addGuide(dialog);
    dialog->show();
    window.workspace().reveal(dialog);
}

int countOfOtherOptions(const PlanOptions& options) {
    // What a board brings with it is no choice of the user's.
    const PlanOptions chosen = options.device.board.empty() ? options : withoutDevice(options);
    return static_cast<int>(std::ranges::count_if(optionTable(), [&](const Option& option) {
        return isInDialog(option) && option.name != "batch" && option.name != "context" &&
               option.isSet(chosen);
    }));
}

}  // namespace arenascope

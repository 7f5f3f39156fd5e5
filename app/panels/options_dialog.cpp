#include "app/panels/options_dialog.h"

#include <QtWidgets>
#include <fmt/format.h>

#include "app/document/wording.h"
#include "app/widgets/widgets.h"
#include "core/base/numbers.h"

namespace arenascope {
namespace {

std::vector<std::string> wordsOf(const std::string& text, const char* separators) {
    std::vector<std::string> words;
    for (const QString& word : qText(text).split(QRegularExpression(separators), Qt::SkipEmptyParts)) {
        words.push_back(word.trimmed().toStdString());
    }
    return words;
}

class OptionsDialog : public QDialog {
public:
    explicit OptionsDialog(MainWindow& window)
        : QDialog(&window), document_(window.document()), form_(new QFormLayout(this)) {
        setWindowTitle("Plan options");
        setAttribute(Qt::WA_DeleteOnClose);
        form_->setContentsMargins(20, 16, 20, 16);
        addModelRows();
        addRuntimeRows();
        addTrainingRows();
        problem_ = paragraph({}, "bad");
        form_->addRow(problem_);
        QPushButton* done = makeButton("Close", "", [this] { accept(); });
        done->setAutoDefault(false);
        form_->addRow(rowOf({nullptr, done}));
        connect(&document_, &Document::planChanged, this,
                [this] { document_.model() ? showOptions() : accept(); });
        connect(&document_, &Document::opened, this, &QDialog::accept);
        connect(&document_, &Document::failed, this, [this](const QString& message) {
            showOptions();
            problem_->setText(message);
        });
        showOptions();
    }

private:
    using Read = std::function<std::string(const PlanOptions&)>;
    using Write = std::function<void(PlanOptions&, const std::string&)>;

    void addModelRows() {
        const Model& model = *document_.model();
        if (model.signatures.size() > 1) {
            QStringList names{""};
            std::ranges::transform(model.signatures, std::back_inserter(names),
                                   [](const Signature& entry) { return qText(entry.name); });
            addChoice(
                "Signature", names, [](const PlanOptions& options) { return options.shapes.signature; },
                [](PlanOptions& options, const std::string& name) {
                    options.shapes.signature = name;
                    options.shapes.inputs.clear();
                });
        }
        addText(
            "Input shapes", "as in the file, or 0=1x96x96x3",
            [](const PlanOptions& options) {
                return listed(options.shapes.inputs,
                              [](const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); });
            },
            [](PlanOptions& options, const std::string& text) {
                options.shapes.inputs = assignments<Shape>(text, [](const std::string& dimensions) {
                    Shape shape;
                    std::ranges::transform(wordsOf(dimensions, "[xX×]"), std::back_inserter(shape),
                                           parseNumber<std::int32_t>);
                    return shape;
                });
            });
        addCount("Batch", "the file's own", [](auto& options) -> auto& { return options.shapes.batch; });
        addText(
            "Reserve", "RAM for the rest of the firmware",
            [](const PlanOptions& options) {
                return options.budget.reserve > 0_B ? std::to_string(options.budget.reserve.value) : "";
            },
            [](PlanOptions& options, const std::string& text) {
                options.budget.reserve = text.empty() ? 0_B : parseSize(text);
            });
    }

    void addRuntimeRows() {
        addSize("Alignment", "the runtime's own",
                [](auto& options) -> auto& { return options.runtime.alignment; });
        addText(
            "Scratch", "your kernels', as CONV_2D=4KiB; 3=512",
            [](const PlanOptions& options) {
                return listed(options.runtime.scratch, [](Bytes size) { return size.value; });
            },
            [](PlanOptions& options, const std::string& text) {
                options.runtime.scratch = assignments<Bytes>(text, parseSize);
            });
        addSize("Persistent tail (tflm)", "estimated, or as measured",
                [](auto& options) -> auto& { return options.runtime.persistent; });
        addSize("Heap header", "the simulated malloc's own",
                [](auto& options) -> auto& { return options.runtime.heapHeader; });
        addChoice(
            "Executor (onert)", {"linear", "dataflow"},
            [](const PlanOptions& options) { return std::string(nameOf(options.runtime.executor)); },
            [](PlanOptions& options, const std::string& name) {
                options.runtime.executor = parseName<Executor>(name, "executor");
            });
        addToggle("Keep the inputs to the end (onert-micro, ideal)",
                  [](auto& options) -> auto& { return options.runtime.keepInput; });
        addToggle("Let outputs overlap finished input rows",
                  [](auto& options) -> auto& { return options.runtime.overlap; });
    }

    void addTrainingRows() {
        const int first = form_->rowCount();
        addChoice(
            "Loss", {"mse", "cross-entropy"},
            [this](const PlanOptions&) {
                return std::string(nameOf(document_.plan()->schedule.options.training.loss.value_or(Loss{})));
            },
            [](PlanOptions& options, const std::string& name) {
                options.training.loss = parseName<Loss>(name, "loss");
            });
        addCount("Micro-batch (ideal)", "the whole batch at once",
                 [](auto& options) -> auto& { return options.training.microBatch; });
        addToggle("Recompute activations (ideal)",
                  [](auto& options) -> auto& { return options.training.recompute; });
        addToggle("Plan kernel scratch in an arena (onert)",
                  [](auto& options) -> auto& { return options.training.layerScope; });
        shows_.emplace_back([this, first, past = form_->rowCount()](const PlanOptions& options) {
            for (int row = first; row < past; ++row) {
                form_->setRowVisible(row, options.training.mode == Mode::Training);
            }
        });
    }

    template <typename Value, typename Spell>
    static std::string listed(const std::map<std::string, Value>& entries, const Spell& spell) {
        std::string text;
        for (const auto& [name, value] : entries) {
            text += fmt::format("{}{}={}", text.empty() ? "" : "; ", name, spell(value));
        }
        return text;
    }

    template <typename Value>
    static std::map<std::string, Value> assignments(const std::string& text,
                                                    const std::function<Value(const std::string&)>& parse) {
        std::map<std::string, Value> entries;
        for (const std::string& entry : wordsOf(text, ";\\s*")) {
            const std::size_t equals = entry.rfind('=');
            require(equals != std::string::npos, "'{}' should look like NAME=VALUE", entry);
            entries[std::string(trimmed(entry.substr(0, equals)))] = parse(entry.substr(equals + 1));
        }
        return entries;
    }

    void addText(const QString& label, const QString& hint, const Read& read, const Write& write) {
        auto* field = new QLineEdit;
        field->setAccessibleName(label);
        field->setPlaceholderText(hint);
        field->setMinimumWidth(field->fontMetrics().horizontalAdvance(hint) + 30);
        form_->addRow(label, field);
        shows_.emplace_back([=](const PlanOptions& options) {
            if (!field->isModified()) {
                field->setText(qText(read(options)));
            }
        });
        connect(field, &QLineEdit::editingFinished, this, [=, this] {
            field->setModified(false);
            edit(label, [&](PlanOptions& options) { write(options, field->text().trimmed().toStdString()); });
        });
    }

    void addSize(const QString& label, const QString& hint, auto member) {
        addText(
            label, hint,
            [=](const PlanOptions& options) {
                return member(options) ? std::to_string((member(options))->value) : "";
            },
            [=](PlanOptions& options, const std::string& text) {
                member(options) = text.empty() ? std::nullopt : std::optional(parseSize(text));
            });
    }

    void addCount(const QString& label, const QString& hint, auto member) {
        addText(
            label, hint,
            [=](const PlanOptions& options) {
                return member(options) ? std::to_string(*(member(options))) : "";
            },
            [=](PlanOptions& options, const std::string& text) {
                member(options) =
                    text.empty() ? std::nullopt : std::optional(parseNumber<std::int32_t>(text));
            });
    }

    void addChoice(const QString& label, const QStringList& names, const Read& read, const Write& write) {
        auto* chooser = new Chooser(label);
        chooser->addItems(names);
        form_->addRow(label, chooser);
        shows_.emplace_back(
            [=](const PlanOptions& options) { chooser->setCurrentText(qText(read(options))); });
        connect(chooser, &QComboBox::textActivated, this, [=, this](const QString& name) {
            edit(label, [&](PlanOptions& options) { write(options, name.toStdString()); });
        });
    }

    void addToggle(const QString& label, auto member) {
        auto* box = new QCheckBox(label);
        form_->addRow(box);
        shows_.emplace_back([=](const PlanOptions& options) { box->setChecked(member(options)); });
        connect(box, &QCheckBox::clicked, this,
                [=, this](bool on) { edit(label, [&](PlanOptions& options) { member(options) = on; }); });
    }

    void edit(const QString& label, const std::function<void(PlanOptions&)>& change) {
        try {
            PlanOptions options = document_.options();
            change(options);
            document_.setOptions(options);
        } catch (const InputError& error) {
            problem_->setText(label + ": " + qText(error.what()));
        }
    }

    void showOptions() {
        problem_->clear();
        for (const auto& show : shows_) {
            show(document_.options());
        }
    }

    Document& document_;
    QFormLayout* form_;
    QLabel* problem_ = nullptr;
    std::vector<std::function<void(const PlanOptions&)>> shows_;
};

}  // namespace

void showOptionsDialog(MainWindow& window) {
    if (auto* open = window.findChild<QDialog*>("planOptions")) {
        open->activateWindow();
        return;
    }
    auto* dialog = new OptionsDialog(window);
    dialog->setObjectName("planOptions");
    dialog->show();
}

int countOfOtherOptions(const PlanOptions& options) {
    const std::array set{!options.shapes.signature.empty(),
                         !options.shapes.inputs.empty(),
                         options.budget.reserve > 0_B,
                         options.runtime.alignment.has_value(),
                         !options.runtime.scratch.empty(),
                         options.runtime.persistent.has_value(),
                         options.runtime.heapHeader.has_value(),
                         options.runtime.executor != Executor::Linear,
                         options.runtime.keepInput,
                         options.runtime.overlap,
                         options.training.loss.has_value(),
                         options.training.microBatch.has_value(),
                         options.training.recompute,
                         options.training.layerScope};
    return static_cast<int>(std::ranges::count(set, true));
}

}  // namespace arenascope

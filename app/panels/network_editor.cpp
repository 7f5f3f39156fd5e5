#include "app/panels/network_editor.h"

#include <QPushButton>

#include "app/widgets/text.h"

namespace arenascope {
namespace {

NetworkSketch& networkIn(Sketch& sketch) {
    return std::get<NetworkSketch>(sketch.content);
}

/// A chooser that acts as a menu: it always shows its name.
Chooser* commandChooser(const QString& name, const std::function<void(const QVariant&)>& act) {
    auto* chooser = new Chooser(name);
    chooser->setPlaceholderText(name);
    QObject::connect(chooser, &QComboBox::activated, chooser, [chooser, act](int index) {
        chooser->setCurrentIndex(-1);
        act(chooser->itemData(index));
    });
    return chooser;
}

}  // namespace

NetworkEditor::NetworkEditor(MainWindow& window)
    : SketchEditor(window, "Layers of the sandbox"),
      channels_(
          addNumber("Channels", 1, NetworkSketch::mostChannels,
                    [](Sketch& sketch, int value) { setChannels(networkIn(sketch), sketch.inHand, value); })),
      side_(addNumber(
          "Pixels", 1, NetworkSketch::longestSide,
          [](Sketch& sketch, int value) { networkIn(sketch).height = networkIn(sketch).width = value; })),
      kernel_(addNumber("Kernel", 1, 11,
                        [](Sketch& sketch, int value) { networkIn(sketch)[sketch.inHand].kernel = value; })),
      stride_(addNumber("Stride", 1, 16,
                        [](Sketch& sketch, int value) { networkIn(sketch)[sketch.inHand].stride = value; })),
      skip_(makeShortcutChooser("Skip from", Shortcut::Identity)),
      branch_(makeShortcutChooser("Branch from", Shortcut::Projection)) {
    Chooser* insert = commandChooser("Add", [this](const QVariant& choice) {
        edit([kind = static_cast<LayerKind>(choice.toInt())](Sketch& sketch) {
            sketch.inHand = insertLayer(networkIn(sketch), sketch.inHand, kind);
        });
    });
    using enum LayerKind;
    for (const LayerKind kind : {Conv, Depthwise, Pool, Mean, Dense, Softmax}) {
        insert->addItem(qText(nameOf(kind)), static_cast<int>(kind));
    }
    insert->setToolTip("Puts a layer after the selected one");
    skip_->setToolTip("Adds an earlier layer's output to the selected one's");
    branch_->setToolTip("The same through a layer of its own, after which you can add more");
    const auto remove = [this] {
        edit([](Sketch& sketch) { sketch.inHand = removeLayer(networkIn(sketch), sketch.inHand); });
    };
    layout()->addWidget(holderOf(rowOf({insert, skip_, branch_, nullptr}, 6)));
    layout()->addWidget(
        holderOf(rowOf({makeButton("Run earlier", "link", [this] { moveTo(list().currentRow() - 1); }),
                        makeButton("Run later", "link", [this] { moveTo(list().currentRow() + 1); }),
                        makeButton("Remove", "link", remove), nullptr})));
    list().setDragDropMode(QAbstractItemView::InternalMove);
    connect(list().model(), &QAbstractItemModel::rowsMoved, this, [this] { moveTo(list().currentRow()); });
}

Chooser* NetworkEditor::makeShortcutChooser(const QString& name, Shortcut kind) {
    return commandChooser(name, [this, kind](const QVariant& choice) {
        edit([kind, from = choice.toByteArray().toStdString()](Sketch& sketch) {
            sketch.inHand = addShortcut(networkIn(sketch), from, sketch.inHand, kind);
        });
    });
}

void NetworkEditor::moveTo(std::ptrdiff_t position) {
    edit([position](Sketch& sketch) { moveLayer(networkIn(sketch), sketch.inHand, position); });
}

std::vector<SketchEditor::Row> NetworkEditor::rows() const {
    std::vector<Row> rows;
    for (const SketchLayer& layer : document().sketch()->network()->layers) {
        const Shape shape = shapeOfLayer(*document().originalModel(), layer.name);
        rows.push_back(
            {layer.name,
             qText(fmt::format("{}   {}{}{}", layer.name, fmt::join(std::span(shape).subspan(1), "×"),
                               layer.inputs.empty() ? "" : "   from ", fmt::join(layer.inputs, " and ")))});
    }
    return rows;
}

void NetworkEditor::showPart() {
    const NetworkSketch& network = *document().sketch()->network();
    const SketchLayer& layer = network[part()];
    const auto onlyIf = [](bool applies, int value) { return applies ? std::optional(value) : std::nullopt; };
    showNumber(channels_, onlyIf(layer.channels > 0, layer.channels));
    showNumber(side_, onlyIf(layer.kind == LayerKind::Input, network.height));
    showNumber(kernel_, onlyIf(layer.kind == LayerKind::Conv, layer.kernel));
    showNumber(stride_,
               onlyIf(layer.kind == LayerKind::Conv || layer.kind == LayerKind::Depthwise, layer.stride));
    for (Chooser* chooser : {skip_, branch_}) {
        chooser->clear();
        for (const SketchLayer& earlier : std::span(network.layers).first(network.positionOf(part()))) {
            chooser->addItem(qText(earlier.name), QByteArray::fromStdString(earlier.name));
        }
        chooser->setEnabled(chooser->count() > 0);
    }
}

}  // namespace arenascope

#include "app/panels/buffer_list_editor.h"

#include <QPushButton>

#include "app/widgets/text.h"

namespace arenascope {
namespace {

BufferSketch& buffersIn(Sketch& sketch) {
    return std::get<BufferSketch>(sketch.content);
}

}  // namespace

BufferListEditor::BufferListEditor(MainWindow& window)
    : SketchEditor(window, "Buffers of the sandbox"),
      first_(addNumber(
          "First step", 0, BufferSketch::mostSteps - 1,
          [](Sketch& sketch, int step) { buffersIn(sketch)[sketch.inHand].first = StepIndex(step); })),
      last_(addNumber(
          "Last step", 0, BufferSketch::mostSteps - 1,
          [](Sketch& sketch, int step) { buffersIn(sketch)[sketch.inHand].last = StepIndex(step); })),
      size_(new QLineEdit) {
    addField("Size", size_);
    connect(size_, &QLineEdit::editingFinished, this, [this] {
        if (size_->isModified()) {
            size_->setModified(false);
            edit([text = size_->text().toStdString()](Sketch& sketch) {
                buffersIn(sketch)[sketch.inHand].size = within("Size", [&] { return parseSize(text); });
            });
        }
    });
    const auto command = [this](const QString& text,
                                std::string (BufferSketch::*change)(const std::string&)) {
        return makeButton(text, "link", [this, change] {
            edit([change](Sketch& sketch) { sketch.inHand = (buffersIn(sketch).*change)(sketch.inHand); });
        });
    };
    layout()->addWidget(holderOf(rowOf({command("Add a buffer", &BufferSketch::addAfter),
                                        command("Remove", &BufferSketch::remove), nullptr})));
}

const std::vector<SketchBuffer>& BufferListEditor::buffers() const {
    return std::get<BufferSketch>(document().sketch()->content).buffers;
}

std::vector<SketchEditor::Row> BufferListEditor::rows() const {
    std::vector<Row> rows;
    for (const SketchBuffer& buffer : buffers()) {
        rows.push_back(
            {buffer.name, qText(fmt::format("{}   {}   steps {} to {}", buffer.name, roundedSize(buffer.size),
                                            buffer.first, buffer.last))});
    }
    return rows;
}

void BufferListEditor::showPart() {
    const SketchBuffer& buffer = *std::ranges::find(buffers(), part(), &SketchBuffer::name);
    showNumber(first_, buffer.first.value);
    showNumber(last_, buffer.last.value);
    size_->setText(shortSizeText(buffer.size));
}

}  // namespace arenascope

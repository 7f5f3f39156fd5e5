#include <QtWidgets>

#include "app/document/data_folder.h"
#include "app/document/wording.h"
#include "app/widgets/text.h"
#include "app/widgets/widgets.h"
#include "app/window/actions.h"
#include "core/base/error.h"
#include "core/base/version.h"

namespace arenascope {
namespace {

constexpr int manualWidth = 920;

/// Shrinks the pictures to the width of the page.
class ManualBrowser : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) {
            return resource;
        }
        return QImage::fromData(resource.toByteArray())
            .scaledToWidth(manualWidth - 80, Qt::SmoothTransformation);
    }
};

void showManual(MainWindow& window) {
    const Path guide = dataFolder().parent_path() / "doc/arenascope/docs/guide.md";
    require(std::filesystem::exists(guide), "the manual is not installed: there is no {}", guide.string());
    auto* pages = new ManualBrowser;
    pages->setAccessibleName("Manual");
    pages->setOpenExternalLinks(true);
    pages->setSource(QUrl::fromLocalFile(QString::fromStdString(guide.string())));
    QPushButton* back = makeButton("← Back", "link", [pages] { pages->backward(); });
    back->setEnabled(false);
    QObject::connect(pages, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle("Manual");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(back, 0, Qt::AlignLeft);
    column->addWidget(pages);
    dialog->resize(manualWidth, window.height() - 40);
    dialog->show();
}

void showKeys(MainWindow& window) {
    constexpr std::array<std::pair<const char*, const char*>, 19> keys{{
        {"Wheel", "Zoom about the pointer; with Shift only time, with Ctrl only addresses"},
        {"Drag", "Pan"},
        {"W, S, A, D", "Zoom in, zoom out, pan left, pan right; with Shift along addresses"},
        {"F", "Fit the whole plan"},
        {"Click, Up, Down", "Select a buffer; Escape selects none"},
        {"Shift+drag", "Measure a range"},
        {"Drag the selected buffer", "Move it to another offset; so do Alt+Up and Alt+Down"},
        {"Drag an end of a lifetime", "In the sandbox: stretch it, move its step, or make a shortcut"},
        {"[ and ], X, T, plus and minus", "Choose a track, fold it, pin it, resize it"},
        {"Click the step axis", "Run to that step"},
        {"Right, Left", "Step, step back"},
        {"Shift+Right", "Step over a subgraph"},
        {"Space, Home, End", "Play, rewind, run to the end or a breakpoint"},
        {"R, P", "Run to the pointer, run to the peak"},
        {"B, Shift+B", "Break at the step, break on a write to the selected buffer"},
        {"V, N", "Watch the selected buffer, go on to the next run or batch"},
        {"Ctrl+V", "Paste a device's log"},
        {"Ctrl+F", "Find a buffer"},
        {"Ctrl+plus, Ctrl+minus", "Make everything larger or smaller"},
    }};
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle("Keys and mouse");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(22, 18, 22, 18);
    form->setHorizontalSpacing(24);
    for (const auto& [key, meaning] : keys) {
        form->addRow(plainLabel(key, "strong"), plainLabel(meaning));
    }
    dialog->show();
}

void showAbout(MainWindow& window) {
    QMessageBox::about(&window, "About arenascope",
                       escapedLines({"arenascope " + qText(programVersion()),
                                     "How much memory a neural network needs on a small device, and why."}));
}

}  // namespace

void addHelpActions(MainWindow& window) {
    window.addMenuAction(
        Menu::Help, "&Manual", {}, [&window] { showManual(window); }, Needs::Nothing);
    window.addMenuAction(
        Menu::Help, "&Keys and Mouse", QKeySequence::HelpContents, [&window] { showKeys(window); },
        Needs::Nothing);
    window.addMenuAction(
        Menu::Help, "&About arenascope", {}, [&window] { showAbout(window); }, Needs::Nothing);
    window.addMenuAction(Menu::Help, "About &Qt", {}, QApplication::aboutQt, Needs::Nothing);
}

}  // namespace arenascope

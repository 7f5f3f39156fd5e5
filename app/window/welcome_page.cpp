#include "app/window/welcome_page.h"

#include <QScrollArea>
#include <ranges>

#include "app/document/data_folder.h"
#include "app/document/settings.h"
#include "app/document/wording.h"
#include "app/panels/sandbox_panel.h"
#include "app/views/timeline/block_painter.h"
#include "app/widgets/canvas.h"
#include "app/widgets/widgets.h"
#include "app/window/actions.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

struct WelcomeSample {
    const char* file;
    const char* title;
    const char* lesson;
    PlanOptions options;
};

std::vector<WelcomeSample> welcomeSamples() {
    return {
        {"chain.circle", "A chain", "Two buffers at a time are enough.", {}},
        {"residual.circle", "A residual block", "The shortcut waits while others work.", {}},
        {"branching.circle", "Branches", "The order of operators sets the peak.", {}},
        {"int8.tflite", "On TFLite Micro", "An int8 model, and all that it needs.", {}},
        {"int8.circle",
         "Overlap",
         "Outputs grow into their inputs.",
         {.runtime = {.name = Runtime::Ideal, .overlap = true}}},
        {"shapes.circle",
         "Training",
         "It comes with data, and learns in seconds.",
         {.shapes = {.batch = 8},
          .runtime = {.name = Runtime::Ideal},
          .training = {.mode = Mode::Training, .loss = Loss::CrossEntropy, .optimizer = Optimizer::Adam}}}};
}

/// A sample's real plan, small. It is made when it is first shown.
class PlanThumbnail : public Canvas {
public:
    PlanThumbnail(Path file, PlanOptions options)
        : Canvas({}), file_(std::move(file)), options_(std::move(options)) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setPreferredSize({250, 104});
    }

protected:
    void paint(QPainter& painter, const Theme& theme) override {
        try {
            scene_ = scene_ ? scene_ : std::make_shared<TimelineScene>(openPlan(file_, options_).plan);
            // Each arena that changes gets its share of the height.
            const auto isShown = [](const Track& track) { return track.kind == Track::Changing; };
            double total = 0;
            for (const DrawnTrack& track : scene_->tracks) {
                total += isShown(track) ? track.extent : 0;
            }
            QRectF box(0, 0, area().width(), 0);
            for (const DrawnTrack& track : scene_->tracks | std::views::filter(isShown)) {
                box = {box.bottomLeft(), QSizeF(box.width(), area().height() * track.extent / total)};
                paintBlocks(painter, theme, {{scene_->time, {0, track.extent}}, box}, *scene_, track.blocks,
                            {});
            }
        } catch (const InputError&) {
            drawText(painter, area(), "This sample cannot be read.", {theme.muted, 12});
        }
    }

private:
    Path file_;
    PlanOptions options_;
    ScenePtr scene_;
};

/// A button that is as large as its layout asks.
class SampleCard : public QPushButton {
public:
    SampleCard(Document& document, const WelcomeSample& sample) {
        const Path file = dataFolder() / "samples" / sample.file;
        setLayout(columnOf({new PlanThumbnail(file, sample.options), plainLabel(sample.title, "strong"),
                            plainLabel(sample.lesson, "small")},
                           3));
        layout()->setContentsMargins(16, 8, 16, 14);
        static_cast<QVBoxLayout*>(layout())->insertSpacing(1, 8);
        setAccessibleName(sample.title);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setLook(this, "card");
        connect(this, &QPushButton::clicked, &document,
                [&document, file, options = sample.options] { document.open(file, options); });
    }

    [[nodiscard]] QSize sizeHint() const override { return layout()->sizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }
};

QWidget* makeRecentRow(Document& document) {
    auto* row = new QWidget;
    QHBoxLayout* links = rowOf({});
    row->setLayout(links);
    const auto fill = [links, &document] {
        constexpr int mostShown = 4;
        constexpr int widestName = 180;
        clearLayout(links);
        for (const Path& path : Settings().recentFiles()) {
            if (links->count() < mostShown) {
                const QString name = links->parentWidget()->fontMetrics().elidedText(
                    qText(path.filename().string()), Qt::ElideMiddle, widestName);
                links->addWidget(makeButton(QString(name).replace('&', "&&"), "link",
                                            [&document, path] { document.openOnSameDevice(path); }));
            }
        }
        links->insertWidget(0, plainLabel(links->count() > 0 ? "RECENT" : "", "heading"));
        links->addStretch(1);
    };
    fill();
    QObject::connect(&document, &Document::planChanged, row, [fill, &document] {
        if (!document.plan()) {
            fill();
        }
    });
    return row;
}

}  // namespace

QWidget* makeWelcomePage(MainWindow& window) {
    auto* samples = new QGridLayout;
    samples->setSpacing(14);
    for (int index = 0; const WelcomeSample& sample : welcomeSamples()) {
        samples->addWidget(new SampleCard(window.document(), sample), index / 3, index % 3);
        ++index;
    }
    QVBoxLayout* column = columnOf(
        {nullptr, plainLabel("arenascope", "display"),
         plainLabel("How much memory a neural network needs on a small device, why, and how to need less.",
                    "muted")});
    column->addSpacing(10);
    column->addLayout(rowOf(
        {makeButton("Open a model…", "primary", [&window] { openAskedFile(window); }),
         plainLabel("or drop a .circle or .tflite file, a saved plan or a list of buffers here", "muted"),
         nullptr},
        12));
    column->addSpacing(18);
    column->addWidget(plainLabel("SAMPLES", "heading"));
    column->addLayout(samples);
    column->addSpacing(10);
    column->addLayout(
        rowOf({plainLabel("LEARN", "heading"),
               makeButton("Start the lessons on memory planning", "link",
                          [&window] { window.menu(Menu::Learn)->actions().front()->trigger(); }),
               makeButton("Build a network in the sandbox", "link", [&window] { openNewNetwork(window); }),
               nullptr}));
    column->addWidget(makeRecentRow(window.document()));
    column->addStretch(1);
    QHBoxLayout* centred = rowOf({nullptr, nullptr});
    centred->insertLayout(1, column);
    auto* page = new QScrollArea;
    page->setAccessibleName("Welcome");
    page->setWidgetResizable(true);
    page->setWidget(holderOf(centred));
    return page;
}

}  // namespace arenascope

#include <QApplication>
#include <QFileDialog>
#include <QTimer>
#include <numeric>

#include "app/views/charts/loss_chart.h"
#include "core/formats/npy.h"
#include "core/model_file/model_reader.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/gated_model.h"
#include "tests/support/program.h"

namespace arenascope::testing {

class TrainingPageTest : public QObject {
    Q_OBJECT

    static void openForTraining(WindowDriver& user, const QString& epochs) {
        user.open(sourcePath("sample_models/shapes.circle"),
                  {.shapes = {.batch = 8}, .training = {.mode = Mode::Training}});
        user.clickTab("Loss");
        user.find<QLineEdit>("Epochs").setText(epochs);
    }

    static std::vector<float> lossesOf(WindowDriver& user) {
        return user.find<LossChart>("Loss curve").losses();
    }

private slots:
    void showsTheMeanOfTheLastEpoch() {
        WindowDriver user;
        openForTraining(user, "2");
        user.clickButton("Start or stop training");
        const std::vector<float> losses = lossesOf(user);
        const std::ptrdiff_t steps = std::ssize(losses) / 2;
        const QString mean = QString::number(
            std::reduce(losses.end() - steps, losses.end(), 0.0) / static_cast<double>(steps), 'g', 4);
        QVERIFY(mean != QString::number(losses.back(), 'g', 4));
        VERIFY_CONTAINS(user.shownText(), "mean loss " + mean + " in epoch 2");
    }

    void validatesAsTheCommandDoesAndKeepsEarlierRuns() {
        WindowDriver user;
        openForTraining(user, "3");
        const QString samples = sourcePath("sample_models/shapes_x.npy").c_str();
        const QString targets = sourcePath("sample_models/shapes_y.npy").c_str();
        QTimer answerer;
        QStringList answers{samples, targets};
        connect(&answerer, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
                dialog != nullptr && !answers.isEmpty()) {
                auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
                name->setText(answers.takeFirst());
                QTest::keyClick(name, Qt::Key_Return);
            }
        });
        answerer.start(10);
        user.clickButton("Validation data");
        user.find<QLineEdit>("Learning rate").setText("0.05");
        user.clickButton("Start or stop training");
        const LossChart& chart = user.find<LossChart>("Loss curve");
        QCOMPARE(chart.validations().size(), 3U);
        QVERIFY(chart.validations().back().loss < chart.validations().front().loss &&
                chart.validations().back().accuracy > 0.3F);
        const ProgramResult command =
            runProgram({"train", user.document().path().c_str(), "--batch", "8", "--epochs", "3", "--shuffle",
                        "--learning-rate", "0.05", "--input", samples, "--target", targets,
                        "--validation-input", samples, "--validation-target", targets});
        VERIFY_CONTAINS(command.output, QString::fromStdString(chart.validations().back().text()));

        const std::vector<float> first = chart.losses();
        user.withAnswer(QMessageBox::Discard, [&] { user.clickButton("Start or stop training"); });
        QCOMPARE(chart.earlierRuns().size(), 1U);
        QCOMPARE(chart.earlierRuns().front().losses, first);
    }

    void unsavedTrainingOutlastsAnOptionAndAReload() {
        WindowDriver user;
        openForTraining(user, "1");
        user.clickButton("Start or stop training");
        const std::vector<float> losses = lossesOf(user);
        user.choose("Planner", "bump");
        user.document().reload();
        user.window.settle();
        QCOMPARE(lossesOf(user), losses);
        VERIFY_CONTAINS(user.shownText(), "from an earlier plan");

        user.withFileAnswer(user.scratchFile("t.tflite"), [&] { user.clickButton("Save trained model"); });
        VERIFY_CONTAINS(user.window.error(), "keeps the model's format");
        user.withFileAnswer(user.scratchFile("t.cc"), [&] { user.clickButton("Save trained model"); });
        QVERIFY(asText(loadModel(user.scratchFile("t.cc"))->file.bytes) != readFile(user.document().path()));
        QVERIFY(user.window.close());
    }

    void asksBeforeUnsavedTrainingIsDropped() {
        WindowDriver user;
        openForTraining(user, "1");
        user.clickButton("Start or stop training");
        const std::vector<float> losses = lossesOf(user);
        const Path other = sourcePath("sample_models/chain.circle");
        user.withAnswer(QMessageBox::Cancel, [&] { user.window.close(); });
        user.withAnswer(QMessageBox::Cancel, [&] { user.drop(other); });
        user.withAnswer(QMessageBox::Cancel, [&] { user.clickButton("Start or stop training"); });
        QVERIFY(user.window.isVisible() && user.document().path() != other);
        QCOMPARE(lossesOf(user), losses);
        user.withAnswer(QMessageBox::Discard, [&] { user.drop(other); });
        QCOMPARE(user.document().path(), other);
        QVERIFY(lossesOf(user).empty());
    }

    void savesARunningTrainingOnTheWayOut() {
        WindowDriver user;
        openForTraining(user, "1000000");
        user.find<QPushButton>("Start or stop training").click();
        QTRY_VERIFY(!lossesOf(user).empty());
        const Path file = user.scratchFile("t.circle");
        user.withFileAnswer(file, [&] { user.withAnswer(QMessageBox::Save, [&] { user.window.close(); }); });
        QVERIFY(!user.window.isVisible());
        QVERIFY(readFile(file) != readFile(user.document().path()));
    }

    void savesNoWeightsOfAPlanWithAMemoryError() {
        WindowDriver user;
        writeFile(user.scratchFile("g_x.npy"),
                  npyOf(arrayOf(ElementType::Float32, {1, 10}, std::vector(10, 0.1))));
        writeFile(user.scratchFile("g_y.npy"),
                  npyOf(arrayOf(ElementType::Float32, {1, 3}, std::vector(3, 0.1))));
        user.openContent("g.circle", gatedModelFile(),
                         {.training = {.mode = Mode::Training, .trainLayers = 2}});
        user.clickTab("Loss");
        user.clickButton("Start or stop training");
        QCOMPARE(lossesOf(user).size(), 30U);
        user.withFileAnswer(user.scratchFile("t.circle"), [&] { user.clickButton("Save trained model"); });
        VERIFY_CONTAINS(user.window.error(), "memory error");
        QVERIFY(!exists(user.scratchFile("t.circle")));
    }
};

const Suite<TrainingPageTest> trainingPageTest;

}  // namespace arenascope::testing

#include "training_page_test.moc"

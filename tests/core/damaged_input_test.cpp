#include <QDir>
#include <random>

#include "tests/fuzz/readers.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Most telling under the sanitizers: no input may do anything but work, or fail with the product's own
/// error.
class DamagedInputTest : public QObject {
    Q_OBJECT

    static bool accepts(std::string_view reader, std::string_view input) {
        return feedReader(reader, input, sourcePath("sample_models"));
    }

private slots:
    void refusesTheKeptCases() {
        const QFileInfoList cases = QDir(sourcePath("tests/fuzz/cases").c_str()).entryInfoList(QDir::Files);
        QVERIFY(!cases.isEmpty());
        for (const QFileInfo& file : cases) {
            QVERIFY2(!accepts(file.suffix().toStdString(), readFile(file.filePath().toStdString())),
                     qPrintable(file.fileName()));
        }
    }

    void survivesChangedBytesInAModel() {
        const std::string sound = readFile(sourcePath("sample_models/shapes.circle"));
        QVERIFY(accepts("model", sound));
        std::mt19937 random(1);
        int refused = 0;
        for (int round = 0; round < 150; ++round) {
            std::string changed = sound;
            changed[random() % 1500] = static_cast<char>(random());
            refused += accepts("model", changed) ? 0 : 1;
        }
        QVERIFY(refused > 30);
    }
};

const Suite<DamagedInputTest> damagedInputTest;

}  // namespace arenascope::testing

#include "damaged_input_test.moc"

#include <QDir>

#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/fuzz/mutations.h"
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

    void survivesChangedCustomOperators() {
        std::minstd_rand random(1);
        int accepted = 0;
        constexpr int rounds = 400;
        for (int round = 0; round < rounds; ++round) {
            std::string input(5, '\0');
            std::ranges::generate(input, [&] { return static_cast<char>(random() >> 8); });
            accepted += accepts("custom", input) ? 1 : 0;
        }
        QVERIFY2(accepted > 0 && accepted < rounds, qPrintable(QString::number(accepted)));
    }

    void survivesChanges_data() {
        QTest::addColumn<std::string>("sound");
        const Path model = sourcePath("sample_models/shapes.circle");
        QTest::newRow("model") << readFile(model);
        QTest::newRow("plan") << planJson(*planModel(loadModel(model), {}));
        QTest::newRow("csv") << std::string("id,lower,upper,size,offset\na,0,2,8,\nb,1,3,4,16\n");
    }

    void survivesChanges() {
        QFETCH(const std::string, sound);
        const std::string_view reader = QTest::currentDataTag();
        QVERIFY(accepts(reader, sound));
        constexpr int rounds = 60;
        std::minstd_rand random(1);
        int refused = 0;
        for (int round = 0; round < rounds; ++round) {
            std::string changed = sound;
            mutateFor(reader, changed, random);
            refused += accepts(reader, changed) ? 0 : 1;
        }
        QVERIFY2(refused > 0 && refused < rounds, qPrintable(QString::number(refused)));
    }
};

const Suite<DamagedInputTest> damagedInputTest;

}  // namespace arenascope::testing

#include "damaged_input_test.moc"

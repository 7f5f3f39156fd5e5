#include "core/formats/training_config.h"

#include <QTemporaryDir>

#include "core/base/files.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TrainingConfigTest : public QObject {
    Q_OBJECT

private slots:
    void readsAListAsPeopleTypeIt() {
        for (const char* text : {"3:bias,5:all", " 5 , 3 : BIAS ,", "3:bias;5;5"}) {
            QCOMPARE(trainableOpsText(parseTrainableOps(text)), "3:bias,5:all");
        }
    }

    void refusesWhatIsNoList() {
        VERIFY_CONTAINS(errorOf([] { parseTrainableOps("3:top"); }), "choose from all, bias, upper, lower");
        VERIFY_CONTAINS(errorOf([] { parseTrainableOps("3:bias,3"); }), "both bias and all");
        VERIFY_CONTAINS(errorOf([] { parseTrainableOps("-1"); }), "no operator -1");
        VERIFY_CONTAINS(errorOf([] { parseTrainableOps("missing.bin"); }),
                        "'missing.bin' is neither a file nor a list");
    }

    void writesAndReadsTheBinaryFile() {
        const TrainableOps operators = parseTrainableOps("3:bias,260:lower");
        const std::string bytes = trainingConfigBytes(operators);
        QCOMPARE(QByteArray::fromStdString(bytes).toHex(' '), "1d 00 01 00 02 00 00 00 03 00 04 01 01 03");
        const QTemporaryDir folder;
        const std::string path = folder.filePath("config.bin").toStdString();
        writeFile(path, bytes);
        QCOMPARE(parseTrainableOps(path), operators);
    }

    void refusesADamagedFile() {
        std::string bytes = trainingConfigBytes(parseTrainableOps("3,5"));
        for (std::size_t length = 0; length < bytes.size(); ++length) {
            VERIFY_CONTAINS(errorOf([&] { parseTrainingConfig(asData(bytes).first(length)); }),
                            "the file ends");
        }
        bytes.back() = 4;
        VERIFY_CONTAINS(errorOf([&] { parseTrainingConfig(asData(bytes)); }),
                        "operator 5 has the unknown mode 4");
    }
};

const Suite<TrainingConfigTest> trainingConfigTest;

}  // namespace arenascope::testing

#include "training_config_test.moc"

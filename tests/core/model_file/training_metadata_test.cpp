#include "core/model_file/training_metadata.h"

#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"
#include "tests/support/training_entry.h"

namespace arenascope::testing {

class TrainingMetadataTest : public QObject {
    Q_OBJECT

    static std::optional<TrainingMetadata> readEntry(const std::string& entry) {
        Model model = *denseChain({4, 4, 2});
        model.metadata["CIRCLE_TRAINING"] = asData(entry);
        return readTrainingMetadata(model);
    }

private slots:
    void readsTheSettings() {
        QVERIFY(!readTrainingMetadata(*denseChain({4, 2})));
        const auto metadata = readEntry(adamTrainingEntry(1));
        QCOMPARE(metadata->optimizer, Optimizer::Adam);
        QCOMPARE(metadata->learningRate, 0.25F);
        QVERIFY(!metadata->beta1);
        QCOMPARE(metadata->loss, Loss::MeanSquaredError);
        QCOMPARE(metadata->batch, 32);
        QVERIFY(!metadata->epochs);
        QCOMPARE(metadata->trainableOps, (TrainableOps{{OperatorIndex(1), TrainedPart::All}}));
    }

    void refusesAnOperatorThatTheModelLacks() {
        VERIFY_CONTAINS(errorOf([] { readEntry(adamTrainingEntry(2)); }),
                        "built.circle: the metadata CIRCLE_TRAINING: it trains operator 2");
    }

    void refusesADamagedEntry() {
        const std::string entry = adamTrainingEntry(1);
        for (std::size_t length = 0; length < entry.size() - 3; ++length) {
            VERIFY_CONTAINS(errorOf([&] { readEntry(entry.substr(0, length)); }), "CIRCLE_TRAINING");
        }
        std::string misdirected = entry;
        misdirected[1] = '\x7f';
        VERIFY_CONTAINS(errorOf([&] { readEntry(misdirected); }), "it is damaged");
    }
};

const Suite<TrainingMetadataTest> trainingMetadataTest;

}  // namespace arenascope::testing

#include "training_metadata_test.moc"

#include "core/ir/training_metadata.h"

#include <flatbuffers/flatbuffers.h>

#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TrainingMetadataTest : public QObject {
    Q_OBJECT

    static std::string adamEntry(std::int32_t trainedOperator) {
        const auto field = flatbuffers::FieldIndexToOffset;
        flatbuffers::FlatBufferBuilder builder;
        const auto operators = builder.CreateVector(&trainedOperator, 1);
        const auto optionsStart = builder.StartTable();
        builder.AddElement(field(0), 0.25F, 0.0F);
        const flatbuffers::Offset<void> options(builder.EndTable(optionsStart));
        const auto rootStart = builder.StartTable();
        builder.AddElement<std::int8_t>(field(1), 1, 0);
        builder.AddElement<std::uint8_t>(field(2), 2, 0);
        builder.AddOffset(field(3), options);
        builder.AddElement<std::int8_t>(field(4), 2, 0);
        builder.AddElement<std::int32_t>(field(8), 32, 0);
        builder.AddOffset(field(10), operators);
        builder.Finish(flatbuffers::Offset<void>(builder.EndTable(rootStart)), "CTR0");
        return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
    }

    static std::optional<TrainingMetadata> readEntry(const std::string& entry) {
        Model model = *denseChain({4, 4, 2});
        model.metadata["CIRCLE_TRAINING"] = asData(entry);
        return readTrainingMetadata(model);
    }

private slots:
    void readsTheSettings() {
        QVERIFY(!readTrainingMetadata(*denseChain({4, 2})));
        const auto metadata = readEntry(adamEntry(1));
        QCOMPARE(metadata->optimizer, Optimizer::Adam);
        QCOMPARE(metadata->learningRate, 0.25F);
        QVERIFY(!metadata->beta1);
        QCOMPARE(metadata->loss, Loss::MeanSquaredError);
        QCOMPARE(metadata->batch, 32);
        QVERIFY(!metadata->epochs);
        QCOMPARE(metadata->trainableOps, (TrainableOps{{OperatorIndex(1), TrainedPart::All}}));
    }

    void refusesAnOperatorThatTheModelLacks() {
        VERIFY_CONTAINS(errorOf([] { readEntry(adamEntry(2)); }),
                        "built.circle: the metadata CIRCLE_TRAINING: it trains operator 2");
    }

    void refusesADamagedEntry() {
        const std::string entry = adamEntry(1);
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

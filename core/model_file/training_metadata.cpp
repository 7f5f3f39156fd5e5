#include "core/model_file/training_metadata.h"

#include <cmath>
#include <flatbuffers/flatbuffers.h>

#include "core/model_file/flat_view.h"

namespace arenascope {
namespace {

constexpr const char* trainingIdentifier = "CTR0";

namespace training_slot {
constexpr int optimizer = 1;
constexpr int optimizerOptions = 3;
constexpr int loss = 4;
constexpr int lossOptions = 6;
constexpr int epochs = 7;
constexpr int batch = 8;
constexpr int reduction = 9;
constexpr int trainableOps = 10;
}  // namespace training_slot

enum class StoredLoss : std::int8_t { SparseCrossEntropy, CrossEntropy, MeanSquaredError };

/// A table whose fields are verified as they are read. An absent table has only zero fields.
class VerifiedTable {
public:
    VerifiedTable(flatbuffers::Verifier& verifier, const flatbuffers::Table* table)
        : verifier_(verifier), table_(table) {
        requireSound(table == nullptr || table->VerifyTableStart(verifier));
    }

    template <typename Number>
    [[nodiscard]] Number number(int slot) const {
        if (table_ == nullptr) {
            return 0;
        }
        requireSound(table_->VerifyField<Number>(verifier_, fieldOf(slot), sizeof(Number)));
        return table_->GetField<Number>(fieldOf(slot), 0);
    }

    /// Absent if zero.
    template <typename Number>
    [[nodiscard]] std::optional<Number> positive(int slot, std::string_view what) const {
        const auto value = number<Number>(slot);
        require(value >= 0 && std::isfinite(value), "the {} is {}", what, value);
        return value > 0 ? std::optional(value) : std::nullopt;
    }

    [[nodiscard]] VerifiedTable table(int slot) const {
        return {verifier_, pointer<flatbuffers::Table>(slot)};
    }

    [[nodiscard]] std::vector<std::int32_t> integers(int slot) const {
        const auto* list = pointer<flatbuffers::Vector<std::int32_t>>(slot);
        requireSound(verifier_.VerifyVector(list));
        return list == nullptr ? std::vector<std::int32_t>() : std::vector(list->begin(), list->end());
    }

    static void requireSound(bool verified) { require(verified, "it is damaged"); }

private:
    static flatbuffers::voffset_t fieldOf(int slot) {
        return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(slot));
    }

    template <typename Target>
    [[nodiscard]] const Target* pointer(int slot) const {
        requireSound(table_->VerifyOffset(verifier_, fieldOf(slot)));
        return table_->GetPointer<const Target*>(fieldOf(slot));
    }

    flatbuffers::Verifier& verifier_;
    const flatbuffers::Table* table_;
};

void readStoredOptimizer(const VerifiedTable& root, TrainingMetadata& metadata) {
    const auto optimizer = root.number<std::uint8_t>(training_slot::optimizer);
    require(optimizer <= 1, "optimizer {} is unknown", optimizer);
    metadata.optimizer = optimizer == 0 ? Optimizer::Sgd : Optimizer::Adam;
    const VerifiedTable options = root.table(training_slot::optimizerOptions);
    metadata.learningRate = options.positive<float>(0, "learning rate");
    metadata.beta1 = options.positive<float>(1, "first beta");
    metadata.beta2 = options.positive<float>(2, "second beta");
    metadata.epsilon = options.positive<float>(3, "epsilon");
}

void readStoredLoss(const VerifiedTable& root, TrainingMetadata& metadata) {
    const auto code = root.number<std::uint8_t>(training_slot::loss);
    require(code <= static_cast<std::uint8_t>(StoredLoss::MeanSquaredError), "loss {} is unknown", code);
    const auto loss = static_cast<StoredLoss>(code);
    metadata.loss = loss == StoredLoss::MeanSquaredError ? Loss::MeanSquaredError : Loss::CrossEntropy;
    metadata.sparseTargets = loss == StoredLoss::SparseCrossEntropy;
    metadata.fromLogits = root.table(training_slot::lossOptions).number<std::uint8_t>(0) != 0;
    metadata.sumsOverBatch = root.number<std::uint8_t>(training_slot::reduction) == 1;
}

TrainingMetadata parseTrainingEntry(ConstData entry, const Graph& graph) {
    VerifiedTable::requireSound(entry.size() >
                                    sizeof(flatbuffers::uoffset_t) + flatbuffers::kFileIdentifierLength &&
                                entry.size() < FLATBUFFERS_MAX_BUFFER_SIZE);
    const SharedData aligned = copyToSharedData(entry);
    const auto* bytes = viewAs<std::uint8_t>(aligned.bytes).data();
    require(flatbuffers::BufferHasIdentifier(bytes, trainingIdentifier), "it lacks the identifier {}",
            trainingIdentifier);
    flatbuffers::Verifier verifier(bytes, entry.size());
    VerifiedTable::requireSound(verifier.VerifyOffset(0) != 0);
    const VerifiedTable root(verifier, flatbuffers::GetRoot<flatbuffers::Table>(bytes));

    TrainingMetadata metadata;
    readStoredOptimizer(root, metadata);
    readStoredLoss(root, metadata);
    metadata.epochs = root.positive<std::int32_t>(training_slot::epochs, "number of epochs");
    metadata.batch = root.positive<std::int32_t>(training_slot::batch, "batch size");
    for (const std::int32_t op : root.integers(training_slot::trainableOps)) {
        require(graph.operators.has(OperatorIndex(op)), "it trains operator {}, but the model has {}", op,
                counted(std::ssize(graph.operators), "operator"));
        metadata.trainableOps[OperatorIndex(op)] = TrainedPart::All;
    }
    return metadata;
}

}  // namespace

std::string withRenumberedOperators(ConstData entry,
                                    const IndexedVector<OperatorIndex, OperatorIndex>& newIndexes) {
    const FlatView old(entry);
    const FlatView::Elements list = old.elements(old.root(), training_slot::trainableOps);
    std::string renumbered(asText(entry));
    std::size_t kept = 0;
    for (std::size_t index = 0; index < list.count; ++index) {
        const OperatorIndex op(old.get<std::int32_t>(list.first + 4 * index));
        if (const OperatorIndex now = newIndexes.has(op) ? newIndexes[op] : op; now.valid()) {
            storeAt(renumbered, list.first + 4 * kept++, now.value);
        }
    }
    if (kept < list.count) {
        storeAt(renumbered, list.first - 4, static_cast<std::uint32_t>(kept));
    }
    return renumbered;
}

std::optional<TrainingMetadata> readTrainingMetadata(const Model& model) {
    const auto entry = model.metadata.find(trainingEntryName);
    if (entry == model.metadata.end()) {
        return std::nullopt;
    }
    return within(fmt::format("{}: the metadata {}", model.name, trainingEntryName),
                  [&] { return parseTrainingEntry(entry->second, model.graphs[mainGraph]); });
}

}  // namespace arenascope

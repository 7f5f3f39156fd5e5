#include "core/model_file/model_reader.h"

#include <model_generated.h>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/ir/compression.h"
#include "core/model_file/model_source.h"
#include "core/model_file/option_fields.h"
#include "core/model_file/package.h"
#include "core/model_file/structure_check.h"

namespace arenascope {
namespace {

template <typename T>
const flatbuffers::Vector<T>& orEmpty(const flatbuffers::Vector<T>* vector) {
    static constexpr flatbuffers::uoffset_t noElements = 0;
    return vector != nullptr ? *vector : *reinterpret_cast<const flatbuffers::Vector<T>*>(&noElements);
}

class ModelReader {
public:
    /// The verifier cannot take 2 GiB. Only constants lie past that, and `dataOf` checks those.
    ModelReader(ConstData file, ModelFormat format)
        : file_(file),
          format_(format),
          structureSize_(std::min<std::size_t>(file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1)),
          verifier_(reinterpret_cast<const std::uint8_t*>(file.data()), structureSize_, 64,
                    static_cast<flatbuffers::uoffset_t>(structureSize_ / 2)) {}

    void read(Model& model) {
        require(verifier_.VerifyBuffer<schema::Model>(nullptr),
                "the file is damaged or cut short: its {} do not hold a whole model",
                counted(std::ssize(file_), "byte"));
        root_ = schema::GetModel(file_.data());
        require(orEmpty(root_->graphs()).size() > 0, "the model has no subgraph");
        for (const schema::Graph* graph : *root_->graphs()) {
            const GraphIndex index = model.graphs.nextIndex();
            model.graphs.add(index == mainGraph ? readGraph(*graph)
                                                : within(fmt::format("subgraph {}", index),
                                                         [&] { return readGraph(*graph); }));
        }
        for (const schema::Metadata* entry : orEmpty(root_->metadata())) {
            const std::string name = text(entry->name());
            // Of two offline plans, TFLite Micro takes the last.
            model.metadata.insert_or_assign(
                name, within("metadata '" + name + "'", [&] { return dataOf(bufferAt(entry->buffer())); }));
        }
        if (const auto found = model.metadata.find(std::string(compressionMetadataName));
            found != model.metadata.end()) {
            within(compressionMetadataName, [&] { readLookupTables(model, found->second); });
        }
        for (const schema::Signature* signature : orEmpty(root_->signatures())) {
            model.signatures.push_back({text(signature->name()), GraphIndex(signature->graph()),
                                        namedTensors(signature->inputs()),
                                        namedTensors(signature->outputs())});
        }
    }

private:
    /// Tables may share a vector, so a small file could unfold to any size.
    void countCopied(std::size_t bytes) {
        constexpr std::size_t allowedGrowth = 16;
        copied_ += bytes;
        require(copied_ / allowedGrowth <= structureSize_, "the file repeats its own parts too often");
    }

    template <typename Container, typename T>
    Container copy(const flatbuffers::Vector<T>* vector) {
        const auto& elements = orEmpty(vector);
        countCopied(elements.size() * sizeof(T));
        return Container(elements.data(), elements.data() + elements.size());
    }

    std::string text(const flatbuffers::String* string) { return copy<std::string, char>(string); }

    std::vector<TensorIndex> indexes(const flatbuffers::Vector<std::int32_t>* vector) {
        return copy<std::vector<TensorIndex>>(vector);
    }

    std::map<std::string, TensorIndex> namedTensors(
        const flatbuffers::Vector<flatbuffers::Offset<schema::NamedTensor>>* entries) {
        std::map<std::string, TensorIndex> byName;
        for (const schema::NamedTensor* entry : orEmpty(entries)) {
            byName[text(entry->name())] = TensorIndex(entry->tensor());
        }
        return byName;
    }

    /// Null for buffer 0 of a file that has none.
    [[nodiscard]] const schema::Buffer* bufferAt(std::uint32_t index) const {
        const auto& buffers = orEmpty(root_->buffers());
        require(index < buffers.size() || index == 0, "it names buffer {}, but the file has {}", index,
                buffers.size());
        return index < buffers.size() ? buffers.Get(index) : nullptr;
    }

    [[nodiscard]] ConstData dataOf(const schema::Buffer* buffer) const {
        if (buffer == nullptr) {
            return {};
        }
        if (const auto& inside = orEmpty(buffer->data()); inside.size() > 0 || buffer->offset() <= 1) {
            return std::as_bytes(std::span(inside.data(), inside.size()));
        }
        require(buffer->offset() <= file_.size() && buffer->size() <= file_.size() - buffer->offset(),
                "its {} bytes at offset {} lie past the end of the file, which has {}", buffer->size(),
                buffer->offset(), file_.size());
        return file_.subspan(buffer->offset(), buffer->size());
    }

    void readLookupTables(Model& model, ConstData metadata) const {
        const SharedData aligned = copyToSharedData(metadata);
        flatbuffers::Verifier verifier(viewAs<std::uint8_t>(aligned.bytes).data(), metadata.size(), 64,
                                       static_cast<flatbuffers::uoffset_t>(metadata.size()));
        require(verifier.VerifyBuffer<schema::Compression>(nullptr), "it is damaged");
        const auto* root = flatbuffers::GetRoot<schema::Compression>(aligned.bytes.data());
        require(root->version() <= 1, "it has version {}, and only version 1 is known", root->version());
        const auto& graphs = orEmpty(root->graphs());
        for (std::uint32_t number = 0; number < graphs.size(); ++number) {
            for (const schema::CompressedTensor* entry : orEmpty(graphs.Get(number)->tensors())) {
                const GraphIndex graph(number);
                const TensorIndex index(entry->tensor());
                require(model.graphs.has(graph) && model.graphs[graph].tensors.has(index),
                        "it names tensor {} of subgraph {}, which the model lacks", index, graph);
                Tensor& tensor = model.graphs[graph].tensors[index];
                tensor.lookupTable =
                    LookupTable{dataOf(bufferAt(entry->value_buffer())), entry->index_bits()};
                tensor.encoded = true;
            }
        }
    }

    [[nodiscard]] ElementType typeOf(const schema::Tensor& stored) const {
        return format_ == ModelFormat::Tflite && stored.type() == tfliteUInt4
                   ? ElementType::UInt4
                   : static_cast<ElementType>(stored.type());
    }

    /// tflite keeps an external buffer's id in the field where circle keeps a kind of compression.
    [[nodiscard]] bool isExternal(const schema::Tensor& stored) const {
        if (format_ != ModelFormat::Tflite) {
            return false;
        }
        const auto& table = reinterpret_cast<const flatbuffers::Table&>(stored);
        require(table.VerifyField<std::uint32_t>(verifier_, schema::Tensor::VT_COMPRESSION,
                                                 sizeof(std::uint32_t)),
                "its external buffer is damaged");
        return table.GetField<std::uint32_t>(schema::Tensor::VT_COMPRESSION, 0) != 0;
    }

    /// The two formats number the kinds of details differently.
    void readDetails(const schema::Quantization& stored, Tensor& tensor) const {
        const bool isCircle = format_ == ModelFormat::Circle;
        const auto* details = reinterpret_cast<const flatbuffers::Table*>(stored.details());
        const auto field = [&](flatbuffers::voffset_t position) {
            const flatbuffers::voffset_t offset = flatbuffers::FieldIndexToOffset(position);
            require(details != nullptr &&
                        details->VerifyField<std::int32_t>(verifier_, offset, sizeof(std::int32_t)),
                    "its quantisation is damaged");
            return details->GetField<std::int32_t>(offset, 0);
        };
        tensor.encoded = tensor.encoded || stored.details_kind() != 0;
        if (stored.details_kind() == (isCircle ? 3 : 2)) {
            tensor.blockScales = BlockScales{field(2), {field(0)}, {field(1)}};
            tensor.quantization = {};
        } else if (isCircle && stored.details_kind() == 2) {
            tensor.blockAxis = field(0);
        }
    }

    Tensor readTensor(const schema::Tensor& stored) {
        Tensor tensor{.name = text(stored.name()),
                      .type = typeOf(stored),
                      .shape = copy<Shape>(stored.shape()),
                      .signature = copy<Shape>(stored.signature()),
                      .variable = stored.variable(),
                      .encoded = stored.sparsity() != nullptr || stored.compression() != 0,
                      .fileBuffer = stored.buffer()};
        if (const schema::Quantization* quantization = stored.quantization()) {
            tensor.quantization = {copy<std::vector<float>>(quantization->scales()),
                                   copy<std::vector<std::int64_t>>(quantization->zero_points()),
                                   quantization->axis()};
            readDetails(*quantization, tensor);
        }
        if (isExternal(stored)) {
            tensor.external = tensor.encoded = tensor.storedAfterFlatbuffer = true;
            return tensor;
        }
        const schema::Buffer* buffer = bufferAt(stored.buffer());
        tensor.data = dataOf(buffer);
        tensor.hasDataVector = buffer != nullptr && buffer->data() != nullptr;
        tensor.storedAfterFlatbuffer = tensor.isConstant() && orEmpty(buffer->data()).size() == 0;
        return tensor;
    }

    Operator readOperator(const schema::Operator& stored) {
        const auto& codes = orEmpty(root_->codes());
        require(stored.code_index() < codes.size(), "it names operator code {}, but the file has {}",
                stored.code_index(), codes.size());
        const schema::OperatorCode& entry = *codes.Get(stored.code_index());
        const bool shortCodeRules = entry.short_code() < 0 || entry.code() == 0;
        const auto code = static_cast<OpCode>(shortCodeRules ? entry.short_code() : entry.code());
        const bool isStablehlo = hasStablehloOptions(code);
        const std::uint8_t kind = isStablehlo ? stored.stablehlo_options_kind() : stored.options_kind();
        const void* table =
            isStablehlo ? static_cast<const void*>(stored.stablehlo_options()) : stored.options();
        OperatorOptions options =
            readOptions(code, kind, static_cast<const flatbuffers::Table*>(table), verifier_);
        countCopied(options.container.size() + options.sharedName.size());
        const auto& custom = orEmpty(stored.custom_options());
        return {code,
                indexes(stored.inputs()),
                indexes(stored.outputs()),
                std::move(options),
                indexes(stored.intermediates()),
                text(entry.custom_name()),
                std::as_bytes(std::span(custom.data(), custom.size()))};
    }

    Graph readGraph(const schema::Graph& stored) {
        const auto& tensors = orEmpty(stored.tensors());
        const auto& operators = orEmpty(stored.operators());
        tensorCount_ += tensors.size();
        operatorCount_ += operators.size();
        require(tensorCount_ <= limits::tensors, "the model has more than the limit of {}",
                counted(limits::tensors, "tensor"));
        require(operatorCount_ <= limits::operators, "the model has more than the limit of {}",
                counted(limits::operators, "operator"));
        Graph graph{.name = text(stored.name()),
                    .inputs = indexes(stored.inputs()),
                    .outputs = indexes(stored.outputs())};
        graph.tensors.reserve(tensors.size());
        for (const schema::Tensor* tensor : tensors) {
            within([&] { return fmt::format("tensor {}", graph.tensors.size()); },
                   [&] { graph.tensors.add(readTensor(*tensor)); });
        }
        graph.operators.reserve(operators.size());
        for (const schema::Operator* op : operators) {
            within([&] { return fmt::format("operator {}", graph.operators.size()); },
                   [&] { graph.operators.add(readOperator(*op)); });
        }
        return graph;
    }

    ConstData file_;
    ModelFormat format_;
    std::size_t structureSize_;
    flatbuffers::Verifier verifier_;
    const schema::Model* root_ = nullptr;
    std::size_t copied_ = 0;
    std::int64_t tensorCount_ = 0;
    std::int64_t operatorCount_ = 0;
};

}  // namespace

ModelPtr parseModel(SharedData file, const std::string& name) {
    auto model = std::make_shared<Model>(Model{.name = name, .file = std::move(file)});
    within(name, [&] {
        model->format = formatOf(model->file.bytes);
        ModelReader(model->file.bytes, model->format).read(*model);
        validateStructure(*model);
    });
    return model;
}

ModelPtr loadModel(const Path& path, FileAccess access) {
    if (!std::filesystem::is_directory(path)) {
        return parseModel(flatbufferIn(path, access), path.filename().string());
    }
    const Manifest manifest = readManifest(path);
    std::vector<ModelPtr> members;
    members.reserve(manifest.models.size());
    for (const Path& file : manifest.models) {
        members.push_back(parseModel(flatbufferIn(file, access), file.filename().string()));
    }
    auto model =
        std::make_shared<Model>(members.size() == 1 ? *members.front() : joinedPackage(manifest, members));
    model->isInPackage = true;
    model->packageConfig = manifest.config;
    return model;
}

}  // namespace arenascope

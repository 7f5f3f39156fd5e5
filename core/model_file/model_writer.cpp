#include "core/model_file/model_writer.h"

#include <model_generated.h>

#include "core/base/error.h"
#include "core/ir/compression.h"
#include "core/model_file/buffer_list.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/option_fields.h"

namespace arenascope {

namespace {

class ModelWriter {
    using Link = TableWriter::Link;
    using Fields = TableWriter::Fields;
    using Position = TableWriter::Position;
    using OldTable = std::optional<Position>;

public:
    ModelWriter(const Model& model, const Model& original, OriginalBytes treatment)
        : model_(model),
          original_(original),
          file_(original.file.bytes, treatment),
          old_(file_.original()),
          root_(original.file.bytes.empty() ? OldTable() : old_.root()),
          buffers_(file_, model, original, treatment) {
        for (const Position graph : oldTables(root_, schema::Model::VT_GRAPHS)) {
            oldGraphs_.add({graph, oldTables(graph, schema::Graph::VT_TENSORS),
                            oldTables(graph, schema::Graph::VT_OPERATORS)});
        }
        for (const Position code : oldTables(root_, schema::Model::VT_CODES)) {
            codes_.push_back(file_.table(tableLayout("OperatorCode"), code, {}));
        }
    }

    std::string write(IndexedVector<GraphIndex, GraphSources> sources) && {
        using Root = schema::Model;
        sources.resize(model_.graphs.size());
        std::vector<Link> graphs;
        for (const GraphIndex index : model_.graphs.indexes()) {
            graphs.push_back(writeGraph(model_.graphs[index], sources[index]));
        }
        const bool isCircle = model_.format == ModelFormat::Circle;
        Fields root;
        if (!root_) {
            root = {{Root::VT_VERSION, isCircle ? 0 : 3},
                    {Root::VT_DESCRIPTION, file_.text("made by arenascope")}};
        }
        file_.setList(root, root_, Root::VT_GRAPHS, graphs);
        file_.setList(root, root_, Root::VT_METADATA, writeMetadata(sources));
        file_.setList(root, root_, Root::VT_SIGNATURES, writeSignatures());
        file_.setList(root, root_, Root::VT_CODES, codes_);
        file_.setList(root, root_, Root::VT_BUFFERS, buffers_.tables());
        const Link table = file_.table(tableLayout("Model"), root_, root);
        return std::move(file_).finish(table, isCircle ? "CIR0" : "TFL3");
    }

private:
    struct OldGraph {
        Position table;
        std::vector<Position> tensors;
        std::vector<Position> operators;
    };

    [[nodiscard]] std::vector<Position> oldTables(OldTable table, FieldNumber field) const {
        return table ? old_.tables(*table, field) : std::vector<Position>();
    }

    Link indexes(const std::vector<TensorIndex>& tensors) {
        std::vector<std::int32_t> values(tensors.size());
        std::ranges::transform(tensors, values.begin(), &TensorIndex::value);
        return file_.integers(values);
    }

    std::uint32_t codeFor(const Operator& op, std::int32_t version) {
        using Code = schema::OperatorCode;
        const auto [known, isNew] = codeOf_.emplace(std::pair(op.typeName(), version), codes_.size());
        if (isNew) {
            const auto code = static_cast<std::int32_t>(op.code);
            constexpr std::int32_t largestShortCode = 127;
            codes_.push_back(file_.table(
                tableLayout("OperatorCode"), {},
                {{Code::VT_SHORT_CODE, static_cast<std::int8_t>(std::min(code, largestShortCode))},
                 {Code::VT_CUSTOM_NAME, op.customName.empty() ? Link() : file_.text(op.customName)},
                 {Code::VT_VERSION, version},
                 {Code::VT_CODE, code}}));
        }
        return known->second;
    }

    Link writeQuantization(const Quantization& quantization) {
        using Stored = schema::Quantization;
        const auto& [scales, zeroPoints, axis] = quantization;
        Link& known = quantizations_[{scales, zeroPoints, axis}];
        if (known.IsNull() && quantization.present()) {
            known = file_.table(
                tableLayout("Quantization"), {},
                {{Stored::VT_SCALES, file_.vector(std::as_bytes(std::span(scales)), sizeof(float))},
                 {Stored::VT_ZERO_POINTS,
                  file_.vector(std::as_bytes(std::span(zeroPoints)), sizeof(std::int64_t))},
                 {Stored::VT_AXIS, axis}});
        }
        return known;
    }

    Link writeBlockScales(const BlockScales& blocks) {
        using Stored = schema::Quantization;
        const Link details =
            file_.table(tableLayout("Opaque"), {},
                        {{0, blocks.scales.tensor}, {1, blocks.zeroPoints.tensor}, {2, blocks.length}});
        const std::uint8_t kind = model_.format == ModelFormat::Circle ? 3 : 2;
        return file_.table(tableLayout("Quantization"), {},
                           {{Stored::VT_DETAILS_KIND, kind}, {Stored::VT_DETAILS, details}});
    }

    Link writeTensor(const Tensor& tensor, Source<TensorIndex> source) {
        using Stored = schema::Tensor;
        static const Tensor blank;
        static const TableLayout& layout = tableLayout("Tensor");
        const bool isNew = !source.graph.valid();
        const Tensor& was = isNew ? blank : original_.graphs[source.graph].tensors[source.index];
        Fields changes;
        if (isNew || tensor.shape != was.shape) {
            changes[Stored::VT_SHAPE] = file_.integers(tensor.shape);
        }
        if (tensor.type != was.type) {
            const bool isRenumbered =
                tensor.type == ElementType::UInt4 && model_.format == ModelFormat::Tflite;
            changes[Stored::VT_TYPE] = isRenumbered ? tfliteUInt4 : static_cast<std::int8_t>(tensor.type);
        }
        if (tensor.data.data() != was.data.data()) {
            if (const std::uint32_t buffer = buffers_.indexOf(tensor.data, was.fileBuffer);
                buffer != was.fileBuffer) {
                changes[Stored::VT_BUFFER] = buffer;
            }
        }
        if (isNew || tensor.name != was.name) {
            changes[Stored::VT_NAME] = file_.text(tensor.name);
        }
        if (isNew && tensor.blockScales) {
            changes[Stored::VT_QUANTIZATION] = writeBlockScales(*tensor.blockScales);
        } else if (tensor.quantization != was.quantization) {
            changes[Stored::VT_QUANTIZATION] = writeQuantization(tensor.quantization);
        }
        if (tensor.variable != was.variable) {
            changes[Stored::VT_VARIABLE] = tensor.variable;
        }
        if (tensor.signature != was.signature) {
            changes[Stored::VT_SIGNATURE] =
                tensor.signature.empty() ? Link() : file_.integers(tensor.signature);
        }
        return file_.table(
            layout, isNew ? OldTable() : oldGraphs_[source.graph].tensors.at(source.index.value), changes);
    }

    /// The options that we know are written anew, and the others are taken from the old table.
    void setOptions(Fields& changes, const Operator& op, OldTable table) {
        using Stored = schema::Operator;
        const FieldNumber field =
            hasStablehloOptions(op.code) ? Stored::VT_STABLEHLO_OPTIONS : Stored::VT_OPTIONS;
        if (auto [kind, fields] = optionFieldsOf(op, file_); kind != 0) {
            const TableLayout& layout =
                hasStablehloOptions(op.code) ? tableLayout("Opaque") : optionsLayout(kind);
            changes[field.value - 1] = kind;
            changes[field] =
                file_.table(layout, table ? old_.target(*table, field) : table, std::move(fields));
        }
    }

    Link writeOperator(const Operator& op, Source<OperatorIndex> source, std::int32_t version) {
        using Stored = schema::Operator;
        static const Operator blank;
        static const TableLayout& layout = tableLayout("Operator");
        const bool isNew = !source.graph.valid();
        const Operator& was = isNew ? blank : original_.graphs[source.graph].operators[source.index];
        const OldTable table = isNew ? OldTable() : oldGraphs_[source.graph].operators.at(source.index.value);
        require(isNew || op.typeName() == was.typeName(),
                "an edit cannot turn a {} into a {}; it must add a new operator", was.typeName(),
                op.typeName());
        Fields changes;
        if (isNew) {
            changes[Stored::VT_CODE_INDEX] = codeFor(op, version);
            changes[Stored::VT_CUSTOM_OPTIONS] =
                op.customOptions.empty() ? Link() : file_.vector(op.customOptions, 1);
        }
        if (isNew || op.inputs != was.inputs) {
            changes[Stored::VT_INPUTS] = indexes(op.inputs);
        }
        if (isNew || op.outputs != was.outputs) {
            changes[Stored::VT_OUTPUTS] = indexes(op.outputs);
        }
        if (op.intermediates != was.intermediates) {
            changes[Stored::VT_INTERMEDIATES] = indexes(op.intermediates);
        }
        if (isNew || op.options != was.options) {
            setOptions(changes, op, was.options.present ? table : std::nullopt);
        }
        return file_.table(layout, table, changes);
    }

    Link writeGraph(const Graph& graph, GraphSources& sources) {
        using Stored = schema::Graph;
        sources.tensors.resize(graph.tensors.size());
        sources.operators.resize(graph.operators.size());
        sources.versions.resize(graph.operators.size(), 1);
        std::vector<Link> tensors;
        for (const TensorIndex index : graph.tensors.indexes()) {
            tensors.push_back(writeTensor(graph.tensors[index], sources.tensors[index]));
        }
        std::vector<Link> operators;
        for (const OperatorIndex index : graph.operators.indexes()) {
            operators.push_back(
                writeOperator(graph.operators[index], sources.operators[index], sources.versions[index]));
        }
        const OldTable table = sources.graph.valid() ? oldGraphs_[sources.graph].table : OldTable();
        Fields changes;
        file_.setList(changes, table, Stored::VT_TENSORS, tensors);
        file_.setList(changes, table, Stored::VT_OPERATORS, operators);
        if (!table || graph.inputs != original_.graphs[sources.graph].inputs) {
            changes[Stored::VT_INPUTS] = indexes(graph.inputs);
        }
        if (!table || graph.outputs != original_.graphs[sources.graph].outputs) {
            changes[Stored::VT_OUTPUTS] = indexes(graph.outputs);
        }
        if (!table) {
            changes[Stored::VT_NAME] = file_.text(graph.name);
        }
        return file_.table(tableLayout("Graph"), table, changes);
    }

    /// The entry names tensors by their indexes. Empty if the original's still holds, or none is needed.
    std::string renewedCompression(const IndexedVector<GraphIndex, GraphSources>& sources) {
        flatbuffers::FlatBufferBuilder inner;
        std::vector<flatbuffers::Offset<schema::CompressedGraph>> graphs;
        bool hasChanged = false;
        for (const GraphIndex graph : model_.graphs.indexes()) {
            std::vector<flatbuffers::Offset<schema::CompressedTensor>> tensors;
            for (const TensorIndex index : model_.graphs[graph].tensors.indexes()) {
                if (const auto& table = model_.graphs[graph].tensors[index].lookupTable) {
                    tensors.push_back(
                        schema::CreateCompressedTensor(inner, index.value, buffers_.indexOf(table->values),
                                                       static_cast<std::uint8_t>(table->indexBits)));
                    const Source<TensorIndex> source = sources[graph].tensors[index];
                    hasChanged = hasChanged || source.graph != graph || source.index != index;
                }
            }
            graphs.push_back(schema::CreateCompressedGraphDirect(inner, &tensors));
        }
        inner.Finish(schema::CreateCompressionDirect(inner, 1, &graphs));
        return {inner.GetBufferPointer(), inner.GetBufferPointer() + (hasChanged ? inner.GetSize() : 0)};
    }

    std::vector<Link> writeMetadata(const IndexedVector<GraphIndex, GraphSources>& sources) {
        using Stored = schema::Metadata;
        std::map<std::string, ConstData> wanted = model_.metadata;
        if (compression_ = renewedCompression(sources); !compression_.empty()) {
            wanted[std::string(compressionMetadataName)] = asData(compression_);
        }
        // A name may come twice in the file, and then the last counts.
        std::vector<Link> entries;
        for (const Position entry : oldTables(root_, schema::Model::VT_METADATA)) {
            const std::string name(old_.textAt(entry, Stored::VT_NAME));
            if (const auto now = wanted.find(name); now != wanted.end()) {
                const auto former = old_.scalar<std::uint32_t>(entry, Stored::VT_BUFFER);
                const bool isSame = now->second.data() == original_.metadata.at(name).data();
                const std::uint32_t buffer = isSame ? former : buffers_.indexOf(now->second, former);
                entries.push_back(
                    file_.table(tableLayout("Metadata"), entry,
                                buffer == former ? Fields() : Fields{{Stored::VT_BUFFER, buffer}}));
            }
        }
        for (const auto& [name, content] : wanted) {
            if (!original_.metadata.contains(name)) {
                entries.push_back(file_.table(
                    tableLayout("Metadata"), {},
                    {{Stored::VT_NAME, file_.text(name)}, {Stored::VT_BUFFER, buffers_.indexOf(content)}}));
            }
        }
        return entries;
    }

    /// Runtimes list a signature's tensors in the file's order, so that order stays.
    void setNamedTensors(Fields& changes, OldTable signature, FieldNumber field,
                         const std::map<std::string, TensorIndex>& named) {
        using Stored = schema::NamedTensor;
        const TableLayout& layout = tableLayout("NamedTensor");
        std::vector<Link> entries;
        for (const Position entry : oldTables(signature, field)) {
            const std::int32_t tensor = named.at(std::string(old_.textAt(entry, Stored::VT_NAME))).value;
            const bool isSame = tensor == old_.scalar<std::int32_t>(entry, Stored::VT_TENSOR);
            entries.push_back(
                file_.table(layout, entry, isSame ? Fields() : Fields{{Stored::VT_TENSOR, tensor}}));
        }
        for (const auto& [name, tensor] : signature ? std::map<std::string, TensorIndex>() : named) {
            entries.push_back(file_.table(
                layout, {}, {{Stored::VT_NAME, file_.text(name)}, {Stored::VT_TENSOR, tensor.value}}));
        }
        file_.setList(changes, signature, field, entries);
    }

    std::vector<Link> writeSignatures() {
        using Stored = schema::Signature;
        const std::vector<Position> tables = oldTables(root_, schema::Model::VT_SIGNATURES);
        std::vector<Link> signatures;
        for (const Signature& signature : model_.signatures) {
            const OldTable table = signatures.size() < tables.size() ? tables[signatures.size()] : OldTable();
            Fields changes;
            setNamedTensors(changes, table, Stored::VT_INPUTS, signature.inputs);
            setNamedTensors(changes, table, Stored::VT_OUTPUTS, signature.outputs);
            if (!table || signature.graph != original_.signatures[signatures.size()].graph) {
                changes[Stored::VT_NAME] = file_.text(signature.name);
                changes[Stored::VT_GRAPH] = signature.graph.value;
            }
            signatures.push_back(file_.table(tableLayout("Signature"), table, changes));
        }
        return signatures;
    }

    const Model& model_;
    const Model& original_;
    TableWriter file_;
    const FlatView& old_;
    OldTable root_;
    BufferList buffers_;
    IndexedVector<GraphIndex, OldGraph> oldGraphs_;
    std::vector<Link> codes_;
    std::string compression_;
    std::map<std::pair<std::string, std::int32_t>, std::uint32_t> codeOf_;
    std::map<std::tuple<std::vector<float>, std::vector<std::int64_t>, std::int32_t>, Link> quantizations_;
};

}  // namespace

std::string modelFile(const Model& model, const Model& original,
                      IndexedVector<GraphIndex, GraphSources> sources, OriginalBytes treatment) {
    return ModelWriter(model, original, treatment).write(std::move(sources));
}

}  // namespace arenascope

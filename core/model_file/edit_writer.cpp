#include "core/model_file/edit_writer.h"

#include <algorithm>
#include <limits>

#include "core/model_file/far_data.h"
#include "core/model_file/file_extension.h"
#include "core/model_file/option_fields.h"

namespace arenascope {
namespace {

/// The tables of the file format, with the numbers of the fields that an edit changes.
namespace stored {
using Kind = FileExtension::TableKind;

enum ModelField : std::int8_t { Codes = 1, Graphs = 2, Buffers = 4, Metadata = 6, Signatures = 7 };
enum GraphField : std::int8_t { Tensors, GraphInputs, GraphOutputs, Operators };
enum TensorField : std::int8_t { Dims, Type, Buffer, Name, Quantization, Variable, FreeDims = 7 };
enum QuantizationField : std::int8_t { Scales = 2, ZeroPoints = 3, Axis = 6 };
enum OperatorField : std::int8_t { Code, Inputs, Outputs, OptionsKind, Options, Intermediates = 8 };
enum CodeField : std::int8_t { ShortCode, CustomName, Version, LongCode };
enum BufferField : std::int8_t { Data };
enum EntryField : std::int8_t { EntryName, EntryIndex };  ///< Of metadata, and of a signature's tensors.
enum SignatureField : std::int8_t { SignatureInputs, SignatureOutputs };

const Kind model{8, {1, 2, 3, 4, 5, 6, 7}};
const Kind graph{7, {0, 1, 2, 3, 4}};
const Kind tensor{11, {0, 3, 4, 6, 7, 9}};
const Kind op{14, {1, 2, 4, 5, 7, 8, 12}};
const Kind entry{2, {0}};
const Kind signature{5, {0, 1, 2, 3}};
/// The options that OperatorOptions leaves out are all numbers.
const Kind options{std::numeric_limits<int>::max(), {}};
}  // namespace stored

/// Equal for two operators exactly if their options are.
std::string optionBytes(const Operator& op) {
    flatbuffers::FlatBufferBuilder builder;
    if (writeOptions(op, builder).kind == 0) {
        return {};
    }
    return {builder.GetCurrentBufferPointer(), builder.GetCurrentBufferPointer() + builder.GetSize()};
}

class EditWriter {
    using Link = FileExtension::Link;
    using Fields = FileExtension::Fields;
    using Position = FileExtension::Position;

public:
    explicit EditWriter(const Model& original) : original_(original), file_(original.file.bytes) {
        for (const Position code : oldTables(old().root(), stored::Codes)) {
            codes_.push_back(file_.linkTo(code));
        }
        for (const Position buffer : oldTables(old().root(), stored::Buffers)) {
            buffers_.push_back(file_.linkTo(buffer));
        }
        if (buffers_.empty()) {
            buffers_.push_back(newTable({}));  // Buffer 0 is that of every tensor without values.
        }
        for (const Graph& graph : original.graphs) {
            for (const Tensor& tensor : graph.tensors) {
                bufferOf_[{tensor.data.data(), tensor.data.size()}] = static_cast<int>(tensor.fileBuffer);
            }
        }
    }

    std::string write(const Model& edited, const IndexedVector<GraphIndex, GraphSources>& sources) {
        const std::vector<Position> oldGraphs = oldTables(old().root(), stored::Graphs);
        std::vector<Link> graphs;
        for (const GraphIndex index : edited.graphs.indexes()) {
            const GraphIndex source = sources[index].graph;
            graphs.push_back(writeGraph(edited.graphs[index], sources[index], oldGraphs.at(source.value),
                                        source != index));
        }
        Fields root{{stored::Graphs, file_.list(graphs)}};
        root[stored::Metadata] = writeMetadata(edited);
        if (!edited.signatures.empty()) {
            root[stored::Signatures] = writeSignatures(edited);
        }
        root[stored::Codes] = file_.list(codes_);
        root[stored::Buffers] = file_.list(buffers_);
        FileExtension::Finished finished = file_.finish(file_.table(stored::model, old().root(), root));
        shiftFarData(finished.file, finished.shift);
        return finished.file.text();
    }

private:
    [[nodiscard]] const FlatBytes& old() const { return file_.original(); }
    [[nodiscard]] std::vector<Position> oldTables(Position table, int field) const {
        return old().tables(table, field);
    }
    [[nodiscard]] std::string oldName(Position entry) const {
        const FlatBytes::Elements name = old().elements(entry, stored::EntryName);
        return std::string(asText(old().read(name.first, name.count)));
    }

    Link newTable(const Fields& fields) { return file_.table({}, std::nullopt, fields); }
    Link text(const std::string& content) { return file_.builder().CreateSharedString(content).Union(); }

    Link indexes(const std::vector<TensorIndex>& tensors) {
        std::vector<std::int32_t> values(tensors.size());
        std::ranges::transform(tensors, values.begin(), &TensorIndex::value);
        return file_.integers(values);
    }

    std::int32_t bufferFor(ConstData data) {
        if (data.empty()) {
            return 0;
        }
        const auto [known, added] = bufferOf_.emplace(std::pair(data.data(), data.size()), buffers_.size());
        if (added) {
            constexpr std::size_t alignmentOfConstants = 16;
            file_.builder().ForceVectorAlignment(data.size(), 1, alignmentOfConstants);
            const auto bytes = file_.builder().CreateVector(viewAs<std::uint8_t>(data).data(), data.size());
            buffers_.push_back(newTable({{stored::Data, bytes.Union()}}));
        }
        return known->second;
    }

    std::int32_t codeFor(const Operator& op, std::int32_t version) {
        const auto [known, added] = codeOf_.emplace(std::pair(op.typeName(), version), codes_.size());
        if (added) {
            const auto code = static_cast<std::int32_t>(op.code);
            constexpr std::int32_t largestShortCode = 127;
            codes_.push_back(
                newTable({{stored::ShortCode, static_cast<std::int8_t>(std::min(code, largestShortCode))},
                          {stored::CustomName, op.customName.empty() ? Link() : text(op.customName)},
                          {stored::Version, version},
                          {stored::LongCode, code}}));
        }
        return known->second;
    }

    Link writeQuantization(const Quantization& quantization) {
        if (!quantization.present()) {
            return {};
        }
        Link& known = quantizations_[{quantization.scales, quantization.zeroPoints, quantization.axis}];
        if (known.IsNull()) {
            known =
                newTable({{stored::Scales, file_.builder().CreateVector(quantization.scales).Union()},
                          {stored::ZeroPoints, file_.builder().CreateVector(quantization.zeroPoints).Union()},
                          {stored::Axis, quantization.axis}});
        }
        return known;
    }

    Link writeTensor(const Tensor& tensor, const Tensor& source, std::optional<Position> table) {
        Fields changes;
        if (!table || tensor.shape != source.shape) {
            changes[stored::Dims] = file_.integers(tensor.shape);
        }
        if (tensor.type != source.type) {
            changes[stored::Type] = static_cast<std::int8_t>(tensor.type);
        }
        if (tensor.data.data() != source.data.data() || tensor.data.size() != source.data.size()) {
            changes[stored::Buffer] = bufferFor(tensor.data);
        }
        if (tensor.name != source.name) {
            changes[stored::Name] = text(tensor.name);
        }
        if (tensor.quantization != source.quantization) {
            changes[stored::Quantization] = writeQuantization(tensor.quantization);
        }
        if (tensor.variable != source.variable) {
            changes[stored::Variable] = static_cast<std::int8_t>(tensor.variable);
        }
        if (tensor.signature != source.signature) {
            changes[stored::FreeDims] = tensor.signature.empty() ? Link() : file_.integers(tensor.signature);
        }
        return file_.table(stored::tensor, table, changes);
    }

    /// The options that we know are written anew, and the others are taken from the old table.
    WrittenOptions mergedOptions(const Operator& op, std::optional<Position> oldOptions) {
        const auto [known, added] = options_.try_emplace({op.code, oldOptions, optionBytes(op)});
        if (added) {
            known->second = writeOptions(op, file_.builder(), [&](const std::vector<int>& written) {
                if (oldOptions) {
                    file_.copyFields(stored::options, *oldOptions, written);
                }
            });
        }
        return known->second;
    }

    Link writeOperator(const Operator& op, const Operator& source, std::optional<Position> table,
                       std::int32_t version) {
        require(!table || op.typeName() == source.typeName(),
                "an edit cannot turn a {} into a {}; it must add a new operator", source.typeName(),
                op.typeName());
        Fields changes;
        if (!table) {
            changes[stored::Code] = codeFor(op, version);
        }
        if (!table || op.inputs != source.inputs) {
            changes[stored::Inputs] = indexes(op.inputs);
        }
        if (!table || op.outputs != source.outputs) {
            changes[stored::Outputs] = indexes(op.outputs);
        }
        if (op.intermediates != source.intermediates) {
            changes[stored::Intermediates] = indexes(op.intermediates);
        }
        if (!table || optionBytes(op) != optionBytes(source)) {
            require(!hasStablehloOptions(op.code), "an edit cannot write the options of a {}", op.typeName());
            const auto at =
                table && source.options.present ? old().field(*table, stored::Options) : std::nullopt;
            const WrittenOptions written = mergedOptions(op, at ? std::optional(old().follow(*at)) : at);
            changes[stored::OptionsKind] = static_cast<std::int8_t>(written.kind);
            changes[stored::Options] = Link(written.table);
        }
        return file_.table(stored::op, table, changes);
    }

    Link writeGraph(const Graph& graph, const GraphSources& sources, Position table, bool isAdded) {
        const Graph& before = original_.graphs[sources.graph];
        const std::vector<Position> oldTensors = oldTables(table, stored::Tensors);
        std::vector<Link> tensors;
        for (const TensorIndex index : graph.tensors.indexes()) {
            const TensorIndex source = sources.tensors[index];
            tensors.push_back(source.valid() ? writeTensor(graph.tensors[index], before.tensors[source],
                                                           oldTensors.at(source.value))
                                             : writeTensor(graph.tensors[index], {}, std::nullopt));
        }
        const std::vector<Position> oldOperators = oldTables(table, stored::Operators);
        std::vector<Link> operators;
        for (const OperatorIndex index : graph.operators.indexes()) {
            const OperatorIndex source = sources.operators[index];
            const Operator& op = graph.operators[index];
            operators.push_back(
                source.valid() ? writeOperator(op, before.operators[source], oldOperators.at(source.value), 0)
                               : writeOperator(op, {}, std::nullopt, sources.versions[index]));
        }
        return file_.table(stored::graph, isAdded ? std::nullopt : std::optional(table),
                           {{stored::Tensors, file_.list(tensors)},
                            {stored::GraphInputs, indexes(graph.inputs)},
                            {stored::GraphOutputs, indexes(graph.outputs)},
                            {stored::Operators, file_.list(operators)}});
    }

    Link writeMetadata(const Model& edited) {
        const auto unchanged = [&](const std::string& name) {
            return edited.metadata.contains(name) && original_.metadata.contains(name) &&
                   edited.metadata.at(name).data() == original_.metadata.at(name).data();
        };
        std::vector<Link> entries;
        for (const Position entry : oldTables(old().root(), stored::Metadata)) {
            if (unchanged(oldName(entry))) {
                entries.push_back(file_.linkTo(entry));
            }
        }
        for (const auto& [name, content] : edited.metadata) {
            if (!unchanged(name)) {
                entries.push_back(
                    newTable({{stored::EntryName, text(name)}, {stored::EntryIndex, bufferFor(content)}}));
            }
        }
        return file_.list(entries);
    }

    Link writeNamedTensors(Position signature, int field, const std::map<std::string, TensorIndex>& named) {
        std::vector<Link> entries;
        for (const Position entry : oldTables(signature, field)) {
            entries.push_back(
                file_.table(stored::entry, entry, {{stored::EntryIndex, named.at(oldName(entry)).value}}));
        }
        return file_.list(entries);
    }

    Link writeSignatures(const Model& edited) {
        std::vector<Link> signatures;
        for (const Position table : oldTables(old().root(), stored::Signatures)) {
            const Signature& signature = edited.signatures.at(signatures.size());
            signatures.push_back(
                file_.table(stored::signature, table,
                            {{stored::SignatureInputs,
                              writeNamedTensors(table, stored::SignatureInputs, signature.inputs)},
                             {stored::SignatureOutputs,
                              writeNamedTensors(table, stored::SignatureOutputs, signature.outputs)}}));
        }
        return file_.list(signatures);
    }

    const Model& original_;
    FileExtension file_;
    std::vector<Link> codes_;
    std::vector<Link> buffers_;
    std::map<std::pair<const std::byte*, std::size_t>, std::int32_t> bufferOf_;
    std::map<std::pair<std::string, std::int32_t>, std::int32_t> codeOf_;
    std::map<std::tuple<std::vector<float>, std::vector<std::int64_t>, std::int32_t>, Link> quantizations_;
    std::map<std::tuple<OpCode, std::optional<Position>, std::string>, WrittenOptions> options_;
};

}  // namespace

std::string editedFile(const Model& original, const Model& edited,
                       const IndexedVector<GraphIndex, GraphSources>& sources) {
    return EditWriter(original).write(edited, sources);
}

}  // namespace arenascope

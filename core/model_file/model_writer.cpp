#include "core/model_file/model_writer.h"

#include <model_generated.h>
#include <utility>

#include "core/ir/compression.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/option_fields.h"

namespace arenascope {
namespace {

using flatbuffers::Offset;

class NewModelWriter {
public:
    std::string write(const Model& model, ModelFormat format) {
        format_ = format;
        buffers_.push_back(schema::CreateBuffer(builder_));  // Buffer 0 stands for "no data".
        const auto graphs = tables(model.graphs, [&](const Graph& graph) { return write(graph); });
        std::map<std::string, ConstData> entries = model.metadata;
        const std::string compression = compressionMetadata(model);
        if (!compression.empty()) {
            entries[std::string(compressionMetadataName)] = asData(compression);
        }
        const auto metadata = tables(entries, [&](const auto& entry) {
            return schema::CreateMetadataDirect(builder_, entry.first.c_str(), bufferFor(entry.second));
        });
        const auto signatures =
            tables(model.signatures, [&](const Signature& entry) { return write(entry); });
        const auto codes = builder_.CreateVector(codes_);
        const auto buffers = builder_.CreateVector(buffers_);
        const auto description = builder_.CreateString("made by arenascope");
        const bool circle = format == ModelFormat::Circle;
        builder_.Finish(schema::CreateModel(builder_, circle ? 0 : 3, codes, graphs, description, buffers,
                                            metadata, signatures),
                        circle ? "CIR0" : "TFL3");
        return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
    }

private:
    template <typename Range, typename Write,
              typename Table = std::invoke_result_t<Write, const typename Range::value_type&>>
    Offset<flatbuffers::Vector<Table>> tables(const Range& range, const Write& writeOne) {
        std::vector<Table> written;
        written.reserve(range.size());
        for (const auto& element : range) {
            written.push_back(writeOne(element));
        }
        return builder_.CreateVector(written);
    }

    Offset<flatbuffers::Vector<std::int32_t>> indexes(const std::vector<TensorIndex>& tensors) {
        return tables(tensors, [](TensorIndex index) { return index.value; });
    }

    std::uint32_t bufferFor(ConstData data) {
        if (data.empty()) {
            return 0;
        }
        const auto [entry, added] = bufferIndexes_.emplace(data.data(), buffers_.size());
        if (added) {
            builder_.ForceVectorAlignment(data.size(), 1, 16);
            const auto bytes = builder_.CreateVector(viewAs<std::uint8_t>(data).data(), data.size());
            buffers_.push_back(schema::CreateBuffer(builder_, bytes));
        }
        return entry->second;
    }

    /// Empty if no tensor has a lookup table.
    std::string compressionMetadata(const Model& model) {
        flatbuffers::FlatBufferBuilder inner;
        std::vector<Offset<schema::CompressedGraph>> graphs;
        bool any = false;
        for (const Graph& graph : model.graphs) {
            std::vector<Offset<schema::CompressedTensor>> tensors;
            for (const TensorIndex index : graph.tensors.indexes()) {
                if (const auto& table = graph.tensors[index].lookupTable) {
                    tensors.push_back(
                        schema::CreateCompressedTensor(inner, index.value, bufferFor(table->values),
                                                       static_cast<std::uint8_t>(table->indexBits)));
                    any = true;
                }
            }
            graphs.push_back(schema::CreateCompressedGraphDirect(inner, &tensors));
        }
        inner.Finish(schema::CreateCompressionDirect(inner, 1, &graphs));
        return {reinterpret_cast<const char*>(inner.GetBufferPointer()), any ? inner.GetSize() : 0};
    }

    std::uint32_t codeFor(const Operator& op) {
        const auto [entry, added] = codeIndexes_.emplace(op.typeName(), codes_.size());
        if (added) {
            const auto code = static_cast<std::int32_t>(op.code);
            const auto shortCode = static_cast<std::int8_t>(std::min(code, 127));
            const char* customName = op.customName.empty() ? nullptr : op.customName.c_str();
            codes_.push_back(schema::CreateOperatorCodeDirect(builder_, shortCode, customName, 1, code));
        }
        return entry->second;
    }

    Offset<schema::Tensor> write(const Tensor& tensor) {
        const auto& [scales, zeroPoints, axis] = tensor.quantization;
        const auto quantization =
            scales.empty() ? Offset<schema::Quantization>()
                           : schema::CreateQuantizationDirect(builder_, &scales, &zeroPoints, 0, axis);
        const bool renumbered = tensor.type == ElementType::UInt4 && format_ == ModelFormat::Tflite;
        return schema::CreateTensorDirect(
            builder_, &tensor.shape, renumbered ? tfliteUInt4 : static_cast<std::int8_t>(tensor.type),
            bufferFor(tensor.data), tensor.name.c_str(), quantization, tensor.variable, 0,
            tensor.signature.empty() ? nullptr : &tensor.signature);
    }

    Offset<schema::Operator> write(const Operator& op) {
        const std::uint32_t code = codeFor(op);
        const auto inputs = indexes(op.inputs);
        const auto outputs = indexes(op.outputs);
        WrittenOptions options = writeOptions(op, builder_);
        const WrittenOptions stablehlo =
            hasStablehloOptions(op.code) ? std::exchange(options, {}) : WrittenOptions();
        const auto custom = viewAs<std::uint8_t>(op.customOptions);
        const auto customOptions = custom.empty() ? 0 : builder_.CreateVector(custom.data(), custom.size());
        return schema::CreateOperator(builder_, code, inputs, outputs, options.kind, options.table,
                                      customOptions, op.intermediates.empty() ? 0 : indexes(op.intermediates),
                                      stablehlo.kind, stablehlo.table);
    }

    Offset<schema::Graph> write(const Graph& graph) {
        const auto tensors = tables(graph.tensors, [&](const Tensor& tensor) { return write(tensor); });
        const auto inputs = indexes(graph.inputs);
        const auto outputs = indexes(graph.outputs);
        const auto operators = tables(graph.operators, [&](const Operator& op) { return write(op); });
        return schema::CreateGraph(builder_, tensors, inputs, outputs, operators,
                                   builder_.CreateString(graph.name));
    }

    Offset<schema::Signature> write(const Signature& signature) {
        const auto named = [&](const auto& entry) {
            return schema::CreateNamedTensorDirect(builder_, entry.first.c_str(), entry.second.value);
        };
        const auto inputs = tables(signature.inputs, named);
        const auto outputs = tables(signature.outputs, named);
        return schema::CreateSignature(builder_, inputs, outputs, builder_.CreateString(signature.name),
                                       signature.graph.value);
    }

    ModelFormat format_ = ModelFormat::Circle;
    flatbuffers::FlatBufferBuilder builder_;
    std::vector<Offset<schema::Buffer>> buffers_;
    std::vector<Offset<schema::OperatorCode>> codes_;
    std::map<const std::byte*, std::uint32_t> bufferIndexes_;
    std::map<std::string, std::uint32_t> codeIndexes_;
};

}  // namespace

std::string writeNewModel(const Model& model, ModelFormat format) {
    return NewModelWriter().write(model, format);
}

}  // namespace arenascope

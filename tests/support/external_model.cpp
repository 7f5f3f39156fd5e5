#include "tests/support/external_model.h"

#include <model_generated.h>

#include "core/model_file/model_reader.h"

namespace arenascope::testing {

ModelPtr modelWithField10(std::uint32_t value, const char* identifier) {
    flatbuffers::FlatBufferBuilder builder;
    const auto shape = builder.CreateVector<std::int32_t>({4});
    const auto start = builder.StartTable();
    builder.AddOffset(schema::Tensor::VT_SHAPE, shape);
    builder.AddElement<std::uint32_t>(schema::Tensor::VT_COMPRESSION, value, 0);
    const flatbuffers::Offset<schema::Tensor> first(builder.EndTable(start));
    const std::vector tensors{first, schema::CreateTensor(builder, shape)};
    const std::vector<std::int32_t> read{0};
    const std::vector<std::int32_t> written{1};
    const std::vector operators{schema::CreateOperatorDirect(builder, 0, &read, &written)};
    const std::vector graphs{schema::CreateGraphDirect(builder, &tensors, nullptr, &written, &operators)};
    const std::vector codes{schema::CreateOperatorCode(builder, static_cast<std::int8_t>(OpCode::RELU))};
    builder.Finish(schema::CreateModelDirect(builder, 3, &codes, &graphs), identifier);
    return parseModel(
        copyToSharedData(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize()))), "given");
}

}  // namespace arenascope::testing

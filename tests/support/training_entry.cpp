#include "tests/support/training_entry.h"

#include <flatbuffers/flatbuffers.h>

namespace arenascope::testing {

std::string adamTrainingEntry(std::int32_t trainedOperator, std::int32_t epochs, float beta1) {
    const auto field = flatbuffers::FieldIndexToOffset;
    flatbuffers::FlatBufferBuilder builder;
    const auto operators = builder.CreateVector(&trainedOperator, trainedOperator < 0 ? 0 : 1);
    const auto optionsStart = builder.StartTable();
    builder.AddElement(field(0), 0.25F, 0.0F);
    builder.AddElement(field(1), beta1, 0.0F);
    const flatbuffers::Offset<void> options(builder.EndTable(optionsStart));
    const auto rootStart = builder.StartTable();
    builder.AddElement<std::int8_t>(field(1), 1, 0);
    builder.AddElement<std::uint8_t>(field(2), 2, 0);
    builder.AddOffset(field(3), options);
    builder.AddElement<std::int8_t>(field(4), 2, 0);
    builder.AddElement<std::int32_t>(field(7), epochs, 0);
    builder.AddElement<std::int32_t>(field(8), 32, 0);
    builder.AddOffset(field(10), operators);
    builder.Finish(flatbuffers::Offset<void>(builder.EndTable(rootStart)), "CTR0");
    return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

}  // namespace arenascope::testing

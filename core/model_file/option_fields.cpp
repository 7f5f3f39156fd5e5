#include "core/model_file/option_fields.h"

#include <map>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace arenascope {
namespace {

using O = OperatorOptions;

struct OptionField {
    flatbuffers::voffset_t position;
    OperatorOptionMember member;
    std::int8_t absentValue = 0;

    [[nodiscard]] flatbuffers::voffset_t offset() const { return flatbuffers::FieldIndexToOffset(position); }
};

/// Which of the format's options tables an operator has, and where our members lie in it.
struct OptionLayout {
    std::uint8_t kind;
    std::vector<OptionField> fields;
};

// clang-format off
const OptionLayout* optionLayoutOf(OpCode code) {
    using enum OpCode;
    static const OptionLayout pool{5, {{0, &O::padding}, {1, &O::strideWidth}, {2, &O::strideHeight},
                                       {3, &O::filterWidth}, {4, &O::filterHeight}, {5, &O::activation}}};
    static const OptionLayout reducer{27, {{0, &O::keepDims}}};
    static const std::map<OpCode, OptionLayout> layouts{
        {CONV_2D, {1, {{0, &O::padding}, {1, &O::strideWidth}, {2, &O::strideHeight}, {3, &O::activation},
                       {4, &O::dilationWidth, 1}, {5, &O::dilationHeight, 1}}}},
        {DEPTHWISE_CONV_2D, {2, {{0, &O::padding}, {1, &O::strideWidth}, {2, &O::strideHeight},
                                 {3, &O::depthMultiplier}, {4, &O::activation}, {5, &O::dilationWidth, 1},
                                 {6, &O::dilationHeight, 1}}}},
        {TRANSPOSE_CONV, {49, {{0, &O::padding}, {1, &O::strideWidth}, {2, &O::strideHeight}, {3, &O::activation}}}},
        {AVERAGE_POOL_2D, pool}, {MAX_POOL_2D, pool}, {L2_POOL_2D, pool},
        {FULLY_CONNECTED, {8, {{0, &O::activation}, {1, &O::weightsFormat}, {2, &O::keepDims}, {4, &O::biasType}}}},
        {BATCH_MATMUL, {101, {{0, &O::transposeLeft}, {1, &O::transposeRight}}}},
        {SVDF, {6, {{0, &O::svdfRank}, {1, &O::activation}}}},
        {LSTM, {14, {{0, &O::activation}, {1, &O::cellClip}, {2, &O::projectionClip}}}},
        {UNIDIRECTIONAL_SEQUENCE_LSTM, {71, {{0, &O::activation}, {1, &O::cellClip}, {2, &O::projectionClip},
                                             {3, &O::timeMajor}, {5, &O::diagonalRecurrent}}}},
        {RNN, {7, {{0, &O::activation}}}},
        {UNIDIRECTIONAL_SEQUENCE_RNN, {31, {{0, &O::timeMajor}, {1, &O::activation}}}},
        {CUMSUM, {102, {{0, &O::exclusive}, {1, &O::reverse}}}},
        {GRU, {251, {{0, &O::activation}, {1, &O::returnSequences}, {2, &O::timeMajor}}}},
        {ADD, {11, {{0, &O::activation}}}}, {MUL, {21, {{0, &O::activation}}}},
        {SUB, {28, {{0, &O::activation}}}}, {DIV, {29, {{0, &O::activation}}}},
        {SOFTMAX, {9, {{0, &O::beta}}}},
        {LEAKY_RELU, {75, {{0, &O::alpha}}}},
        {GELU, {116, {{0, &O::approximate}}}},
        {L2_NORMALIZATION, {12, {{0, &O::activation}}}},
        {INSTANCE_NORM, {254, {{0, &O::epsilon}, {1, &O::activation}}}},
        {RMS_NORM, {250, {{0, &O::epsilon}}}},
        {ROPE, {249, {{0, &O::ropeMode}}}},
        {BCQ_GATHER, {252, {{0, &O::hiddenSize}, {1, &O::axis}}}},
        {BCQ_FULLY_CONNECTED, {253, {{0, &O::hiddenSize}, {1, &O::activation}}}},
        {MEAN, reducer}, {SUM, reducer}, {REDUCE_PROD, reducer}, {REDUCE_MAX, reducer}, {REDUCE_MIN, reducer},
        {REDUCE_ANY, reducer}, {REDUCE_ALL, reducer},
        {CONCATENATION, {10, {{0, &O::axis}, {1, &O::activation}}}},
        {RESHAPE, {17, {{0, &O::dims}}}},
        {SQUEEZE, {30, {{0, &O::dims}}}},
        {GATHER, {23, {{0, &O::axis}, {1, &O::batchDims}}}},
        {STRIDED_SLICE, {32, {{0, &O::beginMask}, {1, &O::endMask}, {2, &O::ellipsisMask}, {3, &O::newAxisMask},
                              {4, &O::shrinkAxisMask}, {5, &O::endIsOffset}}}},
        {SPLIT, {35, {{0, &O::count}}}}, {SPLIT_V, {79, {{0, &O::count}}}},
        {PACK, {59, {{0, &O::count}, {1, &O::axis}}}}, {UNPACK, {64, {{0, &O::count}, {1, &O::axis}}}},
        {ONE_HOT, {61, {{0, &O::axis}}}},
        {SPACE_TO_DEPTH, {19, {{0, &O::blockSize}}}}, {DEPTH_TO_SPACE, {94, {{0, &O::blockSize}}}},
        {MIRROR_PAD, {77, {{0, &O::mirrorMode}}}},
        {RESIZE_BILINEAR, {15, {{2, &O::alignCorners}, {3, &O::halfPixelCenters}}}},
        {RESIZE_NEAREST_NEIGHBOR, {74, {{0, &O::alignCorners}, {1, &O::halfPixelCenters}}}},
        {IF, {92, {{0, &O::firstChild}, {1, &O::secondChild}}}},
        {WHILE, {93, {{0, &O::firstChild}, {1, &O::secondChild}}}},
        {CALL, {16, {{0, &O::firstChild}}}}, {CALL_ONCE, {103, {{0, &O::firstChild}}}},
        {STABLEHLO_COMPOSITE, {21, {{1, &O::firstChild}}}},
        {VAR_HANDLE, {111, {{0, &O::container}, {1, &O::sharedName}}}},
    };
    const auto found = layouts.find(code);
    return found == layouts.end() ? nullptr : &found->second;
}
// clang-format on

/// The number that stands in the file for a scalar member.
template <typename Member>
auto asStored(Member value) {
    if constexpr (std::is_same_v<Member, GraphIndex>) {
        return value.value;
    } else if constexpr (sizeof(Member) == 1) {
        return static_cast<std::int8_t>(value);
    } else {
        return value;
    }
}

template <typename Member>
concept IndirectOption = std::is_same_v<Member, Shape> || std::is_same_v<Member, std::string>;

template <typename Member>
void readOption(const flatbuffers::Table& table, const OptionField& field,
                const flatbuffers::Verifier& verifier, Member& member) {
    constexpr std::size_t longestName = 4096;
    constexpr std::string_view damaged = "its options are damaged";
    if constexpr (IndirectOption<Member>) {
        using Vector = flatbuffers::Vector<typename Member::value_type>;
        require(table.VerifyOffset(verifier, field.offset()), damaged);
        const auto* values = table.GetPointer<const Vector*>(field.offset());
        require(verifier.VerifyVector(values), damaged);
        if (values != nullptr) {
            require(values->size() <= (std::is_same_v<Member, Shape> ? limits::rank : longestName),
                    "an option has {} elements, which is past the limit", values->size());
            member.assign(values->data(), values->data() + values->size());
        }
    } else {
        using Stored = decltype(asStored(member));
        require(table.VerifyField<Stored>(verifier, field.offset(), sizeof(Stored)), damaged);
        member = Member(table.GetField<Stored>(field.offset(), field.absentValue));
    }
}

}  // namespace

std::vector<OperatorOptionMember> optionMembersOf(OpCode code) {
    std::vector<OperatorOptionMember> members;
    if (const OptionLayout* layout = optionLayoutOf(code)) {
        for (const OptionField& field : layout->fields) {
            members.push_back(field.member);
        }
    }
    return members;
}

bool hasStablehloOptions(OpCode code) {
    return code == OpCode::STABLEHLO_COMPOSITE;
}

OperatorOptions readOptions(OpCode code, std::uint8_t kind, const flatbuffers::Table* table,
                            const flatbuffers::Verifier& verifier) {
    OperatorOptions options;
    const OptionLayout* layout = optionLayoutOf(code);
    options.present = layout != nullptr && table != nullptr && kind == layout->kind;
    if (options.present) {
        for (const OptionField& field : layout->fields) {
            std::visit([&](auto member) { readOption(*table, field, verifier, options.*member); },
                       field.member);
        }
    }
    return options;
}

std::pair<std::uint8_t, TableWriter::Fields> optionFieldsOf(const Operator& op, TableWriter& file) {
    const OptionLayout* layout = optionLayoutOf(op.code);
    if (layout == nullptr) {
        return {};
    }
    TableWriter::Fields fields;
    for (const OptionField& field : layout->fields) {
        const auto valueOf = [&]<typename Member>(Member O::*member) -> TableWriter::Value {
            if constexpr (std::is_same_v<Member, Shape>) {
                return file.integers(op.options.*member);
            } else if constexpr (std::is_same_v<Member, std::string>) {
                return file.text(op.options.*member);
            } else {
                return asStored(op.options.*member);
            }
        };
        fields[int{field.position}] = std::visit(valueOf, field.member);
    }
    return {layout->kind, fields};
}

}  // namespace arenascope

#include "core/model_file/option_text.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/model_file/option_fields.h"

namespace arenascope {
namespace {

using Shown = OperatorOptions;

// clang-format off
const std::vector<std::pair<OperatorOptionMember, std::string_view>> optionMemberNames{
    {&Shown::padding, "padding"}, {&Shown::strideHeight, "stride_h"}, {&Shown::strideWidth, "stride_w"},
    {&Shown::filterHeight, "filter_height"}, {&Shown::filterWidth, "filter_width"},
    {&Shown::dilationHeight, "dilation_h_factor"}, {&Shown::dilationWidth, "dilation_w_factor"},
    {&Shown::depthMultiplier, "depth_multiplier"}, {&Shown::axis, "axis"}, {&Shown::count, "count"},
    {&Shown::batchDims, "batch_dims"}, {&Shown::blockSize, "block_size"}, {&Shown::svdfRank, "rank"},
    {&Shown::hiddenSize, "hidden_size"}, {&Shown::ropeMode, "mode"},
    {&Shown::weightsFormat, "weights_format"}, {&Shown::keepDims, "keep_dims"}, {&Shown::dims, "dimensions"},
    {&Shown::beginMask, "begin_mask"}, {&Shown::endMask, "end_mask"}, {&Shown::ellipsisMask, "ellipsis_mask"},
    {&Shown::newAxisMask, "new_axis_mask"}, {&Shown::shrinkAxisMask, "shrink_axis_mask"},
    {&Shown::endIsOffset, "offset"}, {&Shown::alpha, "alpha"}, {&Shown::beta, "beta"},
    {&Shown::epsilon, "epsilon"}, {&Shown::cellClip, "cell_clip"}, {&Shown::projectionClip, "proj_clip"},
    {&Shown::timeMajor, "time_major"}, {&Shown::diagonalRecurrent, "diagonal_recurrent_tensors"},
    {&Shown::returnSequences, "return_sequences"}, {&Shown::transposeLeft, "adj_x"},
    {&Shown::transposeRight, "adj_y"}, {&Shown::alignCorners, "align_corners"},
    {&Shown::halfPixelCenters, "half_pixel_centers"}, {&Shown::mirrorMode, "mode"},
    {&Shown::approximate, "approximate"}, {&Shown::exclusive, "exclusive"}, {&Shown::reverse, "reverse"},
    {&Shown::firstChild, "subgraph"}, {&Shown::secondChild, "second subgraph"},
    {&Shown::container, "container"}, {&Shown::sharedName, "shared_name"}, {&Shown::activation, "activation"}};
// clang-format on

/// A file may hold a number that the format has no name for.
std::string nameOrNumber(std::initializer_list<std::string_view> names, int number) {
    return number >= 0 && number < std::ssize(names) ? std::string(names.begin()[number])
                                                     : std::to_string(number);
}

template <typename Value>
std::string optionValueText(const Value& value) {
    if constexpr (std::is_same_v<Value, Padding>) {
        return nameOrNumber({"SAME", "VALID"}, static_cast<int>(value));
    } else if constexpr (std::is_same_v<Value, Activation>) {
        return nameOrNumber({"NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"},
                            static_cast<int>(value));
    } else if constexpr (std::is_same_v<Value, ElementType>) {
        return std::string(typeName(value));
    } else if constexpr (std::is_same_v<Value, Shape>) {
        return shapeText(value);
    } else {
        return fmt::format("{}", value);
    }
}

}  // namespace

std::vector<OptionText> optionTexts(const Operator& op) {
    const std::vector<OperatorOptionMember> members = optionMembersOf(op.code);
    std::vector<OptionText> texts;
    for (const auto& [member, name] : optionMemberNames) {
        if (op.options.present && std::ranges::find(members, member) != members.end()) {
            texts.push_back(
                {std::string(name),
                 std::visit([&](auto field) { return optionValueText(op.options.*field); }, member)});
        }
    }
    return texts;
}

}  // namespace arenascope

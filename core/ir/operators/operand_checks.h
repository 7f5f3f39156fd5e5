#pragma once

#include "core/base/error.h"
#include "core/ir/array.h"
#include "core/ir/operands.h"

// The checks that rules are made of. A `role` names an operand in messages: "the filter".

namespace arenascope {

constexpr std::size_t anyCount = static_cast<std::size_t>(-1);

/// int8, uint8 and int16: the types that hold quantised activations.
bool isNarrowInteger(ElementType type);

/// The first `leastInputs` inputs and all outputs must be there.
void requireCounts(const Operands& operands, std::size_t leastInputs, std::size_t mostInputs,
                   std::size_t outputs = 1);

void requireType(const Tensor& tensor, std::string_view role, std::initializer_list<ElementType> allowed);
void requireIndexType(const Tensor& tensor, std::string_view role);
void requireRank(const Tensor& tensor, std::string_view role, std::int32_t rank);
void requireShape(const Tensor& tensor, std::string_view role, const Shape& shape);
void requireElements(const Tensor& tensor, std::string_view role, std::int64_t count);

/// Inputs `first` to `last`, both included, have one type.
void requireOneInputType(const Operands& operands, std::size_t first, std::size_t last);

/// Every output has the type of that input.
void requireTypeKept(const Operands& operands, std::size_t slot = 0);

/// An integer tensor has usable scales, each with a zero point. Floats pass.
void requireScale(const Tensor& tensor, std::string_view role);

/// Of the narrow integers among inputs 0 to `last` and output 0, either all have a scale or none has.
void requireScalesOnAllOrNone(const Operands& operands, std::size_t last);

void requireKnownActivation(const Operands& operands);

/// An operator whose first input holds values, and whose `Parameters` other inputs hold indexes or sizes.
template <std::size_t Parameters>
void checkValuesAndParameters(const Operands& operands) {
    requireCounts(operands, Parameters + 1, Parameters + 1);
    for (std::size_t slot = 1; slot <= Parameters; ++slot) {
        requireIndexType(operands.input(slot), fmt::format("input {}", slot));
    }
    requireTypeKept(operands);
}

}  // namespace arenascope

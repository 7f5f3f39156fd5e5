#include "core/kernels/elementwise/elementwise.h"

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/activation.h"

namespace arenascope {
namespace {

/// `Get` and `Set` are members of ElementAccess.
template <auto Get, auto Set, typename Function>
ForwardKernel mapAnyType(const Operands& operands, const Function& function) {
    return {[function, input = ElementAccess(operands.input()), output = ElementAccess(operands.output()),
             count = operands.output().elements()](const ForwardCall& call) {
        for (std::int64_t index = 0; index < count; ++index) {
            (output.*Set)(call.outputs[0], index, function((input.*Get)(call.inputs[0], index)));
        }
    }};
}

template <auto Get, auto Set, typename Function>
ForwardKernel combineAnyType(const Operands& operands, const Function& function) {
    return {[function, nest = binaryNest(operands), left = ElementAccess(operands.input(0)),
             right = ElementAccess(operands.input(1)),
             output = ElementAccess(operands.output())](const ForwardCall& call) {
        nest.forEachElement([&](const Positions& at) {
            (output.*Set)(call.outputs[0], at[2],
                          function((left.*Get)(call.inputs[0], at[0]), (right.*Get)(call.inputs[1], at[1])));
        });
    }};
}

}  // namespace

LoopNest binaryNest(const Operands& operands) {
    const Shape& whole = operands.output().shape;
    return LoopNest::broadcast(whole, {operands.input(0).shape, operands.input(1).shape, whole});
}

ForwardKernel mapIntegers(const Operands& operands,
                          const std::function<std::int64_t(std::int64_t)>& function) {
    return mapAnyType<&ElementAccess::integer, &ElementAccess::setInteger>(operands, function);
}

ForwardKernel mapReals(const Operands& operands, const std::function<double(double)>& function) {
    return mapAnyType<&ElementAccess::real, &ElementAccess::setReal>(operands, function);
}

ForwardKernel combineIntegers(const Operands& operands,
                              const std::function<std::int64_t(std::int64_t, std::int64_t)>& function) {
    requireFitsInt64(operands.input());
    return combineAnyType<&ElementAccess::integer, &ElementAccess::setInteger>(operands, function);
}

ForwardKernel combineReals(const Operands& operands, const std::function<double(double, double)>& function) {
    if (operands.output().type == ElementType::Bool) {
        return combineAnyType<&ElementAccess::real, &ElementAccess::setInteger>(operands, function);
    }
    return combineAnyType<&ElementAccess::real, &ElementAccess::setReal>(operands, function);
}

ForwardKernel mapQuantized(const Operands& operands,
                           const std::function<std::int32_t(std::int32_t)>& function) {
    const Tensor& input = operands.input();
    if (!isNarrowInteger(input.type)) {
        failForType(input.type);
    }
    const auto saturated = [function,
                            range = quantizedRange(Activation::None, operands.output())](std::int64_t value) {
        return range.clamp(function(static_cast<std::int32_t>(value)));
    };
    if (bitsOf(input.type) != 8 || bitsOf(operands.output().type) != 8) {
        return mapIntegers(operands, saturated);
    }
    std::array<std::uint8_t, 256> table{};
    for (int bits = 0; bits < 256; ++bits) {
        table[bits] = saturated(input.type == ElementType::Int8 ? static_cast<std::int8_t>(bits) : bits);
    }
    return mapKernel<std::uint8_t, std::uint8_t>([table](std::uint8_t bits) { return table[bits]; });
}

}  // namespace arenascope

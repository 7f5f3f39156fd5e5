#pragma once

#include <QString>

#include "tests/support/kernel_harness.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// One operand of a single operator under test.
struct Given {
    Shape shape;
    Values values;  ///< Empty for seeded random ones, in an input that is no constant.
    ElementType type = ElementType::Float32;
    Quantization quantization;
};

/// A constant of int32: axes, sizes, paddings.
Given parameter(const Values& values);

/// 0, 1, 2, ... in float32.
Given counting(const Shape& shape);

/// A graph of that one operator. `result` gives the output's type and quantisation, if they are not input
/// 0's.
ModelBuilder singleOperator(OpCode code, const std::vector<Given>& inputs,
                            const OperatorOptions& options = {}, const std::optional<Given>& result = {});

Values resultOf(OpCode code, const std::vector<Given>& inputs, const OperatorOptions& options = {},
                const std::optional<Given>& result = {});

QString valuesText(const Values& values);

inline QString failureToBeClose(const Values& got, double tolerance, const Values& expected) {
    return largestDifference(got, expected) <= tolerance ? QString() : "got: " + valuesText(got);
}

}  // namespace arenascope::testing

/// The expected values come last, in braces.
#define VERIFY_CLOSE(actual, tolerance, ...) VERIFY_NO(failureToBeClose(actual, tolerance, __VA_ARGS__))

#define VERIFY_VALUES(actual, ...) VERIFY_CLOSE(actual, 0, __VA_ARGS__)

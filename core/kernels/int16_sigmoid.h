#pragma once

#include <cstdint>

#include "core/ir/operands.h"

namespace arenascope {

/// LOGISTIC and TANH of int16 values, as TFLite and TFLite Micro work them out: both from one table of the
/// logistic function, with straight pieces between its points.
class Int16Sigmoid {
public:
    /// The runtimes take only zero points of 0, and an output whose range stands for -1 to 1.
    static bool suits(const Operands& operands);

    explicit Int16Sigmoid(const Operands& operands);

    /// TANH or LOGISTIC of values with a scale of 2 to the `exponent`, as inside an LSTM.
    Int16Sigmoid(OpCode function, int exponent);

    std::int32_t operator()(std::int32_t stored) const;

private:
    bool tanh_;
    std::int64_t multiplier_ = 0;  ///< With `shift_`, it takes a stored value to steps of 1 / (3 * 4096).
    int shift_ = 0;
};

}  // namespace arenascope

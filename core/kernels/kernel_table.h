#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

struct KernelRow {
    OpCode code;
    KernelEntry entry;
    std::string_view customName{};  ///< Of a CUSTOM operator.
};

/// Each family's file has one function that lists its kernels; kernel_table.cpp joins them.
using KernelRows = std::vector<KernelRow>;

}  // namespace arenascope

#pragma once

#include "core/ir/tensor.h"

/// Names that keep a table of the types which kernels take to one line for each row.
namespace arenascope::short_types {

constexpr ElementType f32 = ElementType::Float32;
constexpr ElementType i4 = ElementType::Int4;
constexpr ElementType i8 = ElementType::Int8;
constexpr ElementType u8 = ElementType::UInt8;
constexpr ElementType i16 = ElementType::Int16;
constexpr ElementType i32 = ElementType::Int32;
constexpr ElementType u32 = ElementType::UInt32;
constexpr ElementType i64 = ElementType::Int64;
constexpr ElementType boolean = ElementType::Bool;

}  // namespace arenascope::short_types

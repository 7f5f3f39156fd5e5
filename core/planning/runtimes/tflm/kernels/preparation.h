#pragma once

#include "core/devices/device.h"
#include "core/ir/operands.h"
#include "core/ir/operators/window_geometry.h"
#include "core/planning/runtimes/kernel_faults.h"
#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::tflm {

/// How well we know what a kernel allocates, the best first.
enum class Knowledge : std::int8_t { Exact, Estimated, Unknown };

/// What one operator's kernel asks of the arena while AllocateTensors runs.
struct KernelNeeds {
    /// Bytes that stay in the tail or, if `described` is set, a temporary descriptor of that tensor.
    struct Claim {
        const char* cause = "";
        Bytes bytes;
        const Tensor* described = nullptr;
    };
    std::vector<Claim> initial;   ///< By the kernel's Init, in order.
    std::vector<Claim> prepared;  ///< By its Prepare, in order.
    std::vector<ScratchRequest> scratch;
    std::vector<const Tensor*> describedInInvoke;  ///< These temporary descriptors lie above the head.
    Knowledge knowledge = Knowledge::Exact;
    std::optional<KernelFault> fault;
};

/// The operator that a kernel library is asked about, and the record of its answer. The rules of a library
/// call this in the order in which the real kernel calls TFLite Micro.
class Preparation {
public:
    Preparation(Operands operands, const Device& device, std::int64_t earlierRequests)
        : operands(std::move(operands)), device(device), earlierRequests(earlierRequests) {}

    [[nodiscard]] OpCode code() const { return operands.op->code; }
    [[nodiscard]] const OperatorOptions& options() const { return operands.options(); }

    /// Null if the operand is absent.
    [[nodiscard]] const Tensor* in(std::size_t slot = 0) const;
    [[nodiscard]] const Tensor* out(std::size_t slot = 0) const;

    /// The size of a structure that holds pointers.
    [[nodiscard]] Bytes byPointerSize(Bytes on32Bits, Bytes on64Bits) const {
        return device.pointerSize == 4_B ? on32Bits : on64Bits;
    }

    void keepInInit(Bytes bytes, const char* cause = "kernel data");
    void keep(Bytes bytes, const char* cause);

    /// Takes a temporary descriptor for each tensor that is not null.
    void describe(std::initializer_list<const Tensor*> tensors);
    void describeAll();
    void describeInInvoke(std::initializer_list<const Tensor*> tensors);

    void request(Bytes bytes, const char* purpose);
    void requestIfAny(Bytes bytes, const char* purpose);

    void doubt(Knowledge knowledge) { needs.knowledge = std::max(needs.knowledge, knowledge); }

    /// Only the gravest fault is kept, and of equally grave ones the first.
    void reportFault(Outcome outcome, std::string text);
    void refuse(std::string text) { reportFault(Outcome::Refused, std::move(text)); }

    Operands operands;
    Device device;
    std::int64_t earlierRequests;  ///< The scratch requests of the operators that were prepared before.
    bool isInvoked = true;  ///< False in a subgraph that nothing calls, which is prepared all the same.
    KernelNeeds needs;
};

/// The last cure for the fault of a fast kernel, from "or" on. Not every SDK offers the reference kernels.
std::string_view otherKernels(const Preparation& kernel);

// These take null for an absent operand.

bool hasType(const Tensor* tensor, ElementType type);
bool isQuantizedType(const Tensor* tensor);  ///< int8 or int16.
std::int64_t rankOf(const Tensor* tensor);
std::int64_t elementsOf(const Tensor* tensor);

/// A negative axis counts from the end. 1 where there is no such axis.
std::int64_t dimensionOf(const Tensor* tensor, std::int32_t axis);

/// TFLite Micro sees a quantisation only if it has both scales and zero points.
std::int64_t scalesOf(const Tensor* tensor);

/// TFLite Micro sees only the data inside the flatbuffer.
bool isConstantThere(const Tensor* tensor);

/// The bytes that TFLite Micro gives a tensor. An int4 element takes a whole byte.
Bytes bytesOf(const Tensor* tensor);

/// Fails past the limit for one buffer.
Bytes productOf(std::initializer_list<std::int64_t> factors);

/// A TfLiteIntArray: its length, then that many 32-bit numbers.
constexpr Bytes intArrayOf(std::int64_t length) {
    return 4_B * (1 + length);
}

constexpr std::int64_t roundUp(std::int64_t count, std::int64_t multiple) {
    return alignUp(Bytes(count), Bytes(multiple)).value;
}

/// Unlike `windowGeometry` it never fails, so that an operator with placeholder shapes can be sized too.
struct Convolution {
    explicit Convolution(const Preparation& kernel);

    const Tensor* input;
    WindowAxis rows;
    WindowAxis columns;
    std::int64_t inputChannels;
    std::int64_t outputChannels;

    /// The input values under one window.
    [[nodiscard]] std::int64_t window() const {
        return productOf({rows.filter, columns.filter, inputChannels}).value;
    }
    [[nodiscard]] bool hasFilter(std::int64_t side) const {
        return rows.filter == side && columns.filter == side;
    }
    [[nodiscard]] bool isDilated() const { return rows.dilation != 1 || columns.dilation != 1; }
};

/// The inputs of the operators whose slots are not simply data, weights and bias.
namespace slots {
constexpr std::size_t transposeConvInput = 2;
constexpr std::size_t transposeConvBias = 3;
constexpr std::size_t svdfTimeWeights = 2;
constexpr std::size_t svdfBias = 3;
constexpr std::size_t svdfState = 4;
constexpr std::array<std::size_t, 8> lstmWeights{1, 2, 3, 4, 5, 6, 7, 8};
constexpr std::array<std::size_t, 4> lstmBiases{12, 13, 14, 15};
constexpr std::size_t lstmHiddenState = 18;
constexpr std::size_t lstmCellState = 19;
}  // namespace slots

}  // namespace arenascope::tflm

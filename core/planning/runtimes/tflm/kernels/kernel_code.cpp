#include "core/planning/runtimes/tflm/kernels/kernel_code.h"

#include "core/ir/operator.h"

namespace arenascope::tflm {

namespace {

/// What registering an operator adds to a firmware that has the usual layers: its kernel for all types, the
/// parser of its options, and their error texts. The kernels share so little that these add up.
struct KernelCode {
    OpCode code;
    Bytes reference;
    Bytes withCmsisNn;
};

constexpr std::array measuredCode{
    KernelCode{OpCode::ADD, 9272_B, 11596_B},
    KernelCode{OpCode::CONCATENATION, 4356_B, 4356_B},
    KernelCode{OpCode::DYNAMIC_UPDATE_SLICE, 3356_B, 3324_B},
    KernelCode{OpCode::FILL, 1364_B, 1332_B},
    KernelCode{OpCode::GATHER, 2652_B, 2620_B},
    KernelCode{OpCode::LESS, 6748_B, 6716_B},
    KernelCode{OpCode::PAD, 5436_B, 5180_B},
    KernelCode{OpCode::RESHAPE, 1848_B, 1816_B},
    KernelCode{OpCode::RESIZE_NEAREST_NEIGHBOR, 3092_B, 3060_B},
    KernelCode{OpCode::SLICE, 2568_B, 2536_B},
    KernelCode{OpCode::SPLIT_V, 1892_B, 1860_B},
    KernelCode{OpCode::WHILE, 2456_B, 2424_B},
};

}  // namespace

Bytes addedKernelCode(const std::set<std::string>& before, const std::set<std::string>& after,
                      KernelLibrary library) {
    Bytes added;
    for (const KernelCode& kernel : measuredCode) {
        if (const std::string type = opName(kernel.code); after.contains(type) && !before.contains(type)) {
            added += library == KernelLibrary::Reference ? kernel.reference : kernel.withCmsisNn;
        }
    }
    return added;
}

}  // namespace arenascope::tflm

#pragma once

#include "core/planning/runtimes/tflm/kernels/preparation.h"

namespace arenascope::tflm {

/// Where TFLite Micro keeps a tensor's values.
enum class Home : std::int8_t {
    File,     ///< A constant.
    Head,     ///< An activation, or a variable tensor with an offline offset.
    Tail,     ///< A variable tensor.
    Nowhere,  ///< It is empty, has no known size, or is a handle that lies in its kernel's data.
};

/// All that a model asks of TFLite Micro on one device, before any buffer has an offset. It points into the
/// model, which needs no file.
struct ModelNeeds {
    struct OfTensor {
        Home home = Home::Nowhere;
        std::optional<Bytes> offlineOffset;
    };
    struct OfGraph {
        IndexedVector<TensorIndex, OfTensor> tensors;
        IndexedVector<OperatorIndex, KernelNeeds> kernels;  ///< With the requests that --scratch adds.
    };

    const Model* model = nullptr;
    Device device;
    IndexedVector<GraphIndex, OfGraph> graphs;
    bool hasOfflinePlan = false;
    bool hasUnfitOfflinePlan = false;  ///< Its length is wrong, so it is left out.
    bool misreadsOfflinePlan = false;  ///< The SDK gives some buffer another offset than the plan does.
    bool isCompressed = false;         ///< COMPRESSION_METADATA packs some of its constants.
    std::int64_t tensors = 0;
    std::int64_t requests = 0;
    std::int64_t headBuffers = 0;  ///< The tensors in the head, and all requests.
    bool exact = true;
};

/// The model has the shapes of one pass.
ModelNeeds needsOf(const Model& model, const PlanOptions& options);

/// Only a run can tell its shape, and the file has a mere placeholder for it.
bool hasOpenShape(const Tensor& tensor);

}  // namespace arenascope::tflm

#pragma once

#include "core/ir/model.h"
#include "core/model_file/file_layout.h"

namespace arenascope {

/// A tensor or an operator of the original file. What is made from it takes the fields that we do not read.
template <typename I>
struct Source {
    GraphIndex graph;  ///< Invalid for a part that is wholly new.
    I index;
};

/// Where each part of a graph comes from. The lists may be empty if all is new.
struct GraphSources {
    GraphIndex graph;
    IndexedVector<TensorIndex, Source<TensorIndex>> tensors;
    IndexedVector<OperatorIndex, Source<OperatorIndex>> operators;
    /// For an operator without a source, the version of its kind that a runtime must support.
    IndexedVector<OperatorIndex, std::int32_t> versions;
};

/// The bytes of a file that holds `model`, in its format. Only the parts that differ from their sources in
/// `original` get new tables, and new values take the place of old ones that nothing needs any more.
/// `original` has no file if the model is made from nothing.
std::string modelFile(const Model& model, const Model& original,
                      IndexedVector<GraphIndex, GraphSources> sources,
                      OriginalBytes treatment = OriginalBytes::Kept);

}  // namespace arenascope

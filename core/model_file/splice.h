#pragma once

#include <map>

#include "core/model_file/model_edit.h"

namespace arenascope {

/// Changes the selected graph of an edit in one sweep: new operators go before old ones, and whatever has
/// lost its readers goes at the end.
class Splice {
public:
    explicit Splice(ModelEdit& edit);

    /// These tell of the graph as it was at the start.
    [[nodiscard]] const std::vector<OperatorIndex>& order() const { return order_; }
    [[nodiscard]] OperatorIndex producerOf(TensorIndex tensor) const { return producers_[tensor]; }
    [[nodiscard]] const std::vector<OperatorIndex>& readersOf(TensorIndex tensor) const {
        return readers_[tensor];
    }
    [[nodiscard]] bool isOutput(TensorIndex tensor) const { return outputs_.contains(tensor); }

    /// `added` is an operator that has just been added to the edit.
    void putBefore(OperatorIndex old, OperatorIndex added) { before_[old].push_back(added); }
    void remove(OperatorIndex old) { removed_.insert(old); }
    /// All that read `from` read `to` instead.
    void redirect(TensorIndex from, TensorIndex to) { redirected_[from] = to; }

    /// A tensor like `like` in another shape, and without its values.
    TensorIndex reshapedTwin(TensorIndex like, Shape shape);

    void finish();

private:
    ModelEdit& edit_;
    std::vector<OperatorIndex> order_;
    IndexedVector<TensorIndex, OperatorIndex> producers_;
    IndexedVector<TensorIndex, std::vector<OperatorIndex>> readers_;
    std::set<TensorIndex> outputs_;
    std::map<OperatorIndex, std::vector<OperatorIndex>> before_;
    std::set<OperatorIndex> removed_;
    std::map<TensorIndex, TensorIndex> redirected_;
};

/// Plain elements, and at most one scale, so that any operator can move them without regard to their axes.
bool isPlainTensor(const Tensor& tensor);

}  // namespace arenascope

#pragma once

#include "core/execution/execution.h"
#include "core/ir/decoder/decoder.h"

namespace arenascope {

/// Gives a decoder one token after another, as an application does: it sets the token, the position, the
/// mask and the angles, and hands the cache from each run to the next.
class TokenFeed {
public:
    static constexpr double usualRopeBase = 10'000;

    /// Why the plan cannot run token by token, if it cannot.
    static std::optional<Sentence> refusalOf(const Schedule& schedule);

    /// Empties the cache. `ropeBase` counts only if the sines and cosines are inputs of the model.
    explicit TokenFeed(Execution& execution, double ropeBase = usualRopeBase);

    /// Sets the inputs for the next position, and begins a run. A model that takes embeddings ignores
    /// `token`.
    void begin(Execution& execution, std::int32_t token);

    /// Runs to the end, and keeps the cache. Gives the first output that is no cache.
    Array finish(Execution& execution);

    [[nodiscard]] const Decoder& decoder() const { return decoder_; }

private:
    /// Sets each element of an input to `valueAt(index)`.
    void set(Execution& execution, TensorIndex input,
             const std::function<double(std::int64_t)>& valueAt) const;

    Decoder decoder_;
    double ropeBase_;
    std::int32_t position_ = 0;
};

/// The likeliest token by these logits.
std::int32_t likeliestToken(const Array& logits);

}  // namespace arenascope

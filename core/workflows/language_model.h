#pragma once

#include <chrono>

#include "core/execution/token_feed.h"
#include "core/planning/plan.h"

namespace arenascope {

/// One way in which a language model runs.
struct DecoderPhase {
    std::int32_t tokens = 1;  ///< In one run.
    PlanPtr plan;

    /// "Prefill of 16 tokens", "Decoding one token".
    [[nodiscard]] std::string title() const;
};

/// The plan beside those of the model's other graphs with a cache, or of its longer inputs if the number of
/// tokens is open. The most tokens come first. Empty if the plan has no cache.
std::vector<DecoderPhase> phasesOf(const PlanPtr& plan, const std::stop_token& stop = {});

/// The options with the signature that takes one token, unless they name one.
PlanOptions forDecoding(const Model& model, PlanOptions options);

/// Reads numbers of tokens, with commas or spaces between them.
std::vector<std::int32_t> parseTokens(std::string_view text);

struct GenerationRequest {
    std::vector<std::int32_t> prompt{1};
    std::int32_t newTokens = 8;
    double ropeBase = TokenFeed::usualRopeBase;
    bool check = false;
};

struct Generation {
    std::vector<std::int32_t> tokens;  ///< The new ones. Empty if the model takes embeddings.
    Array results;                     ///< Those of all runs, along a new first dimension.
    std::vector<std::chrono::duration<double, std::milli>> times;
    std::vector<ReadFault> faults;
    bool assumesRopeBase = false;
};

/// Feeds the prompt, and then each likeliest token.
Generation generateTokens(const PlanPtr& plan, const GenerationRequest& request);

}  // namespace arenascope

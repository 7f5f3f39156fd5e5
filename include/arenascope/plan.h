#pragma once

#include <map>
#include <optional>

#include "arenascope/model.h"

namespace arenascope {
struct Plan;
}

namespace arenascope::api {

/// The words are those of the command line. An empty text or a 0 takes the default.
struct PlanSettings {
    std::string runtime{};
    std::string planner{};
    std::string signature{};
    std::map<std::size_t, std::vector<std::int32_t>> inputShapes{};
    std::int32_t batch = 0;
    bool keepInput = false;
    bool overlap = false;
    bool training = false;
    std::int32_t trainLayers = 0;
    std::string loss{};
    std::string optimizer{};
    bool recompute = false;
    std::int32_t microBatch = 0;

    /// Any plan option of the command line, by its flag without the dashes: {"board", "nucleo-f401re"},
    /// {"cpu", "cortex-m4"}, {"budget", "48KiB"}. A switch takes "true". These win over the fields above.
    std::vector<std::pair<std::string, std::string>> options{};
    std::filesystem::path boardTable{};  ///< Your own boards, as for --boards.
};

struct VerdictInfo {
    std::string fit;  ///< "fits", "over", "unsafe" or "unknown", on RAM and flash together.
    std::string summary;
};

struct FindingInfo {
    std::string level;  ///< "error", "warning" or "note".
    std::string kind;
    std::string message;
};

/// Where a runtime puts a model's buffers. It never changes, so copies are cheap and threads may share it.
class Plan {
public:
    explicit Plan(Model model, PlanSettings settings = {});

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const PlanSettings& settings() const { return settings_; }

    [[nodiscard]] std::int64_t requiredBytes() const;  ///< The arenas and all RAM outside them.
    [[nodiscard]] std::int64_t totalBytes() const;     ///< The arenas alone.
    [[nodiscard]] std::int64_t lowerBound() const;
    [[nodiscard]] bool isExact() const;  ///< No part of requiredBytes is an estimate or unknown.
    [[nodiscard]] std::vector<FindingInfo> findings() const;
    [[nodiscard]] std::optional<VerdictInfo> verdict() const;  ///< Absent without a board or a budget.

    /// The whole plan, as `arenascope plan -o plan.json` writes it.
    [[nodiscard]] std::string json() const;
    /// Verifies a plan under the runtime "compiled", and writes it as `arenascope compile -o NAME.c` does.
    void writeProgram(const std::string& sourceFile) const;

private:
    friend class Execution;
    Model model_;
    PlanSettings settings_;
    std::shared_ptr<const arenascope::Plan> plan_;
};

}  // namespace arenascope::api

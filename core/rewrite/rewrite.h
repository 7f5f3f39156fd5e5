#pragma once

#include <future>

#include "core/base/files.h"
#include "core/planning/plan.h"
#include "core/rewrite/verify.h"

namespace arenascope {

// A pass is one change to a model. They compose in this order, and all but `place` only when asked for:
//
//     int8 ends -> simplify -> reorder and place, or tile and place -> strip
//
// A rewrite is the model after some of them, with its plan, its costs and its verification.

/// The passes that a search may use. Overlaps and kept inputs are plan options.
struct Passes {
    bool int8Ends = false;
    bool simplify = false;
    bool tile = false;  ///< It implies `simplify`.
    bool strip = false;

    bool loops = true;            ///< Tiling may use a WHILE.
    double mostExtraWork = 0.25;  ///< That tiling may add, as a share of the multiply-adds.
    double effort = 1;            ///< Scales the time that the search for tilings takes.

    auto operator<=>(const Passes&) const = default;
};

/// What rewrites trade against each other.
struct RewriteCosts {
    Bytes arena;  ///< The whole arena on the device.
    Bytes file;
    Bytes addedCode;  ///< Of the kernels of `addedOperators`, as measured on a Cortex-M4.
    std::int64_t operators = 0;
    std::int64_t multiplyAdds = 0;
    std::int64_t instructions = 0;  ///< An estimate for one run; 0 if there is none.
    /// What SLICE, SPLIT_V, GATHER, PAD and CONCATENATION write in one run. The runtime copies a view too,
    /// onto itself.
    Bytes copied;
    double extraWork = 0;             ///< The added multiply-adds, as a share of the original's.
    std::optional<double> extraTime;  ///< The same for the instructions, if both models have an estimate.
    std::vector<std::string> addedOperators;  ///< The types that the firmware must register besides its own.

    [[nodiscard]] Bytes flash() const { return file + addedCode; }
};

enum class Tiled : std::int8_t { No, InStrips, InALoop };

struct Rewrite {
    ModelPtr model;  ///< Read back from the new bytes. The original itself if nothing is gained.
    PlanPtr plan;    ///< What the stock runtime makes of it. The checker has passed it.
    RewriteCosts costs;

    std::vector<std::string> changes;  ///< A sentence for each thing that the passes have done.
    Tiled tiled = Tiled::No;
    /// Of strips, as their search counted them, which may be for another CPU. It only breaks ties.
    std::int64_t searchedInstructions = 0;
    std::int32_t rounds = 1;  ///< How often its last graph runs, if that is the body of a loop.
    /// The user asked for it, or the original's offline plan kept them and firmware may rely on that.
    bool keepsInputs = false;

    /// Runs it against the original, when it is first asked for. Whoever hands the model to a user must ask:
    /// it throws RunError if the outputs differ.
    std::shared_future<Verification> verification;
};

/// The costs of a rewrite with its model and its plan, beside the original's plan.
RewriteCosts costsOf(const Rewrite& rewrite, const Plan& original);

/// The flash for the kernels of the operator types that a firmware has not had before.
Bytes addedCodeOf(const std::set<std::string>& before, const std::set<std::string>& after,
                  const PlanOptions& options);

/// The flash is a board's, or has a reserve for code. A bare size is only the room for the model's file.
bool flashHoldsCode(const BudgetOptions& budget, const DeviceOptions& device);

/// The user's reserve of flash is for the firmware's code as it is, so code that a rewrite adds comes on top.
BudgetOptions withAddedCode(BudgetOptions budget, const DeviceOptions& device, Bytes code);

/// "about 35 % more time", or "less".
std::string extraTimeText(double extraTime);

/// Reports name the model that they are about, and a rewrite's figures do not hold for the original file.
std::string nameOfRewrite(const Path& original);

/// "25%", "25 %" or "25", as the share 0.25.
double parseExtraWork(std::string_view text);

}  // namespace arenascope

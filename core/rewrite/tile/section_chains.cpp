#include "core/rewrite/tile/section_chains.h"

#include <limits>
#include <numeric>
#include <set>

namespace arenascope::tiling {
namespace {

/// Longer sections pay for too many copies of each layer.
constexpr std::int32_t longestSection = 24;
constexpr std::array stripCounts{1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28};

/// A way to run some turns.
struct Stretch {
    Range turns;
    std::int32_t strips = 1;
    LayerChoice choice;
    double tilt = 0;
    std::int64_t peak = 0;
    std::int64_t extraTail = 0;
    std::int64_t extraMultiplyAdds = 0;

    [[nodiscard]] bool isAsGoodAs(const Stretch& other) const {
        return peak <= other.peak && extraTail <= other.extraTail &&
               extraMultiplyAdds <= other.extraMultiplyAdds;
    }
};

class ChainFinder {
public:
    ChainFinder(Workbench& bench, const Recipe& plain, std::int64_t mostExtraMultiplyAdds)
        : bench_(bench),
          plain_(plain),
          turns_(static_cast<std::int32_t>(plain.order.size())),
          mostExtra_(mostExtraMultiplyAdds),
          trial_(plain),
          byStart_(plain.order.size()) {
        for (std::int32_t turn = 0; turn < turns_; ++turn) {
            measureSingle(turn);
        }
    }

    /// The sections around the fullest turns come first, in case there is not enough time for all.
    void measureSections(const std::function<bool()>& goesOn) {
        std::vector<std::int32_t> fullestFirst(plain_.order.size());
        std::iota(fullestFirst.begin(), fullestFirst.end(), 0);
        std::ranges::stable_sort(fullestFirst, std::greater{},
                                 [&](std::int32_t turn) { return peaks_[turn]; });
        std::set<Range> measured;
        for (const std::int32_t hot : fullestFirst) {
            for (std::int32_t begin = hot;
                 peaks_[hot] > floor_ && begin >= 0 && hot - begin < longestSection && canBeCut(begin);
                 --begin) {
                for (std::int32_t last = hot;
                     last < turns_ && last - begin < longestSection && canBeCut(last); ++last) {
                    if (measured.insert({begin, last + 1}).second) {
                        measureSection({begin, last + 1}, peaks_[hot]);
                    }
                }
                if (!goesOn()) {
                    return;
                }
            }
        }
    }

    [[nodiscard]] std::vector<Draft> drafts() {
        std::set<Recipe> recipes{plain_};
        const std::int64_t highest = std::ranges::max(peaks_);
        // Bytes of tail that doubling the work would have to save, in peaks of the untiled model.
        constexpr std::array prices{0.02, 0.1, 0.4, 2.0, 1000.0};
        constexpr std::int64_t capsPerHalving = 24;
        for (const double price : prices) {
            const double perMultiplyAdd =
                price * static_cast<double>(highest) /
                static_cast<double>(std::max<std::int64_t>(bench_.network.multiplyAdds, 1));
            for (std::int64_t cap = highest; cap > 0; cap -= cap / capsPerHalving + 1) {
                std::optional<Recipe> chain = cheapestChain(cap, perMultiplyAdd);
                if (!chain) {
                    break;
                }
                recipes.insert(std::move(*chain));
            }
        }
        std::vector<Draft> drafts;
        for (const Recipe& recipe : recipes) {
            if (bench_.measure(recipe)) {
                drafts.push_back({recipe, bench_.cost(), bench_.leastHead()});
            }
        }
        return drafts;
    }

private:
    [[nodiscard]] const Layer& layerAt(std::int32_t turn) const {
        return bench_.network.layers[plain_.order[turn]];
    }
    [[nodiscard]] bool canBeCut(std::int32_t turn) const { return layerAt(turn).kind.has_value(); }

    static void applyTo(Recipe& recipe, const Stretch& stretch) {
        for (std::int32_t turn = stretch.turns.begin; turn < stretch.turns.end; ++turn) {
            recipe.choices[recipe.order[turn]] = stretch.choice;
        }
        if (stretch.strips > 1) {
            recipe.sections.emplace_back(Section{stretch.turns}).cut(stretch.strips, stretch.tilt);
        }
    }

    /// Groups gain only where the layers that run in them make their tensor smaller.
    bool dropUselessGroups(Recipe& recipe, Range turns) const {
        bool anyLeft = false;
        for (std::int32_t turn = turns.begin; turn < turns.end; ++turn) {
            std::int8_t& groups = recipe.choices[recipe.order[turn]].groups;
            const std::int32_t last =
                groups > 1 ? turn + bench_.builder.groupedLayers(recipe, turn, turns.end) - 1 : turn;
            const auto bytesAt = [&](std::int32_t at) {
                return bench_.network.images[layerAt(at).outputs[0]].bytes;
            };
            groups = last > turn && bytesAt(last) < bytesAt(turn) ? groups : std::int8_t{1};
            anyLeft = anyLeft || groups > 1;
        }
        return anyLeft;
    }

    /// Gives the stretch its peak and its whole tail and work.
    bool measure(Stretch& stretch) {
        trial_.sections.clear();
        applyTo(trial_, stretch);
        if ((!dropUselessGroups(trial_, stretch.turns) && stretch.choice.groups > 1) ||
            !bench_.measure(trial_, stretch.turns)) {
            return false;
        }
        stretch.peak = bench_.leastHead();
        stretch.extraTail = bench_.cost().tail;
        stretch.extraMultiplyAdds = bench_.cost().multiplyAdds;
        return true;
    }

    /// Tilts the strips one way or the other for as long as that lowers the peak.
    bool measureAtBestTilt(Stretch& stretch) {
        if (!measure(stretch)) {
            return false;
        }
        constexpr int mostSteps = 3;
        for (const double step : {0.25, -0.25}) {
            for (int taken = 0; taken < mostSteps && stretch.strips > 1 && stretch.tilt * step >= 0;
                 ++taken) {
                Stretch tilted = stretch;
                tilted.tilt += step;
                if (!measure(tilted) || tilted.peak >= stretch.peak) {
                    break;
                }
                stretch = tilted;
            }
        }
        return true;
    }

    void measureSingle(std::int32_t turn) {
        Stretch padded{.turns = {turn, turn + 1}, .choice = {.pads = true}};
        measure(padded);
        Stretch folded{.turns = padded.turns};
        if (layerAt(turn).foldedPad.valid() && measure(folded)) {
            folded.extraTail -= padded.extraTail;
            folded.extraMultiplyAdds -= padded.extraMultiplyAdds;
            byStart_[turn].push_back(folded);
        }
        byStart_[turn].push_back(
            {.turns = padded.turns, .choice = plain_.choices[plain_.order[turn]], .peak = padded.peak});
        peaks_.push_back(padded.peak);
        std::int64_t given = 0;
        for (const Piece& piece : bench_.graph().pieces) {
            given +=
                piece.isOriginal && !bench_.network.images[piece.tensor].producer.valid() ? piece.bytes : 0;
        }
        floor_ = std::max(floor_, canBeCut(turn) ? given : padded.peak);
    }

    void measureSection(Range turns, std::int64_t plainPeak) {
        Stretch whole{.turns = turns, .choice = {.pads = true}};
        if (!measure(whole)) {
            return;
        }
        std::vector<Stretch> found;
        for (const std::int8_t groups : std::array<std::int8_t, 4>{1, 2, 4, 8}) {
            for (const LayerChoice choice :
                 {LayerChoice{false, Halo::Recomputed, groups}, LayerChoice{false, Halo::KeptInPlace, groups},
                  LayerChoice{true, Halo::KeptInPlace, groups},
                  LayerChoice{true, Halo::Recomputed, groups}}) {
                std::int64_t least = std::numeric_limits<std::int64_t>::max();
                for (const std::int32_t strips : std::span(stripCounts).subspan(groups > 1 ? 0 : 1)) {
                    Stretch stretch{turns, strips, choice};
                    // Once more strips cost more tail than they save of the peak, they always will.
                    if (!measureAtBestTilt(stretch) || stretch.peak + stretch.extraTail >= least) {
                        break;
                    }
                    least = stretch.peak + stretch.extraTail;
                    stretch.extraTail -= whole.extraTail;
                    stretch.extraMultiplyAdds -= whole.extraMultiplyAdds;
                    const auto beats = [&](const Stretch& other) { return other.isAsGoodAs(stretch); };
                    if (stretch.peak < plainPeak && stretch.extraMultiplyAdds <= mostExtra_ &&
                        std::ranges::none_of(found, beats)) {
                        std::erase_if(found, [&](const Stretch& other) { return stretch.isAsGoodAs(other); });
                        found.push_back(stretch);
                    }
                    if (stretch.peak <= floor_ || stretch.extraMultiplyAdds > mostExtra_) {
                        break;
                    }
                }
            }
        }
        byStart_[turns.begin].insert(byStart_[turns.begin].end(), found.begin(), found.end());
    }

    [[nodiscard]] std::optional<Recipe> cheapestChain(std::int64_t cap, double perMultiplyAdd) const {
        std::vector<std::pair<double, const Stretch*>> reached(
            turns_ + 1, {std::numeric_limits<double>::infinity(), nullptr});
        reached[0].first = 0;
        for (std::int32_t turn = 0; turn < turns_; ++turn) {
            for (const Stretch& stretch : byStart_[turn]) {
                const double cost = reached[turn].first + static_cast<double>(stretch.extraTail) +
                                    perMultiplyAdd * static_cast<double>(stretch.extraMultiplyAdds);
                if (stretch.peak <= cap && cost < reached[stretch.turns.end].first) {
                    reached[stretch.turns.end] = {cost, &stretch};
                }
            }
        }
        if (reached.back().second == nullptr) {
            return std::nullopt;
        }
        Recipe recipe = plain_;
        for (const Stretch* last = reached.back().second; last != nullptr;
             last = reached[last->turns.begin].second) {
            applyTo(recipe, *last);
            dropUselessGroups(recipe, last->turns);
        }
        std::ranges::reverse(recipe.sections);
        return recipe;
    }

    Workbench& bench_;
    const Recipe& plain_;
    std::int32_t turns_;
    std::int64_t mostExtra_;
    Recipe trial_;
    std::vector<std::vector<Stretch>> byStart_;
    std::vector<std::int64_t> peaks_;  ///< Of each turn, untiled.
    std::int64_t floor_ = 0;           ///< No tiling gets the peak below this.
};

}  // namespace

std::vector<Draft> draftsFrom(Workbench& bench, const Recipe& plain, std::int64_t mostExtraMultiplyAdds,
                              const std::function<bool()>& goesOn) {
    ChainFinder finder(bench, plain, mostExtraMultiplyAdds);
    finder.measureSections(goesOn);
    return finder.drafts();
}

}  // namespace arenascope::tiling

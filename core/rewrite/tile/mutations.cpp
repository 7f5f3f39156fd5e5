#include "core/rewrite/tile/mutations.h"

namespace arenascope::tiling {
namespace {

class Mutation {
public:
    Mutation(Workbench& bench, Recipe& recipe, LayerIndex hot)
        : bench_(bench),
          network_(bench.network),
          dice_(bench.dice),
          recipe_(recipe),
          sections_(recipe.sections) {
        if (sections_.empty() || dice_.oneIn(3)) {
            turn_ = static_cast<std::int32_t>(std::ranges::find(recipe.order, hot) - recipe.order.begin());
            turn_ = std::clamp(turn_ + dice_.below(3) - 1, 0, turns() - 1);
        } else if (dice_.oneIn(12)) {
            turn_ = dice_.below(turns());
        } else {
            const Range some = sections_[dice_.below(std::ssize(sections_))].turns;
            turn_ = some.begin + dice_.below(some.count());
        }
        section_ =
            std::ranges::find_if(sections_, [&](const Section& each) { return turn_ < each.turns.end; });
    }

    bool apply() {
        const bool inSection = section_ != sections_.end() && section_->turns.begin <= turn_;
        if (!inSection) {
            constexpr std::array changes{&Mutation::addSection, &Mutation::addSection,
                                         &Mutation::changeGroups, &Mutation::changeFolding,
                                         &Mutation::moveLayer};
            return (this->*changes[dice_.below(std::ssize(changes))])() && tidy();
        }
        // Cuts have the most values to try, so they come up most often.
        constexpr std::array changes{
            &Mutation::moveCut,        &Mutation::moveCut,      &Mutation::moveCut,
            &Mutation::moveCut,        &Mutation::resizeStrip,  &Mutation::resizeStrip,
            &Mutation::changeStrips,   &Mutation::changeStrips, &Mutation::moveEnd,
            &Mutation::moveEnd,        &Mutation::changeBorder, &Mutation::changeHalo,
            &Mutation::changeGroups,   &Mutation::turnAround,   &Mutation::splitOrMerge,
            &Mutation::moveLayer,      &Mutation::tilt,         &Mutation::changeHalos,
            &Mutation::changeSplitting};
        return (this->*changes[dice_.below(std::ssize(changes))])() && tidy();
    }

private:
    [[nodiscard]] std::int32_t turns() const { return static_cast<std::int32_t>(recipe_.order.size()); }
    [[nodiscard]] const Layer& layerAt(std::int32_t turn) const {
        return network_.layers[recipe_.order[turn]];
    }
    LayerChoice& choice() { return recipe_.choices[recipe_.order[turn_]]; }
    std::int32_t sign() { return dice_.oneIn(2) ? 1 : -1; }

    /// One or a few rows of the section's last layer, up or down.
    std::int32_t fewRows() {
        const std::int32_t height = network_.images[layerAt(section_->turns.end - 1).outputs[0]].height;
        const std::int32_t rows = dice_.oneIn(4) ? 1 + dice_.below(height / 8 + 2) : 1;
        return sign() * rows * (Section::fullHeight / std::max(height, 1));
    }

    /// Drops the cuts that would leave a strip without rows, and the sections that have nothing left.
    bool tidy() {
        for (Section& section : sections_) {
            if (section.turns.empty() || !layerAt(section.turns.end - 1).kind) {
                section.cuts.clear();
                continue;
            }
            const std::int32_t height = network_.images[layerAt(section.turns.end - 1).outputs[0]].height;
            const auto rowOf = [&](std::int32_t cut) { return Section::rowAt(cut, height); };
            std::ranges::sort(section.cuts);
            std::erase_if(section.cuts,
                          [&](std::int32_t cut) { return rowOf(cut) <= 0 || rowOf(cut) >= height; });
            section.cuts.erase(std::ranges::unique(section.cuts, {}, rowOf).begin(), section.cuts.end());
        }
        std::erase_if(sections_,
                      [](const Section& section) { return section.cuts.empty() || section.turns.empty(); });
        return true;
    }

    bool addSection() {
        const std::int32_t lowest = section_ == sections_.begin() ? 0 : std::prev(section_)->turns.end;
        const std::int32_t highest = section_ == sections_.end() ? turns() : section_->turns.begin;
        Section added{
            .turns = Range{turn_ - dice_.below(3), turn_ + 1 + dice_.below(3)}.shared({lowest, highest}),
            .upwards = dice_.oneIn(2)};
        added.cut(2 + dice_.below(3), dice_.share() - dice_.share());
        sections_.insert(section_, std::move(added));
        return true;
    }

    bool moveCut() {
        section_->cuts[dice_.below(std::ssize(section_->cuts))] += fewRows();
        return true;
    }

    /// One strip grows at the cost of another, and those between them keep their heights.
    bool resizeStrip() {
        const std::int32_t one = dice_.below(std::ssize(section_->cuts));
        const std::int32_t other = dice_.below(std::ssize(section_->cuts));
        const std::int32_t step = fewRows();
        for (std::int32_t cut = std::min(one, other); cut <= std::max(one, other); ++cut) {
            section_->cuts[cut] += step;
        }
        return true;
    }

    /// Takes a strip more or less, and keeps the proportions between the early and the late strips.
    bool changeStrips() {
        std::vector<std::int64_t> edges{0};
        edges.insert(edges.end(), section_->cuts.begin(), section_->cuts.end());
        edges.push_back(Section::fullHeight);
        const std::int64_t before = std::ssize(edges) - 1;
        const std::int64_t after = before + sign();
        section_->cuts.clear();
        for (std::int64_t cut = 1; cut < after; ++cut) {
            const std::int64_t old = cut * before / after;
            section_->cuts.push_back(static_cast<std::int32_t>(
                edges[old] + (edges[old + 1] - edges[old]) * (cut * before % after) / after));
        }
        return section_->cuts.size() < Section::mostStrips;
    }

    /// A neighbour gives way, and may follow.
    bool moveEnd() {
        const std::int32_t step = sign() * (1 + dice_.below(2));
        Range& own = section_->turns;
        const bool follows = dice_.oneIn(2);
        if (dice_.oneIn(2)) {
            own.end += step;
            if (const auto next = std::next(section_);
                next != sections_.end() && (follows || next->turns.begin < own.end)) {
                next->turns.begin = own.end;
                return !own.empty() && own.end <= next->turns.end;
            }
        } else {
            own.begin += step;
            if (section_ != sections_.begin() && (follows || std::prev(section_)->turns.end > own.begin)) {
                std::prev(section_)->turns.end = own.begin;
                return !own.empty() && own.begin >= std::prev(section_)->turns.begin;
            }
        }
        return own.begin >= 0 && own.end <= turns();
    }

    bool splitOrMerge() {
        if (const auto next = std::next(section_); next != sections_.end() && dice_.oneIn(2)) {
            const Range both = section_->turns.hull(next->turns);
            (dice_.oneIn(2) ? section_ : next)->cuts.clear();
            section_->turns = next->turns = both;
            return true;
        }
        Section second = *section_;
        section_->turns.end = second.turns.begin = turn_;
        second.upwards = dice_.oneIn(2);
        sections_.insert(std::next(section_), std::move(second));
        return true;
    }

    bool tilt() {
        constexpr double most = 0.3;
        const double amount = most * (dice_.share() - dice_.share());
        for (std::int32_t& cut : section_->cuts) {
            cut = Section::tilted(cut, amount);
        }
        return true;
    }

    /// A halo that one layer keeps gains little while its neighbours recompute theirs.
    bool changeHalos() {
        const auto halo = static_cast<Halo>(dice_.below(3));
        const bool pads = dice_.oneIn(2);
        const Range turns =
            dice_.oneIn(2) ? section_->turns : Range{turn_ - 2, turn_ + 2}.shared(section_->turns);
        for (std::int32_t turn = turns.begin; turn < turns.end; ++turn) {
            recipe_.choices[recipe_.order[turn]].halo = halo;
            recipe_.choices[recipe_.order[turn]].pads = pads;
        }
        return true;
    }

    /// Far from the sizes of real slices a change would have no effect, and the value would drift off.
    bool changeSplitting() {
        constexpr std::int64_t lowest = 1 << 6;
        constexpr std::int64_t highest = 1 << 19;
        std::int64_t& gain = recipe_.leastSplitGain;
        gain = std::clamp(dice_.oneIn(2) ? gain * 2 : gain / 2, lowest, highest);
        return true;
    }

    bool turnAround() {
        section_->upwards = !section_->upwards;
        return true;
    }

    bool changeBorder() {
        choice().pads = !choice().pads;
        return layerAt(turn_).window.allowsPad && layerAt(turn_).window.allowsSame &&
               layerAt(turn_).window.span > 1;
    }

    bool changeFolding() { return changeBorder() && layerAt(turn_).foldedPad.valid(); }

    bool changeHalo() {
        const auto drawn = static_cast<Halo>(dice_.below(3));
        return std::exchange(choice().halo, drawn) != drawn;
    }

    bool changeGroups() {
        constexpr std::array<std::int8_t, 7> counts{1, 1, 2, 3, 4, 6, 8};
        const std::int8_t drawn = counts[dice_.below(std::ssize(counts))];
        return std::exchange(choice().groups, drawn) != drawn &&
               bench_.builder.groupedLayers(recipe_, turn_, turns()) > 1;
    }

    [[nodiscard]] bool mustPrecede(LayerIndex earlier, LayerIndex later) const {
        return network_.layers[earlier].keepsItsTurn || network_.layers[later].keepsItsTurn ||
               std::ranges::any_of(network_.layers[later].inputs, [&](const Layer::Input& input) {
                   return network_.images[input.tensor].producer == earlier;
               });
    }

    bool moveLayer() {
        const std::int32_t step = sign();
        std::int32_t at = turn_;
        for (std::int32_t left = 1 + dice_.below(4); left > 0 && at + step >= 0 && at + step < turns();
             --left) {
            const std::int32_t first = std::min(at, at + step);
            if (mustPrecede(recipe_.order[first], recipe_.order[first + 1])) {
                break;
            }
            std::swap(recipe_.order[first], recipe_.order[first + 1]);
            at += step;
        }
        return at != turn_;
    }

    Workbench& bench_;
    const Network& network_;
    Dice& dice_;
    Recipe& recipe_;
    std::vector<Section>& sections_;
    std::int32_t turn_ = 0;
    std::vector<Section>::iterator section_;  ///< The one that holds the turn, or else the next.
};

}  // namespace

bool mutate(Workbench& bench, Recipe& recipe, LayerIndex hot) {
    return Mutation(bench, recipe, hot).apply();
}

}  // namespace arenascope::tiling

#include "core/planning/budget/verdict.h"

#include <algorithm>

#include "core/planning/budget/banks.h"

namespace arenascope {
namespace {

/// The state of a memory that is large enough.
Fit stateWithRoom(const Demand& demand, Bytes headroom) {
    if (demand.faulty) {
        return Fit::Unsafe;
    }
    return demand.doubt.empty() && headroom >= demand.uncertainty ? Fit::Fits : Fit::Unknown;
}

std::vector<Layout> layoutsOf(const Demand& demand, const BudgetOptions& budget) {
    std::vector<Layout> layouts{{demand.whole}};
    if (budget.banks.size() > 1 && !demand.apart.empty()) {
        // Pieces that are made for their banks are not moved together.
        layouts.resize(demand.apart.front().bank.empty() ? 1 : 0);
        layouts.push_back(demand.apart);
    }
    if (const auto bank = bankOfModel(budget)) {
        for (Layout& layout : layouts) {
            layout.push_back({{"model"}, demand.flash, *bank});
        }
    }
    return layouts;
}

Bytes leastHeadroom(const std::vector<MemoryUse>& banks) {
    return std::ranges::min(
               banks, {},
               [](const MemoryUse& bank) { return std::pair(bank.holds.empty(), bank.headroom()); })
        .headroom();
}

void judgeRam(Verdict& verdict, const Demand& demand, const BudgetOptions& budget) {
    std::vector<MemoryUse> banks = fillBanks(emptyBanks(budget), layoutsOf(demand, budget));
    const Bytes shortfall = shortfallOf(banks);
    verdict.headroom = shortfall > 0_B ? 0_B - shortfall : leastHeadroom(banks);
    verdict.available = demand.whole.bytes + verdict.headroom;
    MemoryUse ram{.name = "ram",
                  .state = shortfall > 0_B ? Fit::Over : stateWithRoom(demand, verdict.headroom)};
    for (MemoryUse& bank : banks) {
        bank.state = bank.headroom() < 0_B ? Fit::Over : stateWithRoom(demand, bank.headroom());
        ram.capacity += bank.capacity;
        ram.reserve += bank.reserve;
        ram.used += bank.used;
    }
    verdict.ram = ram;
    if (!budget.banks.empty()) {
        verdict.banks = std::move(banks);
    }
}

std::string overText(const Verdict& verdict, const Demand& demand) {
    std::vector<std::string> parts;
    if (verdict.lacksRam()) {
        parts.push_back(fmt::format("{} over budget{}", roundedSize(0_B - verdict.headroom),
                                    demand.estimated ? " (estimate)" : ""));
    }
    if (verdict.lacksFlash()) {
        parts.push_back(
            fmt::format("{} too large for the flash", roundedSize(0_B - verdict.flash->headroom())));
    }
    return fmt::format("{}", fmt::join(parts, ", and "));
}

std::string fitsText(const Verdict& verdict, const Demand& demand) {
    if (!verdict.ram) {
        return fmt::format("fits the flash, {} to spare", roundedSize(verdict.flash->headroom()));
    }
    // Several banks hold it only if the firmware puts each part in its place, so the places are told.
    return fmt::format("fits{}{}, {} to spare{}", demand.setting,
                       verdict.banks.size() > 1 ? " with " + placesText(verdict.banks) : "",
                       roundedSize(verdict.headroom), demand.estimated ? " (estimate)" : "");
}

std::string verdictText(const Verdict& verdict, const Demand& demand) {
    switch (verdict.fit) {
        case Fit::Over: return overText(verdict, demand);
        case Fit::Unsafe: return "within budget, but the plan has errors";
        case Fit::Unknown:
            return "undecided: " + (demand.doubt.empty()
                                        ? "a device needs more than this estimate; choose your device"
                                        : demand.doubt);
        case Fit::Fits: break;
    }
    return fitsText(verdict, demand);
}

}  // namespace

std::optional<Verdict> judge(const Demand& demand, const BudgetOptions& budget) {
    if (!budget.limitsRam() && !budget.flash) {
        return std::nullopt;
    }
    Verdict verdict;
    if (budget.limitsRam()) {
        judgeRam(verdict, demand, budget);
    }
    if (budget.flash) {
        verdict.flash = {"flash", *budget.flash, budget.flashReserve, demand.flash};
        verdict.flash->state = verdict.flash->headroom() < 0_B ? Fit::Over : Fit::Fits;
    }
    if (verdict.lacksFlash()) {
        verdict.fit = Fit::Over;
    } else {
        verdict.fit = verdict.ram ? verdict.ram->state : stateWithRoom(demand, demand.uncertainty);
    }
    verdict.summary = verdictText(verdict, demand);
    return verdict;
}

std::string placesText(const std::vector<MemoryUse>& banks) {
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> places;
    for (const MemoryUse& bank : banks) {
        if (bank.holds.size() > mostNamed) {
            places.push_back(fmt::format("{} parts in {}", bank.holds.size(), bank.name));
        } else if (!bank.holds.empty()) {
            places.push_back(fmt::format("{} in {}", fmt::join(bank.holds, " and "), bank.name));
        }
    }
    return fmt::format("{}", fmt::join(places, ", "));
}

}  // namespace arenascope

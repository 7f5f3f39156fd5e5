#include "core/planning/budget/banks.h"

#include <algorithm>
#include <numeric>

#include "core/base/sentence.h"

namespace arenascope {
namespace {

/// Enough to try every assignment of eight pieces to four banks.
constexpr int mostBankTrials = 100'000;

bool mayHold(const MemoryUse& bank, const Piece& piece) {
    return piece.bank.empty() || piece.bank == bank.name;
}

/// Finds a bank for each piece of one layout.
class BankAssignment {
public:
    BankAssignment(std::vector<MemoryUse> banks, const Layout& layout)
        : banks_(std::move(banks)), layout_(layout), bankOf_(layout.size()) {
        if (!assignFrom(0)) {
            assignLargestFirst();
        }
        for (std::size_t piece = 0; piece < layout.size(); ++piece) {
            std::ranges::copy(layout[piece].holds, std::back_inserter(banks_[bankOf_[piece]].holds));
        }
    }

    /// Lower is better.
    [[nodiscard]] auto rank() const { return std::pair(shortfallOf(banks_), bankOf_.front()); }
    [[nodiscard]] const std::vector<MemoryUse>& banks() const { return banks_; }

private:
    /// Tries the faster banks first, so the first assignment that fits is the one that is wanted.
    bool assignFrom(std::size_t next) {
        if (next == layout_.size()) {
            return std::ranges::all_of(banks_, [](const MemoryUse& bank) { return bank.headroom() >= 0_B; });
        }
        const Piece& piece = layout_[next];
        for (std::size_t bank = 0; bank < banks_.size() && trialsLeft_ > 0; ++bank) {
            if (!mayHold(banks_[bank], piece) || banks_[bank].headroom() < piece.bytes) {
                continue;
            }
            --trialsLeft_;
            bankOf_[next] = bank;
            banks_[bank].used += piece.bytes;
            if (assignFrom(next + 1)) {
                return true;
            }
            banks_[bank].used -= piece.bytes;
        }
        return false;
    }

    /// Each piece goes to the bank with the most room, whether or not that is enough.
    void assignLargestFirst() {
        std::vector<std::size_t> order(layout_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater{}, [&](std::size_t piece) {
            return std::pair(!layout_[piece].bank.empty(), layout_[piece].bytes);
        });
        for (const std::size_t piece : order) {
            const auto roomiest = std::ranges::max_element(banks_, {}, [&](const MemoryUse& bank) {
                return std::pair(mayHold(bank, layout_[piece]), bank.headroom());
            });
            roomiest->used += layout_[piece].bytes;
            bankOf_[piece] = roomiest - banks_.begin();
        }
    }

    std::vector<MemoryUse> banks_;
    const Layout& layout_;
    std::vector<std::size_t> bankOf_;
    int trialsLeft_ = mostBankTrials;
};

/// Of equal banks the slowest, so that the fast ones stay free.
auto mainBank(auto& banks) {
    return std::ranges::max_element(banks.rbegin(), banks.rend(), {}, &MemoryUse::capacity);
}

}  // namespace

std::vector<MemoryUse> emptyBanks(const BudgetOptions& budget) {
    std::vector<MemoryUse> banks;
    banks.reserve(budget.banks.size());
    for (const Bank& bank : budget.banks) {
        banks.push_back({bank.name, bank.capacity});
    }
    if (banks.empty() && budget.ram) {
        banks.push_back({std::string(modelInRam), *budget.ram});
    }
    if (!banks.empty()) {
        mainBank(banks)->reserve = budget.reserve;
    }
    return banks;
}

std::optional<Bytes> largestBlock(const BudgetOptions& budget) {
    const std::vector<MemoryUse> banks = emptyBanks(budget);
    if (banks.empty()) {
        return std::nullopt;
    }
    return std::ranges::max(banks, {}, &MemoryUse::headroom).headroom();
}

std::optional<std::string> bankOfModel(const BudgetOptions& budget) {
    const std::vector<MemoryUse> banks = emptyBanks(budget);
    if (banks.empty() || budget.modelIn.empty() || budget.modelIn == modelInFlash) {
        return std::nullopt;
    }
    if (std::ranges::count(banks, budget.modelIn, &MemoryUse::name) > 0) {
        return budget.modelIn;
    }
    require(budget.modelIn == modelInRam, "{}: '{}' is not {}, {} or the name of a bank", mention("model-in"),
            budget.modelIn, modelInFlash, modelInRam);
    return mainBank(banks)->name;
}

std::vector<MemoryUse> fillBanks(const std::vector<MemoryUse>& banks, const std::vector<Layout>& layouts) {
    std::optional<BankAssignment> best;
    for (const Layout& layout : layouts) {
        if (const BankAssignment tried(banks, layout); !best || tried.rank() < best->rank()) {
            best.emplace(tried);
        }
    }
    return best->banks();
}

Bytes shortfallOf(const std::vector<MemoryUse>& banks) {
    Bytes shortfall;
    for (const MemoryUse& bank : banks) {
        shortfall -= std::min(bank.headroom(), 0_B);
    }
    return shortfall;
}

}  // namespace arenascope

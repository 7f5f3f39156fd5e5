#pragma once

#include "core/rewrite/rewrite.h"

namespace arenascope {

/// The rewrite, with the code that it adds, held against another budget than its own.
std::optional<Verdict> verdictUnder(const Rewrite& rewrite, const BudgetOptions& budget);

/// The positions of the slowest bank in use, and of the bank in which the kernels work. Lower is faster.
std::pair<std::size_t, std::size_t> banksInUse(const Verdict& verdict);

/// Whether less RAM would neither make it fit nor bring it into a faster bank.
bool hasAllTheRamItWants(const std::optional<Verdict>& verdict);

/// The one to take for a budget, of rewrites that come in the order of their work. It is the first of those
/// that fit in the fastest banks. If the budget sets no limit on RAM, or none meets it, it is the smallest;
/// a file that fits the flash goes before one that does not.
std::size_t chosenFor(std::span<const Rewrite> rewrites, const BudgetOptions& budget);

/// The RAM that a rewrite takes: with its file, if that lies in RAM.
Bytes ramOf(const Rewrite& rewrite, const BudgetOptions& budget);

}  // namespace arenascope

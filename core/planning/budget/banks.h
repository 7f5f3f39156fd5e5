#pragma once

#include "core/planning/budget/memory_use.h"

namespace arenascope {

/// The budget's banks with nothing in them, the fastest first. A plain budget is one bank named "ram". The
/// reserve is taken off the largest, which is where a linker puts the rest of the firmware.
std::vector<MemoryUse> emptyBanks(const BudgetOptions& budget);

/// The most bytes that one block can have; nothing without a budget for RAM.
std::optional<Bytes> largestBlock(const BudgetOptions& budget);

/// The bank that the model's file is linked into; nothing if it stays in flash.
std::optional<std::string> bankOfModel(const BudgetOptions& budget);

/// One way to cut a need for RAM into pieces. The piece whose speed matters most comes first.
using Layout = std::vector<Piece>;

/// Fills the banks with the layout that fits with its first piece in the fastest bank; of two such layouts,
/// with the earlier. If none fits, some banks come back overfull, by as little as was found.
std::vector<MemoryUse> fillBanks(const std::vector<MemoryUse>& banks, const std::vector<Layout>& layouts);

/// What the overfull banks lack together.
Bytes shortfallOf(const std::vector<MemoryUse>& banks);

}  // namespace arenascope

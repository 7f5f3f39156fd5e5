#pragma once

#include "core/planning/problem.h"

namespace arenascope {

struct BankedPlacement {
    IndexedVector<ItemIndex, std::size_t> bankOf;
    IndexedVector<ItemIndex, Bytes> offsets;  ///< From the start of the item's bank.
    std::vector<Bytes> used;                  ///< For each bank. More than its room if nothing fits.
    std::vector<double> traffic;              ///< For each bank.
};

/// Spreads a problem without pins over banks that have this much `room`, the fastest first, so that much of
/// the traffic goes to the fast ones. It is a heuristic:
///
/// 1. The items queue by their traffic for each byte and moment that they hold.
/// 2. A bank takes each item of the queue with which its live bytes stay within its room.
/// 3. The planner places these. An item that ends beyond the room goes back to the queue, for the next bank.
/// 4. What no bank has taken is added to the largest.
///
/// It repeats this with two other queues, and keeps the result that fits with most traffic in the fast banks.
BankedPlacement placeInBanks(Planner planner, const Problem& problem,
                             const IndexedVector<ItemIndex, double>& traffic, const std::vector<Bytes>& room,
                             const std::stop_token& stop = {});

}  // namespace arenascope

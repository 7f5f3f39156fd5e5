#pragma once

#include "core/planning/budget/memory_use.h"

namespace arenascope {

/// What one plan, or a firmware of several, asks of a device.
struct Demand {
    Piece whole;  ///< All of its RAM in one bank.
    std::vector<Piece>
        apart;  ///< The same bytes as separate pieces, the one whose speed matters most first. May be empty.
    Bytes flash;
    bool estimated = false;
    bool faulty = false;
    std::string doubt;    ///< Why we cannot promise that it works even with enough room; empty if we can.
    Bytes uncertainty;    ///< What a device may need on top, where none is named.
    std::string setting;  ///< Where it fits, if that is not the user's device: " on a desktop".
};

/// The one answer to "does it fit?", on RAM and flash together. Every output shows this and no other.
struct Verdict {
    Fit fit = Fit::Fits;
    std::string summary;  ///< "44.2 KiB over budget", "fits, 3.0 KiB to spare".

    std::optional<MemoryUse> ram;  ///< All banks together.
    std::optional<MemoryUse> flash;
    std::vector<MemoryUse> banks;  ///< Only if the budget names banks.

    Bytes headroom;   ///< Of the fullest bank in use; when over, minus the bytes that the banks lack.
    Bytes available;  ///< The required bytes plus the headroom. With one bank, the budget less the reserve.

    [[nodiscard]] bool lacksRam() const { return ram && ram->state == Fit::Over; }
    [[nodiscard]] bool lacksFlash() const { return flash && flash->state == Fit::Over; }
};

/// Nothing if the budget limits neither RAM nor flash.
std::optional<Verdict> judge(const Demand& demand, const BudgetOptions& budget);

/// The summary of a verdict other than "fits"; empty for that, and without a budget.
inline std::string failureOf(const std::optional<Verdict>& verdict) {
    return verdict && verdict->fit != Fit::Fits ? verdict->summary : "";
}

/// "head in dtcm, tail in sram".
std::string placesText(const std::vector<MemoryUse>& banks);

}  // namespace arenascope

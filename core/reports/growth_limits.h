#pragma once

#include <optional>

#include "core/base/bytes.h"

namespace arenascope {

class JsonWriter;

/// How a plan or a firmware has changed since its base.
struct Growth {
    Bytes ram;
    Bytes flash;
    bool hasNewErrors = false;
    bool hasUnknownSizes = false;
};

/// By how many bytes it may grow.
struct GrowthLimits {
    std::optional<Bytes> ram;
    std::optional<Bytes> flash;
    std::string flashName = "flash";  ///< A device with Linux has none, and the limit is on the file's size.

    [[nodiscard]] bool any() const { return ram || flash; }

    /// Empty if the growth passes. New errors fail a limit on RAM too, and so do sizes that are not known.
    [[nodiscard]] std::string failureOf(const Growth& growth) const;

    /// "Growth of at most 1,024 bytes (1.0 KiB): passed".
    [[nodiscard]] std::string outcomeText(const std::string& failure) const;

    /// `max_growth`, `max_flash_growth` and `passed`, as far as there are limits.
    void write(JsonWriter& json, const std::string& failure) const;
};

}  // namespace arenascope

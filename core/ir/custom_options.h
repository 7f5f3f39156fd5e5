#pragma once

#include <map>

#include "core/ir/operator.h"

namespace arenascope {

/// The named numbers and flags in a custom operator's options, which the converter writes as a FlexBuffers
/// map. Options in any other form, such as an accelerator's program, hold no names.
class CustomOptions {
public:
    explicit CustomOptions(const Operator& op);

    [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }

    /// These fail if the option is missing, or lies outside the range.
    [[nodiscard]] double number(const std::string& name) const;
    [[nodiscard]] std::int32_t integer(const std::string& name, std::int32_t least = 0,
                                       std::int32_t most = INT32_MAX) const;

    /// False if it is missing.
    [[nodiscard]] bool flag(const std::string& name) const { return has(name) && number(name) != 0; }

private:
    std::map<std::string, double> values_;
};

/// The bytes that CustomOptions reads these values from.
std::vector<std::uint8_t> encodeCustomOptions(const std::map<std::string, double>& values);

}  // namespace arenascope

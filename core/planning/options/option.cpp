#include "core/planning/options/option.h"

#include <algorithm>
#include <bit>

#include "core/base/limits.h"
#include "core/planning/options/option_values.h"

namespace arenascope {
namespace {

/// More would only waste the arena, and could overflow a sum of sizes.
constexpr Bytes largestAlignment{1 << 20};

template <typename Value>
const Value& valueIn(const PlanOptions& options, OptionMember<Value> member) {
    return member(const_cast<PlanOptions&>(options));  // A member only finds the field; nothing is written.
}

/// Calls `onChoice` for a choice, and `onMember` for any other field.
decltype(auto) visitField(const OptionField& field, const auto& onChoice, const auto& onMember) {
    return std::visit(
        [&]<typename Field>(const Field& held) {
            if constexpr (std::same_as<Field, OptionChoice>) {
                return onChoice(held);
            } else {
                return onMember(held);
            }
        },
        field);
}

}  // namespace

std::string Option::jsonName() const {
    std::string key(savedAs.empty() ? name : savedAs);
    std::ranges::replace(key, '-', '_');
    return key;
}

bool Option::isRepeated() const {
    return std::holds_alternative<OptionMember<std::map<std::string, Shape>>>(field) ||
           std::holds_alternative<OptionMember<std::map<std::string, Bytes>>>(field) ||
           std::holds_alternative<OptionMember<std::map<std::string, std::int32_t>>>(field) ||
           std::holds_alternative<OptionMember<std::vector<Bank>>>(field);
}

std::vector<std::string> Option::values(const PlanOptions& options) const {
    return visitField(
        field, [&](const OptionChoice& choice) { return spelledValues(std::string(choice.get(options))); },
        [&](auto member) { return spelledValues(valueIn(options, member)); });
}

void Option::set(PlanOptions& options, std::string_view text) const {
    visitField(
        field,
        [&](const OptionChoice& choice) {
            require(!text.empty(), "choose from {}", fmt::join(choice.names, ", "));
            choice.set(options, text);
        },
        [&](auto member) { readValue(text, member(options)); });
    requireInRange(options);
}

void Option::copy(const PlanOptions& from, PlanOptions& to) const {
    visitField(
        field, [&](const OptionChoice& choice) { choice.set(to, choice.get(from)); },
        [&](auto member) { member(to) = valueIn(from, member); });
}

void Option::requireInRange(const PlanOptions& options) const {
    if (const auto* count = std::get_if<OptionMember<std::optional<std::int32_t>>>(&field)) {
        const std::int32_t given = valueIn(options, *count).value_or(least);
        require(given >= least, "{} is too small; the least is {}", given, least);
    }
    const auto* size = std::get_if<OptionMember<std::optional<Bytes>>>(&field);
    if (const auto given = size != nullptr ? valueIn(options, *size) : std::nullopt) {
        // A budget is only compared with, so it may be as large as it likes.
        require(stage == Stage::Verdict || *given <= limits::bufferSize, "{} is past the limit of {}", *given,
                roundedSize(limits::bufferSize));
        require(!powerOfTwo || (*given <= largestAlignment && std::has_single_bit(given->count())),
                "{} is not a power of two up to {}", *given, largestAlignment);
    }
}

const Option& optionNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Option& option : optionTable()) {
        if (option.name == name) {
            return option;
        }
        names.push_back(option.name);
    }
    fail("unknown plan option '{}'; choose from {}", name, fmt::join(names, ", "));
}

}  // namespace arenascope

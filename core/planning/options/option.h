#pragma once

#include <functional>
#include <variant>

#include "core/base/sentence.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

enum class OptionGroup : std::int8_t { Shapes, Runtime, Training, Device, Budget, WhatIf };
constexpr auto namesOf(OptionGroup /*tag*/) {
    return Names{"Shapes", "Runtime", "Training", "Device", "Budget", "What-if"};
}

/// The earliest stage of planning that reads an option. A change repeats only the work from there on.
enum class Stage : std::int8_t { Schedule, Placement, Verdict };

template <typename Value>
using OptionMember = Value& (*)(PlanOptions&);

/// A member of any named enum, seen as one of its names.
struct OptionChoice {
    std::vector<std::string_view> names;
    std::function<std::string_view(const PlanOptions&)> get;  ///< Empty while it has its default.
    std::function<void(PlanOptions&, std::string_view)> set;  ///< An empty name restores the default.
};

using OptionField =
    std::variant<OptionChoice, OptionMember<bool>, OptionMember<std::string>,
                 OptionMember<std::optional<std::int32_t>>, OptionMember<Bytes>,
                 OptionMember<std::optional<Bytes>>, OptionMember<std::map<std::string, Shape>>,
                 OptionMember<std::map<std::string, Bytes>>, OptionMember<std::vector<Bank>>,
                 OptionMember<TrainableOps>, OptionMember<std::map<std::string, std::int32_t>>>;

/// One plan option. Its flag, its JSON field, its row in the dialog, its use in lessons and in the library,
/// and what becomes of it when the runtime changes all follow from this description.
struct Option {
    std::string_view name;  ///< The flag without its dashes.
    OptionGroup group = OptionGroup::Runtime;
    OptionField field;
    std::string_view label;    ///< In the window.
    std::string_view example;  ///< Stands for the value in the help. A choice or a switch needs none.
    std::string_view help;
    std::string_view savedAs;  ///< The JSON field, where that is not the name with underscores.
    Stage stage = Stage::Schedule;
    std::int32_t least = 1;  ///< For a count.
    bool powerOfTwo = false;
    bool onlySomeRuntimes = false;  ///< Those whose traits list it.
    bool onlyTraining = false;
    bool ofOneModel = false;  ///< It is a measurement of one model, and says nothing about another.

    [[nodiscard]] std::string flag() const { return mention().asFlag(); }
    [[nodiscard]] OptionMention mention() const { return {name}; }
    [[nodiscard]] std::string jsonName() const;
    [[nodiscard]] bool isSwitch() const { return std::holds_alternative<OptionMember<bool>>(field); }
    [[nodiscard]] bool isRepeated() const;  ///< Each value adds an entry.

    /// Its values as a user types them: none at its default, and "true" for a switch that is on.
    [[nodiscard]] std::vector<std::string> values(const PlanOptions& options) const;
    [[nodiscard]] bool isSet(const PlanOptions& options) const { return !values(options).empty(); }

    /// Reads one value. The error does not name the option, since each caller has its own word for it.
    void set(PlanOptions& options, std::string_view text) const;
    void copy(const PlanOptions& from, PlanOptions& to) const;
    void clear(PlanOptions& options) const { copy({}, options); }

    /// For a value that did not come through `set`.
    void requireInRange(const PlanOptions& options) const;
};

/// Every plan option, group by group.
const std::vector<Option>& optionTable();

/// The error for an unknown name lists the options.
const Option& optionNamed(std::string_view name);

}  // namespace arenascope

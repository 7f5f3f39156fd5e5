#pragma once

#include <fmt/format.h>
#include <string>
#include <vector>

namespace arenascope {

/// An option that a sentence speaks of. The command line spells it as a flag, and the window as its control.
struct OptionMention {
    std::string_view name;  ///< A literal, or a name of the table of options.
    std::string value;      ///< May be empty.
    bool isCure = false;    ///< Setting it mends what the sentence tells of, so the window offers a button.

    /// "--planner wic".
    [[nodiscard]] std::string asFlag() const {
        return fmt::format("--{}{}{}", name, value.empty() ? "" : " ", value);
    }
};

inline OptionMention mention(std::string_view name) {
    return {name};
}
OptionMention mention(std::string_view name, const auto& value) {
    return {name, fmt::format("{}", value)};
}
OptionMention cureBy(std::string_view name, const auto& value) {
    return {name, fmt::format("{}", value), true};
}

/// Text as the command line and the files show it, with the options that it mentions.
struct Sentence : std::string {
    Sentence() = default;
    Sentence(std::string text) : std::string(std::move(text)) {}
    Sentence(const char* text) : std::string(text) {}

    Sentence& operator+=(const Sentence& more) {
        append(more);
        note(more);
        return *this;
    }

    /// Takes over the mentions of something that has become a part of its text.
    template <typename Part>
    void note(const Part& part) {
        if constexpr (std::is_same_v<Part, OptionMention>) {
            mentions.push_back(part);
        } else if constexpr (std::is_base_of_v<Sentence, Part>) {
            mentions.insert(mentions.end(), part.mentions.begin(), part.mentions.end());
        }
    }

    std::vector<OptionMention> mentions;
};

/// fmt::format for text that mentions options, or holds other sentences.
template <typename... Args>
Sentence sentence(fmt::format_string<Args...> text, Args&&... args) {
    Sentence result(fmt::vformat(text, fmt::make_format_args(args...)));
    (result.note(args), ...);
    return result;
}

}  // namespace arenascope

template <>
struct fmt::formatter<arenascope::OptionMention> : fmt::formatter<std::string> {
    auto format(const arenascope::OptionMention& mention, fmt::format_context& context) const {
        return fmt::formatter<std::string>::format(mention.asFlag(), context);
    }
};

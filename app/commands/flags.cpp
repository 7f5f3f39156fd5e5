#include "app/commands/flags.h"

#include <CLI/CLI.hpp>

#include "core/base/numbers.h"

namespace arenascope {

void Flags::afterParsing(const std::function<void()>& action) {
    command_->final_callback(action);
}

void Flags::toggle(const std::string& name, bool& value, const std::string& help) {
    command_->add_flag(name, value, help)->group(group_);
}

void Flags::value(const std::string& name, const std::string& placeholder, const Setter& set,
                  const std::string& help, Presence presence) {
    const Setter named = [name, set](const std::string& text) { within(name, [&] { set(text); }); };
    command_->add_option_function(name, named, help)
        ->type_name(placeholder)
        ->required(presence == Required)
        ->group(group_);
}

void Flags::repeated(const std::string& name, const std::string& placeholder, const Setter& add,
                     const std::string& help) {
    const auto addAll = [name, add](const CLI::results_t& texts) {
        within(name, [&] { std::ranges::for_each(texts, add); });
        return true;
    };
    CLI::Option* option = command_->add_option(name, CLI::callback_t(addAll), help)
                              ->type_name(placeholder)
                              ->take_all()
                              ->group(group_);
    if (!name.starts_with('-')) {
        option->expected(-1);  // It takes all the positional arguments that are left.
    }
}

void Flags::input(const std::string& name, Path& value, const std::string& help, Presence presence) {
    const auto set = [&value, files = files_](const std::string& text) { files->addInput(value = text); };
    this->value(name, "PATH", set, help, presence);
}

void Flags::inputs(const std::string& name, std::vector<Path>& values, const std::string& help) {
    const auto add = [&values, files = files_](const std::string& text) {
        files->addInput(values.emplace_back(text));
    };
    repeated(name, "PATH", add, help);
}

void Flags::output(const std::string& name, Path& value, const std::string& help, Presence presence) {
    const auto set = [&value, files = files_](const std::string& text) { files->addOutput(value = text); };
    this->value(name, "PATH", set, help, presence);
}

void Flags::outputs(const std::string& name, std::vector<Path>& values, const std::string& help) {
    const auto add = [&values, files = files_](const std::string& text) {
        files->addOutput(values.emplace_back(text));
    };
    repeated(name, "PATH", add, help);
}

void Flags::outputFolder(const std::string& name, Path& value, const std::string& help) {
    const auto set = [&value, files = files_](const std::string& text) {
        files->addOutputFolder(value = text);
    };
    this->value(name, "PATH", set, help);
}

void Flags::path(const std::string& name, Path& value, const std::string& help) {
    const auto set = [&value](const std::string& text) { value = text; };
    this->value(name, "PATH", set, help);
}

void Flags::size(const std::string& name, std::optional<Bytes>& value, const std::string& help) {
    this->value(
        name, "SIZE", [&value](const std::string& text) { value = parseSize(text); }, help);
}

void Flags::count(const std::string& name, std::optional<std::int32_t>& value, std::int32_t least,
                  const std::string& help) {
    const auto set = [&value, least](const std::string& text) {
        value = parseNumber<std::int32_t>(text);
        require(*value >= least, "{} is too small; the least is {}", *value, least);
    };
    this->value(name, "N", set, help);
}

void Flags::number(const std::string& name, std::optional<double>& value, const std::string& help) {
    this->value(
        name, "X", [&value](const std::string& text) { value = parseNumber<double>(text); }, help);
}

}  // namespace arenascope

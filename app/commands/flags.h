#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/files.h"

namespace CLI {
class App;
}

namespace arenascope {

/// A command's view of CLI11, whose header is too slow to compile in every command's file.
/// A name without dashes is a positional argument.
class Flags {
public:
    enum Presence : std::int8_t { Optional, Required };
    using Setter = std::function<void(const std::string&)>;

    explicit Flags(CLI::App& command) : command_(&command) {}

    /// Flags declared later stand under this heading in the help.
    void group(std::string heading) { group_ = std::move(heading); }

    void toggle(const std::string& name, bool& value, const std::string& help);
    void value(const std::string& name, const std::string& placeholder, const Setter& set,
               const std::string& help, Presence presence = Optional);
    void repeated(const std::string& name, const std::string& placeholder, const Setter& add,
                  const std::string& help);

    void path(const std::string& name, Path& value, const std::string& help, Presence presence = Optional);
    void paths(const std::string& name, std::vector<Path>& values, const std::string& help);
    void size(const std::string& name, std::optional<Bytes>& value, const std::string& help);
    void count(const std::string& name, std::optional<std::int32_t>& value, std::int32_t least,
               const std::string& help);
    void number(const std::string& name, std::optional<double>& value, const std::string& help);

private:
    CLI::App* command_;
    std::string group_ = "Options";
};

}  // namespace arenascope

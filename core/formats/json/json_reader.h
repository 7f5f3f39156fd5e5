#pragma once

#include <functional>
#include <limits>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>

#include "core/base/names.h"
#include "core/base/numbers.h"

namespace arenascope {

/// One value of an untrusted JSON text: the counterpart of JsonWriter. A wrong type or a number out of range
/// is an InputError that names the way to the value.
class JsonReader {
public:
    template <typename T>
    using Ref = T&;
    using Visitor = std::function<void(const JsonReader&)>;

    /// Parses `text` and shows its root to `visit`.
    static void document(std::string_view text, const Visitor& visit);

    [[nodiscard]] bool has(std::string_view name) const;  ///< A null counts as absent.
    void member(std::string_view name, const Visitor& visit) const;
    void elements(const Visitor& visit) const;

    /// Shows this object to `visit`, and then refuses any field that `visit` did not ask for: a likely typo.
    void exactly(const Visitor& visit) const;

    void field(std::string_view name, auto& target) const {
        member(name, [&](const JsonReader& json) { json.read(target); });
    }

    /// A field that may be absent; `target` then stays as it is.
    template <typename T>
    void extra(std::string_view name, T& target, const T& /*usual*/ = {}) const {
        if (has(name)) {
            field(name, target);
        }
    }

    void stated(std::string_view name, auto& target) const { extra(name, target); }

    template <typename T>
    [[nodiscard]] T get(std::string_view name) const {
        T result{};
        field(name, result);
        return result;
    }

    void read(std::string& text) const;
    void read(bool& truth) const;
    void read(float& number) const;
    void read(std::int32_t& number) const;
    void read(std::int64_t& count) const;
    void read(Bytes& size) const;

    template <NamedEnum Enum>
    void read(Enum& choice) const {
        std::string word;
        read(word);
        choice = parseName<Enum>(word, "value");
    }
    template <typename Tag>
    void read(Index<Tag>& index) const {
        index = Index<Tag>(isNull() ? -1 : integer(0, std::numeric_limits<std::int32_t>::max()));
    }
    template <typename T>
    void read(std::optional<T>& maybe) const {
        if (!isNull()) {
            maybe = T{};
            read(*maybe);
        }
    }
    template <typename T>
    void read(std::vector<T>& list) const {
        elements([&](const JsonReader& json) { json.read(list.emplace_back()); });
    }
    template <typename Key, typename T>
    void read(std::map<Key, T>& entries) const {
        for (const std::string& name : keys()) {
            if constexpr (NamedEnum<Key>) {
                field(name, entries[parseName<Key>(name, "key")]);
            } else if constexpr (std::same_as<Key, std::string>) {
                field(name, entries[name]);
            } else {
                field(name, entries[Key(parseNumber<std::int32_t>(name))]);
            }
        }
    }
    template <typename Record>
        requires(std::is_aggregate_v<Record>)
    void read(Record& record) const {
        fields(*this, record);
    }

private:
    explicit JsonReader(const nlohmann::json& value) : value_(&value) {}

    [[nodiscard]] bool isNull() const;
    [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] const nlohmann::json* find(std::string_view name) const;
    void expect(bool found, std::string_view kind) const;

    const nlohmann::json* value_;
    std::set<std::string>* asked_ = nullptr;
};

}  // namespace arenascope

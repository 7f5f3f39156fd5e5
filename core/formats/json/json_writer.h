#pragma once

#include <map>
#include <optional>

#include "core/base/names.h"

namespace arenascope {

/// Text from a file, with U+FFFD for each byte that is not UTF-8.
std::string validUtf8(std::string_view text);

/// Writes JSON as it goes, since a document tree of a large plan would cost more than planning it. The two
/// outer levels have an element a line, so that saved files diff well. A struct is written by its `fields`.
class JsonWriter {
public:
    template <typename T>
    using Ref = const T&;

    /// The text of one object, whose fields `fill(writer)` writes.
    static std::string document(const auto& fill) {
        JsonWriter writer;
        writer.object([&] { fill(writer); });
        writer.text_ += '\n';
        return std::move(writer.text_);
    }

    void object(const auto& fill) {
        open('{');
        fill();
        close('}');
    }
    void array(const auto& fill) {
        open('[');
        fill();
        close(']');
    }
    JsonWriter& key(std::string_view name);

    void field(std::string_view name, const auto& member) { key(name).value(member); }

    /// A field that is always written, though a reader can do without it.
    void stated(std::string_view name, const auto& member) { field(name, member); }

    /// A field that is left out while it is empty, or has its usual value.
    template <typename T>
    void extra(std::string_view name, const T& member) {
        if (!isBlank(member)) {
            field(name, member);
        }
    }
    template <typename T>
    void extra(std::string_view name, const T& member, const T& usual) {
        if (member != usual) {
            field(name, member);
        }
    }

    /// A field that lists one object for each element; `fill(element)` writes its fields.
    void records(std::string_view name, const auto& elements, const auto& fill) {
        key(name).array([&] {
            for (const auto& element : elements) {
                object([&] { fill(element); });
            }
        });
    }

    void null() { literal("null"); }
    void value(std::string_view text);
    void value(std::same_as<bool> auto truth) { literal(truth ? "true" : "false"); }
    void value(std::signed_integral auto number) { integer(number); }
    void value(std::floating_point auto number) { literal(fmt::format("{}", number)); }
    void value(Bytes size) { integer(size.value); }
    void value(NamedEnum auto choice) { value(nameOf(choice)); }

    template <typename Tag>
    void value(Index<Tag> index) {
        index.valid() ? integer(index.value) : null();
    }
    template <typename T>
    void value(const std::optional<T>& maybe) {
        maybe ? value(*maybe) : null();
    }
    template <typename T>
    void value(const std::vector<T>& elements) {
        array([&] {
            for (const T& element : elements) {
                value(element);
            }
        });
    }
    template <typename Key, typename T>
    void value(const std::map<Key, T>& entries) {
        object([&] {
            for (const auto& [name, entry] : entries) {
                if constexpr (NamedEnum<Key>) {
                    field(nameOf(name), entry);
                } else {
                    field(fmt::format("{}", name), entry);
                }
            }
        });
    }
    template <typename Record>
        requires(std::is_class_v<Record> && std::is_aggregate_v<Record>)
    void value(const Record& record) {
        object([&] { fields(*this, record); });
    }

private:
    template <typename T>
    static bool isBlank(const T& member) {
        if constexpr (requires { member.empty(); }) {
            return member.empty();
        } else if constexpr (requires { member.has_value(); }) {
            return !member.has_value();
        } else {
            return member == T{};
        }
    }

    void beginElement();
    void open(char bracket);
    void close(char bracket);
    void literal(std::string_view text);
    void integer(std::int64_t number);

    std::string text_;
    int depth_ = 0;
    bool afterKey_ = false;
    bool empty_ = true;  ///< The innermost open bracket has no element yet.
};

}  // namespace arenascope

#include "core/formats/json/json_reader.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/limits.h"

namespace arenascope {
namespace {

nlohmann::json parsedJson(std::string_view text) {
    try {
        return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const nlohmann::json::exception& error) {
        constexpr std::size_t longestCause = 200;
        const std::string_view message = error.what();  // "[json.exception.parse_error.101] parse error at …"
        fail("it is not valid JSON in UTF-8: {}", message.substr(message.find(' ') + 1, longestCause));
    }
}

}  // namespace

void JsonReader::document(std::string_view text, const Visitor& visit) {
    const nlohmann::json root = parsedJson(text);
    visit(JsonReader(root));
}

const nlohmann::json* JsonReader::find(std::string_view name) const {
    expect(value_->is_object(), "an object");
    if (asked_ != nullptr) {
        asked_->emplace(name);
    }
    const auto found = value_->find(name);
    return found == value_->end() ? nullptr : &*found;
}

bool JsonReader::has(std::string_view name) const {
    const nlohmann::json* found = find(name);
    return found != nullptr && !found->is_null();
}

void JsonReader::member(std::string_view name, const Visitor& visit) const {
    const nlohmann::json* found = find(name);
    require(found != nullptr, "the field \"{}\" is missing", name);
    within(name, [&] { visit(JsonReader(*found)); });
}

void JsonReader::exactly(const Visitor& visit) const {
    std::set<std::string> asked;
    JsonReader watched(*value_);
    watched.asked_ = &asked;
    visit(watched);
    for (const std::string& name : keys()) {
        require(asked.contains(name), "the field \"{}\" has no meaning here; choose from {}", name,
                fmt::join(asked, ", "));
    }
}

void JsonReader::elements(const Visitor& visit) const {
    expect(value_->is_array(), "a list");
    for (std::size_t position = 0; position < value_->size(); ++position) {
        within([&] { return fmt::format("entry {}", position); },
               [&] { visit(JsonReader((*value_)[position])); });
    }
}

void JsonReader::read(std::string& text) const {
    expect(value_->is_string(), "a text");
    text = value_->get_ref<const std::string&>();
}

void JsonReader::read(bool& truth) const {
    expect(value_->is_boolean(), "true or false");
    truth = value_->get<bool>();
}

void JsonReader::read(float& number) const {
    expect(value_->is_number() && std::abs(value_->get<double>()) <= std::numeric_limits<float>::max(),
           "a float32 number");
    number = value_->get<float>();
}

void JsonReader::read(std::int32_t& number) const {
    number = static_cast<std::int32_t>(integer(-1, std::numeric_limits<std::int32_t>::max()));
}

void JsonReader::read(std::int64_t& count) const {
    count = integer(0, std::int64_t{1} << std::numeric_limits<double>::digits);
}

void JsonReader::read(Bytes& size) const {
    size = Bytes(integer(0, limits::bufferSize.value));
}

bool JsonReader::isNull() const {
    return value_->is_null();
}

std::int64_t JsonReader::integer(std::int64_t least, std::int64_t most) const {
    expect(value_->is_number(), "a whole number");
    const auto number = value_->get<double>();  // Exact for every range that is asked for.
    require(number == std::floor(number) && number >= static_cast<double>(least) &&
                number <= static_cast<double>(most),
            "{} is not a whole number from {} to {}", number, least, most);
    return static_cast<std::int64_t>(number);
}

std::vector<std::string> JsonReader::keys() const {
    expect(value_->is_object(), "an object");
    std::vector<std::string> names;
    names.reserve(value_->size());
    for (const auto& entry : value_->items()) {
        names.push_back(entry.key());
    }
    return names;
}

void JsonReader::expect(bool found, std::string_view kind) const {
    if (!found) {
        fail("expected {}, but found a JSON {}", kind, value_->type_name());
    }
}

}  // namespace arenascope

#include "core/formats/json/json_writer.h"

#include <algorithm>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace arenascope {
namespace {

constexpr int levelsWithLines = 2;
constexpr std::size_t indentWidth = 2;

bool isPlainAscii(std::string_view text) {
    return std::ranges::all_of(
        text, [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; });
}

std::string jsonString(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string validUtf8(std::string_view text) {
    return isPlainAscii(text) ? std::string(text)
                              : nlohmann::json::parse(jsonString(text)).get<std::string>();
}

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    text_ += ": ";
    afterKey_ = true;
    return *this;
}

void JsonWriter::value(std::string_view text) {
    if (!isPlainAscii(text)) {
        literal(jsonString(text));
        return;
    }
    literal("\"");
    text_ += text;
    text_ += '"';
}

void JsonWriter::beginElement() {
    if (std::exchange(afterKey_, false) || depth_ == 0) {
        return;
    }
    const bool first = std::exchange(empty_, false);
    if (depth_ <= levelsWithLines) {
        text_ += first ? "\n" : ",\n";
        text_.append(indentWidth * depth_, ' ');
    } else if (!first) {
        text_ += ", ";
    }
}

void JsonWriter::open(char bracket) {
    beginElement();
    text_ += bracket;
    ++depth_;
    empty_ = true;
}

void JsonWriter::close(char bracket) {
    --depth_;
    if (!std::exchange(empty_, false) && depth_ < levelsWithLines) {
        text_ += '\n';
        text_.append(indentWidth * depth_, ' ');
    }
    text_ += bracket;
}

void JsonWriter::literal(std::string_view text) {
    beginElement();
    text_ += text;
}

void JsonWriter::integer(std::int64_t number) {
    const fmt::format_int digits(number);
    literal({digits.data(), digits.size()});
}

}  // namespace arenascope

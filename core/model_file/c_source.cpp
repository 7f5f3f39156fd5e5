#include "core/model_file/c_source.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace arenascope {
namespace {

void dropFront(std::string_view& source, std::size_t count) {
    source.remove_prefix(std::min(count, source.size()));
}

bool dropIfNext(std::string_view& source, std::string_view text) {
    const bool next = source.starts_with(text);
    dropFront(source, next ? text.size() : 0);
    return next;
}

/// Drops blanks, comments and the backslashes that continue a line.
void skipCFiller(std::string_view& source) {
    for (;;) {
        dropFront(source, source.find_first_not_of(" \t\r\n\f\\"));
        if (dropIfNext(source, "//")) {
            dropFront(source, source.find_first_of("\r\n"));
        } else if (dropIfNext(source, "/*")) {
            dropFront(source, source.find("*/"));
            dropFront(source, 2);
        } else {
            return;
        }
    }
}

/// An array's first and last lines may have a form for each compiler, with `#if` and `#endif` around them.
void skipDirectives(std::string_view& source) {
    for (skipCFiller(source); source.starts_with('#'); skipCFiller(source)) {
        dropFront(source, std::min(source.find_first_of("\r\n"), source.size()));
    }
}

/// At most `digits` digits that make a value up to 255.
std::optional<char> takeByteDigits(std::string_view& source, int base,
                                   std::size_t digits = std::string_view::npos) {
    const std::string_view text = source.substr(0, digits);
    std::uint8_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{}) {
        return std::nullopt;
    }
    dropFront(source, end - text.data());
    return static_cast<char>(value);
}

/// 28, 0x1c, 034 or 0x1Cu; or -4 in an array of signed bytes.
std::optional<char> takeByteLiteral(std::string_view& source) {
    const bool negative = dropIfNext(source, "-");
    const bool hexadecimal = dropIfNext(source, "0x") || dropIfNext(source, "0X");
    const std::optional<char> value = takeByteDigits(source, hexadecimal               ? 16
                                                             : source.starts_with('0') ? 8
                                                                                       : 10);
    dropFront(source, value && (source.starts_with('u') || source.starts_with('U')) ? 1 : 0);
    return value && negative ? std::optional(static_cast<char>(-*value)) : value;
}

/// Reads from after an opening brace. True if the list goes on to the closing one.
bool takeByteList(std::string_view& source, std::string& bytes) {
    skipDirectives(source);
    while (const std::optional<char> value = takeByteLiteral(source)) {
        bytes += *value;
        skipCFiller(source);
        if (!dropIfNext(source, ",")) {
            break;
        }
        skipCFiller(source);
    }
    skipDirectives(source);
    return source.starts_with('}');
}

std::optional<char> takeEscape(std::string_view& source) {
    if (dropIfNext(source, "x")) {
        return takeByteDigits(source, 16);
    }
    if (const std::optional<char> octal = takeByteDigits(source, 8, 3); octal || source.empty()) {
        return octal;
    }
    const char letter = source.front();
    dropFront(source, 1);
    const std::size_t control = std::string_view("abtnvfr").find(letter);
    return control == std::string_view::npos ? letter : static_cast<char>('\a' + control);
}

/// Reads from after an opening quotation mark, and joins the strings that follow. True if the last one ends.
bool takeStrings(std::string_view& source, std::string& bytes) {
    while (!source.empty() && !source.starts_with('\n')) {
        const char letter = source.front();
        dropFront(source, 1);
        if (letter == '"') {
            skipCFiller(source);
            if (!dropIfNext(source, "\"")) {
                return true;
            }
        } else if (const std::optional<char> value = letter == '\\' ? takeEscape(source) : letter) {
            bytes += *value;
        } else {
            return false;
        }
    }
    return false;
}

}  // namespace

bool SourceArray::startsLikeModel() const {
    constexpr std::size_t identifierEnd = 8;
    return bytes.size() >= identifierEnd &&
           (bytes.compare(4, 4, "TFL3") == 0 || bytes.compare(4, 4, "CIR0") == 0 ||
            bytes.compare(4, 3, "ET1") == 0);
}

SourceArray findSourceArray(std::string_view source) {
    const char* const start = source.data();
    const auto merit = [](const SourceArray& array) {
        return std::pair(array.startsLikeModel(), array.bytes.size());
    };
    SourceArray best;
    const char* brokenAt = nullptr;
    for (skipCFiller(source); !source.empty(); skipCFiller(source)) {
        const char opener = source.front();
        dropFront(source, 1);
        SourceArray found;
        const bool whole = opener == '{' ? takeByteList(source, found.bytes)
                                         : opener == '"' && takeStrings(source, found.bytes);
        // Most strings are names and messages.
        if (merit(found) > merit(best) && (opener == '{' || found.startsLikeModel())) {
            best = std::move(found);
            brokenAt = whole ? nullptr : source.data();
        }
    }
    best.brokenAtLine = brokenAt == nullptr ? 0 : 1 + std::count(start, brokenAt, '\n');
    return best;
}

}  // namespace arenascope

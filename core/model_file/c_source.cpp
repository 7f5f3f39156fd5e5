#include "core/model_file/c_source.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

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

bool isCWordLetter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
}

/// A whole word, or else one character.
std::string_view takeCToken(std::string_view& source) {
    const auto length = std::ranges::find_if_not(source, isCWordLetter) - source.begin();
    const std::string_view token = source.substr(0, std::max<std::size_t>(length, 1));
    dropFront(source, token.size());
    return token;
}

/// Follows the tokens to know what is being declared: the word before `[`, or without one the word before
/// `=`.
class DeclaredName {
public:
    void see(std::string_view token) {
        if (token == ";") {
            name_ = {};
        } else if (!word_.empty() && (token == "[" || (token == "=" && name_.empty()))) {
            name_ = word_;
        }
        word_ = isCWordLetter(token.front()) ? token : std::string_view();
    }

    [[nodiscard]] std::string name() const { return std::string(name_); }

private:
    std::string_view word_;
    std::string_view name_;
};

}  // namespace

bool SourceArray::startsLikeModel() const {
    constexpr std::size_t identifierEnd = 8;
    return bytes.size() >= identifierEnd &&
           (bytes.compare(4, 4, "TFL3") == 0 || bytes.compare(4, 4, "CIR0") == 0 ||
            bytes.compare(4, 3, "ET1") == 0);
}

std::vector<SourceArray> findSourceArrays(std::string_view source) {
    std::vector<SourceArray> models;
    SourceArray longest;
    DeclaredName declared;
    const char* countedUntil = source.data();
    std::int64_t line = 1;
    for (skipCFiller(source); !source.empty(); skipCFiller(source)) {
        const std::string_view token = takeCToken(source);
        declared.see(token);
        if (token != "{" && token != "\"") {
            continue;
        }
        SourceArray found{.name = declared.name()};
        if (!(token == "{" ? takeByteList(source, found.bytes) : takeStrings(source, found.bytes))) {
            line += std::count(std::exchange(countedUntil, source.data()), source.data(), '\n');
            found.brokenAtLine = line;
        }
        if (found.startsLikeModel()) {
            models.push_back(std::move(found));
        } else if (token == "{" && found.bytes.size() > longest.bytes.size()) {  // Most strings are messages.
            longest = std::move(found);
        }
    }
    if (models.empty() && !longest.bytes.empty()) {
        models.push_back(std::move(longest));
    }
    return models;
}

}  // namespace arenascope

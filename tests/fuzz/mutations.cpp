#include "tests/fuzz/mutations.h"

#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace arenascope::testing {
namespace {

constexpr std::string_view digitLetters = "0123456789";
constexpr std::string_view wordLetters = "abcdefghijklmnopqrstuvwxyz_-";

auto anyOf(const auto& choices, std::minstd_rand& random) {
    return choices[random() % choices.size()];
}

struct TextRange {
    std::size_t start = 0;
    std::size_t length = 0;
};

/// The first run of `letters` that reaches past a random place; empty if there is none.
TextRange anyRunOf(std::string_view letters, std::string_view text, std::minstd_rand& random) {
    const std::size_t inside = text.find_first_of(letters, random() % text.size());
    if (inside == std::string_view::npos) {
        return {};
    }
    const std::size_t start = text.find_last_not_of(letters, inside) + 1;
    return {start, std::min(text.find_first_not_of(letters, inside), text.size()) - start};
}

TextRange anyLineOf(std::string_view text, std::minstd_rand& random) {
    const std::size_t start = text.rfind('\n', random() % text.size()) + 1;
    return {start, std::min(text.find('\n', start), text.size() - 1) + 1 - start};
}

void changeWord(std::string& file, std::minstd_rand& random) {
    using Float = std::numeric_limits<float>;
    constexpr std::array extremeIntegers{0xFFFFFFFFU, 0xFFFFFFFEU, 0x7FFFFFFFU, 0x80000000U, 0x40000000U,
                                         0x10000U,    0xFFFFU,     0x8000U,     0x100U,      0x80U};
    constexpr std::array extremeFloats{Float::quiet_NaN(),
                                       Float::infinity(),
                                       Float::max(),
                                       Float::min(),
                                       Float::denorm_min(),
                                       -1.0F,
                                       1e9F,
                                       1e-9F};
    constexpr std::uint32_t smallNumbers = 20;
    std::uint32_t word = 0;
    if (file.size() < sizeof(word)) {
        return;
    }
    char* place = &file[random() % (file.size() / sizeof(word)) * sizeof(word)];
    std::memcpy(&word, place, sizeof(word));
    const auto small = static_cast<std::uint32_t>(random() % smallNumbers);
    const auto byteShift = static_cast<std::uint32_t>(8 * (random() % sizeof(word)));
    word = anyOf(std::array{small, 0U, word + 1, word - 1, anyOf(extremeIntegers, random),
                            std::bit_cast<std::uint32_t>(anyOf(extremeFloats, random)),
                            (word & ~(0xFFU << byteShift)) | small << byteShift},
                 random);
    std::memcpy(place, &word, sizeof(word));
}

void changeToken(std::string& text, std::minstd_rand& random) {
    constexpr auto extremeNumbers =
        std::to_array<std::string_view>({"0", "1", "-1", "3", "65536", "2147483647", "4294967296",
                                         "1099511627776", "9223372036854775807", "1e300", "null"});
    if (text.empty()) {
        return;
    }
    const auto replace = [&](TextRange range, std::string_view with) {
        text.replace(range.start, range.length, with);
    };
    const auto copyOf = [&](TextRange range) { return text.substr(range.start, range.length); };
    const TextRange number = anyRunOf(digitLetters, text, random);
    const TextRange word = anyRunOf(wordLetters, text, random);
    const TextRange line = anyLineOf(text, random);
    switch (random() % 5) {
        case 0: return replace(number, anyOf(extremeNumbers, random));
        case 1: return replace(number, copyOf(anyRunOf(digitLetters, text, random)));
        case 2: return replace(word, copyOf(anyRunOf(wordLetters, text, random)));
        case 3: return replace(line, "");
        default: return replace(line, copyOf(line) + copyOf(line));
    }
}

}  // namespace

void mutateFor(std::string_view reader, std::string& input, std::minstd_rand& random) {
    const bool isText = reader == "plan" || reader == "csv" || reader == "npy" || reader == "log";
    (isText ? changeToken : changeWord)(input, random);
}

}  // namespace arenascope::testing

#include "core/model_file/appended_zip.h"

namespace arenascope {
namespace {

/// The record that ends an archive, and the places of its fields.
namespace zip_end {
constexpr std::string_view signature = "PK\x05\x06";
constexpr std::size_t entries = 10;
constexpr std::size_t directorySize = 12;
constexpr std::size_t directoryOffset = 16;
constexpr std::size_t commentLength = 20;
constexpr std::size_t size = 22;
}  // namespace zip_end

/// An entry of the directory. Its name, extra field and comment follow it.
namespace zip_entry {
constexpr std::string_view signature = "PK\x01\x02";
constexpr std::size_t nameLength = 28;
constexpr std::size_t extraLength = 30;
constexpr std::size_t commentLength = 32;
constexpr std::size_t fileOffset = 42;
constexpr std::size_t size = 46;
}  // namespace zip_entry

}  // namespace

std::optional<AppendedZip> zipAtEndOf(ConstData bytes) {
    const FlatView file(bytes);
    const std::size_t end = asText(bytes).rfind(zip_end::signature);
    if (end == std::string_view::npos || end + zip_end::size > bytes.size() ||
        asText(bytes).find_first_not_of(
            '\0', end + zip_end::size + file.get<std::uint16_t>(end + zip_end::commentLength)) !=
            std::string_view::npos ||
        file.get<std::uint32_t>(end + zip_end::directorySize) > end) {
        return std::nullopt;
    }
    const std::size_t directory = end - file.get<std::uint32_t>(end + zip_end::directorySize);
    const auto storedDirectory = file.get<std::uint32_t>(end + zip_end::directoryOffset);
    AppendedZip zip{.offsetFields = {end + zip_end::directoryOffset}, .storedStart = storedDirectory};
    std::size_t entry = directory;
    for (int left = file.get<std::uint16_t>(end + zip_end::entries); left > 0; --left) {
        if (entry + zip_entry::size > end || !asText(bytes).substr(entry).starts_with(zip_entry::signature)) {
            return std::nullopt;
        }
        const std::size_t nameLength = file.get<std::uint16_t>(entry + zip_entry::nameLength);
        zip.names.emplace_back(asText(bytes).substr(entry + zip_entry::size, nameLength));
        zip.offsetFields.push_back(entry + zip_entry::fileOffset);
        zip.storedStart = std::min(zip.storedStart, file.get<std::uint32_t>(zip.offsetFields.back()));
        entry += zip_entry::size + nameLength + file.get<std::uint16_t>(entry + zip_entry::extraLength) +
                 file.get<std::uint16_t>(entry + zip_entry::commentLength);
    }
    const std::size_t sizeOfFiles = storedDirectory - zip.storedStart;
    if (entry != end || sizeOfFiles > directory) {
        return std::nullopt;
    }
    zip.start = directory - sizeOfFiles;
    return zip;
}

std::string appendixAt(std::size_t place, ConstData appendix) {
    std::string moved(asText(appendix));
    if (const std::optional<AppendedZip> zip = zipAtEndOf(appendix)) {
        for (const FlatView::Position word : zip->offsetFields) {
            const std::size_t inArchive = FlatView(appendix).get<std::uint32_t>(word) - zip->storedStart;
            storeAt(moved, word, static_cast<std::uint32_t>(place + zip->start + inArchive));
        }
    }
    return moved;
}

}  // namespace arenascope

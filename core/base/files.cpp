#include "core/base/files.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/base/error.h"
#include "core/base/system/mapping.h"
#include "core/base/text.h"

namespace arenascope {

namespace {

/// Reading this much takes a few hundredths of a second, and no model for a microcontroller is larger.
constexpr std::size_t largestUnmappedFile = std::size_t{64} << 20;

SharedData readWhole(const Path& path, std::size_t size) {
    std::ifstream file(path, std::ios::binary);
    require(file.is_open(), "{}: cannot open it: {}", path.string(), std::strerror(errno));
    auto bytes = std::make_shared<std::vector<std::byte>>(size);
    file.read(viewAs<char>(MutableData(*bytes)).data(), static_cast<std::streamsize>(size));
    require(file.good(), "{}: it was cut short while it was being read; try again", path.string());
    return {*bytes, bytes};
}

}  // namespace

SharedData copyToSharedData(ConstData bytes) {
    auto copy = std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end());
    return {*copy, copy};
}

SharedData loadFile(const Path& path, FileAccess access) {
    std::error_code error;
    const std::filesystem::file_status kind = status(path, error);
    require(!error, "{}: cannot open it: {}", path.string(), error.message());
    require(is_regular_file(kind), "{}: it is {}", path.string(),
            is_directory(kind) ? "a folder, not a file" : "not a regular file");
    const std::size_t size = file_size(path);
    SharedData file = access == FileAccess::Map && size > largestUnmappedFile ? mappedFile(path, size)
                                                                              : readWhole(path, size);
    require(!asText(file.bytes).starts_with("version https://git-lfs"),
            "{}: this is a Git LFS pointer, and not the file itself; fetch that with `git lfs pull`",
            path.string());
    return file;
}

std::string readFile(const Path& path) {
    return std::string(asText(loadFile(path).bytes));
}

void requireNotInput(const Path& output, const std::vector<Path>& inputs) {
    std::error_code absent;
    require(
        std::ranges::none_of(inputs, [&](const Path& input) { return equivalent(output, input, absent); }),
        "{}: this output would replace an input; choose another name", output.string());
}

std::string extensionOf(const Path& path) {
    return lowerCase(path.extension().string());
}

}  // namespace arenascope

#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/writable.h"

namespace arenascope {
namespace {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void failOnFile(const Path& path, std::string_view action, int cause = errno) {
    fail("{}: cannot {}: {}", path.string(), action, std::strerror(cause));
}

/// Holds back Ctrl-C and its kin, so that no temporary file is left behind.
class InterruptsHeld {
public:
    InterruptsHeld() {
        sigset_t held;
        sigemptyset(&held);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
            sigaddset(&held, signal);
        }
        pthread_sigmask(SIG_BLOCK, &held, &before_);
    }
    ~InterruptsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

bool writeWhole(const Path& path, const char* mode, std::string_view content) {
    const OpenFile file(std::fopen(path.c_str(), mode), std::fclose);
    return file && (content.empty() || std::fwrite(content.data(), content.size(), 1, file.get()) == 1) &&
           std::fflush(file.get()) == 0 && (fdatasync(fileno(file.get())) == 0 || errno == EINVAL);
}

Path temporaryIn(const Path& folder) {
    return folder / fmt::format(".arenascope-{}.part", gettid());
}

/// It makes a file, since permissions do not tell what a file system allows.
void requireRoomForFile(const Path& folder, const Path& output) {
    const Path temporary = temporaryIn(folder);
    const InterruptsHeld held;
    unlink(temporary.c_str());
    if (!OpenFile(std::fopen(temporary.c_str(), "wbx"), std::fclose)) {
        failOnFile(output, "write it");
    }
    unlink(temporary.c_str());
}

}  // namespace

void requireNotReadOnly(const Path& output) {
    struct stat status {};
    if (stat(output.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
        // The superuser may write anything, but a file that nobody may write was marked on purpose.
        require((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0 && access(output.c_str(), W_OK) == 0,
                "{}: cannot write it: the file is read-only; make it writable, or choose another name",
                output.string());
    }
}

Path destinationOf(const Path& output) {
    constexpr int mostLinks = 40;
    std::error_code error;
    Path path = absolute(output, error);
    // A link to a file that is not there yet leads to it once that has been written.
    for (int links = 0; links < mostLinks && is_symlink(path, error); ++links) {
        path = path.parent_path() / read_symlink(path, error);
    }
    const Path resolved = weakly_canonical(path, error);
    return error ? path.lexically_normal() : resolved;
}

void requireWritable(const Path& output) {
    struct stat status {};
    if (stat(output.c_str(), &status) != 0) {
        if (errno != ENOENT) {
            failOnFile(output, "write it");
        }
        const Path folder = absolute(output).parent_path();
        require(is_directory(folder), "{}: its folder does not exist", output.string());
        requireRoomForFile(folder, output);
        return;
    }
    require(!S_ISDIR(status.st_mode), "{}: it is a folder, not a file", output.string());
    if (S_ISREG(status.st_mode)) {
        requireNotReadOnly(output);
        requireRoomForFile(destinationOf(output).parent_path(), output);
    } else if (access(output.c_str(), W_OK) != 0) {
        failOnFile(output, "write it");
    }
}

void requireWritableFolder(const Path& folder) {
    Path existing = absolute(folder);
    for (std::error_code absent; !exists(existing, absent) && existing.has_relative_path();) {
        existing = existing.parent_path();
    }
    requireRoomForFile(existing, folder);
}

void writeFile(const Path& path, std::string_view content) {
    std::error_code absent;
    const auto old = std::filesystem::status(path, absent);
    if (std::filesystem::is_other(old)) {  // A pipe or a device must not be renamed over.
        if (!writeWhole(path, "wb", content)) {
            failOnFile(path, "write it");
        }
        return;
    }
    requireNotReadOnly(path);
    const Path target = absent ? path : std::filesystem::canonical(path);
    const Path temporary = temporaryIn(target.parent_path());
    const InterruptsHeld held;
    unlink(temporary.c_str());  // What a killed process left, or a link that would lead elsewhere.
    const bool written = writeWhole(temporary, "wbx", content) &&
                         (absent || chmod(temporary.c_str(), static_cast<mode_t>(old.permissions())) == 0) &&
                         std::rename(temporary.c_str(), target.c_str()) == 0;
    if (!written) {
        const int cause = errno;
        unlink(temporary.c_str());
        failOnFile(path, "write it", cause);
    }
}

}  // namespace arenascope

#include "app/commands/process_guards.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <string_view>
#include <tuple>
#include <unistd.h>

#include "app/commands/command.h"

namespace arenascope {
namespace {

/// Reports success whatever happens: a note that is lost is no reason to lose the work.
ssize_t writeToStandardError(void* /*cookie*/, const char* text, std::size_t size) {
    const auto before = std::signal(SIGPIPE, SIG_IGN);
    std::ignore = write(STDERR_FILENO, text, size);
    std::signal(SIGPIPE, before);
    return static_cast<ssize_t>(size);
}

void forgiveStandardError() {
    // If it is closed, the next file that we open would get its number, and our messages with it.
    if (fcntl(STDERR_FILENO, F_GETFD) < 0) {
        if (const int sink = open("/dev/null", O_WRONLY); sink != STDERR_FILENO) {
            dup2(sink, STDERR_FILENO);
            close(sink);
        }
    }
    // This stream has no file number: ask for a terminal with isatty(STDERR_FILENO).
    stderr = fopencookie(nullptr, "w", {.write = writeToStandardError});
    std::setvbuf(stderr, nullptr, _IONBF, 0);
}

void reportShortenedFile(int /*signal*/) {
    constexpr std::string_view message =
        "arenascope: an input file was cut short while it was being read; try again\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(ExitStatus::BadInput));
}

}  // namespace

void installProcessGuards() {
    forgiveStandardError();
    std::signal(SIGXFSZ, SIG_IGN);  // A file size limit becomes a write error, like a full disk.
    std::signal(SIGBUS, reportShortenedFile);
}

}  // namespace arenascope

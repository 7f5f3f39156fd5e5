#include "core/base/system/process.h"

#include <csignal>
#include <fcntl.h>
#include <malloc.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace arenascope {

void prepareProcess() {
    // If it is closed, the next file that we open would get its number, and our messages with it.
    if (fcntl(STDERR_FILENO, F_GETFD) < 0) {
        if (const int sink = open("/dev/null", O_WRONLY); sink != STDERR_FILENO) {
            dup2(sink, STDERR_FILENO);
            close(sink);
        }
    }
    std::signal(SIGXFSZ, SIG_IGN);  // A file size limit becomes a write error, like a full disk.
    // A search makes and drops hundreds of plans. By default glibc would return their pages to the system
    // each time, which costs a third of the time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

std::optional<std::size_t> terminalColumns() {
    constexpr std::size_t usualColumns = 80;
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
        return std::nullopt;
    }
    return size.ws_col > 0 ? size.ws_col : usualColumns;
}

std::jthread threadWithoutSignals(std::function<void(std::stop_token)> work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::jthread thread(std::move(work));
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return thread;
}

}  // namespace arenascope

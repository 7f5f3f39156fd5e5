#include "core/base/system/mapping.h"

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/error.h"

namespace arenascope {

SharedData mappedFile(const Path& path, std::size_t size) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    require(file >= 0, "{}: cannot open it: {}", path.string(), std::strerror(errno));
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    const int cause = errno;
    close(file);
    require(start != MAP_FAILED, "{}: cannot bring it into memory: {}", path.string(), std::strerror(cause));
    return {{static_cast<const std::byte*>(start), size},
            std::shared_ptr<void>(start, [size](void* pages) { munmap(pages, size); })};
}

void releasePages(ConstData pages) {
    madvise(const_cast<std::byte*>(pages.data()), pages.size(), MADV_PAGEOUT);
}

}  // namespace arenascope

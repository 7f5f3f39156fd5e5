#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/files.h"

namespace arenascope {
namespace {

/// Copying this much takes a few hundredths of a second, and no model for a microcontroller is larger.
constexpr std::size_t largestCopiedFile = std::size_t{64} << 20;

/// A file's bytes at a fixed address: mapped at first, and a private copy once they are detached.
class MappedFile {
public:
    explicit MappedFile(Path path) : path_(std::move(path)) {
        // Without O_NONBLOCK, opening a pipe would wait for its writer.
        descriptor_.value = open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        check(descriptor_.value >= 0 && fstat(descriptor_.value, &opened_) == 0, "open it");
        require(S_ISREG(opened_.st_mode), "{}: it is {}", path_.string(),
                S_ISDIR(opened_.st_mode) ? "a folder, not a file" : "not a regular file");
        length_ = static_cast<std::size_t>(opened_.st_size);
        if (length_ > 0) {
            pages_ = mapPages(PROT_READ, MAP_PRIVATE, descriptor_.value);
        }
    }

    [[nodiscard]] ConstData bytes() const { return {pages_.get(), length_}; }

    void detach() {
        const std::scoped_lock lock(mutex_);
        if (descriptor_.value < 0 || length_ == 0) {
            return;
        }
        Pages copy = mapPages(PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
        std::size_t done = 0;
        for (ssize_t count = 1; count > 0 && done < length_; done += count) {
            count = pread(descriptor_.value, copy.get() + done, length_ - done, static_cast<off_t>(done));
            check(count >= 0, "read it");
        }
        require(done == length_ && isUnchanged(), "{}: it was changed while it was being read; try again",
                path_.string());
        // The copy takes the mapping's place in one step, so that readers in other threads notice nothing.
        check(mprotect(copy.get(), length_, PROT_READ) == 0 &&
                  mremap(copy.get(), length_, length_, MREMAP_MAYMOVE | MREMAP_FIXED, pages_.get()) !=
                      MAP_FAILED,
              "copy it");
        std::ignore = copy.release();
        close(std::exchange(descriptor_.value, -1));
    }

private:
    struct Unmap {
        std::size_t length;
        void operator()(std::byte* start) const { munmap(start, length); }
    };
    using Pages = std::unique_ptr<std::byte, Unmap>;

    struct Descriptor {
        int value = -1;
        ~Descriptor() { close(value); }
    };

    void check(bool succeeded, std::string_view action) const {
        if (!succeeded) {
            const int cause = errno;
            fail("{}: cannot {}: {}", path_.string(), action, std::strerror(cause));
        }
    }

    [[nodiscard]] Pages mapPages(int protection, int flags, int descriptor) const {
        void* start = mmap(nullptr, length_, protection, flags, descriptor, 0);
        check(start != MAP_FAILED, "bring it into memory");
        return {static_cast<std::byte*>(start), Unmap{length_}};
    }

    [[nodiscard]] bool isUnchanged() const {
        struct stat now {};
        return fstat(descriptor_.value, &now) == 0 && now.st_size == opened_.st_size &&
               now.st_mtim.tv_sec == opened_.st_mtim.tv_sec && now.st_mtim.tv_nsec == opened_.st_mtim.tv_nsec;
    }

    Path path_;
    Descriptor descriptor_;
    struct stat opened_ {};
    std::size_t length_ = 0;
    Pages pages_{nullptr, Unmap{0}};
    std::mutex mutex_;
};

/// A type of its own, by which `detachFromFile` knows the owner of a file's bytes from any other.
struct MappedFileDeleter {
    MappedFile* file;
    void operator()(const MappedFile* owned) const { delete owned; }
};

}  // namespace

SharedData mapFile(const Path& path) {
    auto* file = new MappedFile(path);
    SharedData data{file->bytes(), std::shared_ptr<const MappedFile>(file, MappedFileDeleter{file})};
    if (data.bytes.size() <= largestCopiedFile) {
        file->detach();
    }
    require(!asText(data.bytes).starts_with("version https://git-lfs"),
            "{}: this is a Git LFS pointer, and not the file itself; fetch that with `git lfs pull`",
            path.string());
    return data;
}

void detachFromFile(const SharedData& data) {
    if (const auto* deleter = std::get_deleter<MappedFileDeleter>(data.owner)) {
        deleter->file->detach();
    }
}

}  // namespace arenascope

// A file that can be locked and synced, on POSIX. A call that fails gives false or -1, and sets errno.
#pragma once

#ifndef _WIN32

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <sonde/platform/path.hpp>
#include <span>

namespace sonde::detail {

class NativeFile {
public:
    NativeFile() = default;
    NativeFile(const NativeFile&) = delete;

    ~NativeFile() {
        // A forked child shares the lock: closing alone would leave it held, and the child must not release it.
        if (locker_ == getpid()) flock(descriptor_, LOCK_UN);
        if (descriptor_ >= 0) close(descriptor_);
    }

    // For writing, the file is made if it is missing.
    bool open(const std::string& path, Access access) {
        // The program may change its working folder.
        const std::unique_ptr<char, void (*)(void*)> folder(realpath(".", nullptr), std::free);
        full_path_ = path.starts_with('/') || !folder ? path : folder.get() + ('/' + path);
        // O_NONBLOCK means nothing to a regular file, and keeps a named pipe from hanging the call.
        const int flags = (access == Access::read ? O_RDONLY : O_RDWR | O_CREAT) | O_CLOEXEC | O_NONBLOCK;
        descriptor_ = ::open(path.c_str(), flags, 0666);
        return descriptor_ >= 0;
    }

    // Until the file is closed or the process dies. EWOULDBLOCK says that another has it.
    bool lock(bool wait) {
        if (flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) return false;
        locker_ = getpid();
        return true;
    }

    bool regular() const {
        struct stat held{};
        return fstat(descriptor_, &held) == 0 && S_ISREG(held.st_mode);
    }

    std::int64_t size() const {
        struct stat held{};
        return fstat(descriptor_, &held) == 0 ? held.st_size : -1;
    }

    // Whether the path still leads to this file.
    bool in_place() const {
        struct stat named{};
        struct stat held{};
        return fstat(descriptor_, &held) == 0 && stat(full_path_.c_str(), &named) == 0 && named.st_dev == held.st_dev &&
               named.st_ino == held.st_ino;
    }

    // Each takes under 2 GiB, and may do only a part.
    std::int64_t read_at(std::size_t offset, std::span<char> bytes) const {
        return pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    }
    std::int64_t write_at(std::size_t offset, std::string_view bytes) const {
        return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    }

    bool truncate(std::size_t size) const { return ftruncate(descriptor_, static_cast<off_t>(size)) == 0; }

    bool sync() const {
#ifdef F_FULLFSYNC
        // On macOS, fsync() leaves the data in the drive's cache. But it is all that a network share offers.
        if (fcntl(descriptor_, F_FULLFSYNC) == 0) return true;
#endif
        return fsync(descriptor_) == 0;
    }

    // A new file's name is on disk only once its folder is. Some file systems can't sync one, which is no error.
    void sync_folder() const {
        NativeFile folder;
        if (folder.open(full_path_.substr(0, full_path_.rfind('/') + 1) + '.', Access::read)) folder.sync();
    }

private:
    int descriptor_ = -1;
    pid_t locker_ = 0;
    std::string full_path_;
};

}  // namespace sonde::detail

#endif

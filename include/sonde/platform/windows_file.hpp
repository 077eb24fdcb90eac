// The class of posix_file.hpp, on Windows. The C runtime has all that it needs, so users get no macro of <windows.h>.
#pragma once

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <sonde/platform/path.hpp>
#include <span>

namespace sonde::detail {

class NativeFile {
public:
    NativeFile() = default;
    NativeFile(const NativeFile&) = delete;

    ~NativeFile() {
        if (descriptor_ >= 0) _close(descriptor_);
    }

    // A writer shares the file with readers alone, and that is its lock. EWOULDBLOCK says that another has it.
    bool open(const std::string& path, Access access) {
        constexpr unsigned long sharing_violation = 32;  // ERROR_SHARING_VIOLATION
        const bool reading = access == Access::read;
        const int flags = (reading ? _O_RDONLY : _O_RDWR | _O_CREAT) | _O_BINARY | _O_NOINHERIT;
        const int error = _wsopen_s(&descriptor_, wide_path(path).c_str(), flags, reading ? _SH_DENYNO : _SH_DENYWR,
                                    _S_IREAD | _S_IWRITE);
        errno = error == EACCES && _doserrno == sharing_violation ? EWOULDBLOCK : error;
        return error == 0;
    }

    bool lock(bool /*wait*/) { return true; }

    bool regular() const {
        struct _stat64 held{};
        return _fstat64(descriptor_, &held) == 0 && (held.st_mode & _S_IFMT) == _S_IFREG;
    }

    std::int64_t size() const { return _filelengthi64(descriptor_); }

    // An open file can be neither renamed nor removed.
    bool in_place() const { return true; }

    std::int64_t read_at(std::size_t offset, std::span<char> bytes) const {
        return seek(offset) ? _read(descriptor_, bytes.data(), static_cast<unsigned>(bytes.size())) : -1;
    }
    std::int64_t write_at(std::size_t offset, std::string_view bytes) const {
        return seek(offset) ? _write(descriptor_, bytes.data(), static_cast<unsigned>(bytes.size())) : -1;
    }

    bool truncate(std::size_t size) const {
        errno = _chsize_s(descriptor_, static_cast<std::int64_t>(size));
        return errno == 0;
    }

    bool sync() const { return _commit(descriptor_) == 0; }

    // The C runtime can't open a folder, and NTFS logs a new name with the file that is synced.
    void sync_folder() const {}

private:
    bool seek(std::size_t offset) const {
        return _lseeki64(descriptor_, static_cast<std::int64_t>(offset), SEEK_SET) >= 0;
    }

    int descriptor_ = -1;
};

}  // namespace sonde::detail

#endif

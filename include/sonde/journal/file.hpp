// A file that is locked, appended to and synced with POSIX calls, which the standard library has no words for.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <sonde/run/event_log.hpp>
#include <system_error>

namespace sonde::detail {

class JournalFile {
public:
    static constexpr std::int64_t size_limit = std::int64_t{4} << 30;

    // O_NONBLOCK means nothing to a regular file, and keeps a named pipe from hanging the call.
    JournalFile(std::string path, int flags)
        : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666)) {
        if (descriptor_ < 0) fail("opened");
        // The program may change its working folder.
        const std::unique_ptr<char, void (*)(void*)> folder(realpath(".", nullptr), std::free);
        full_path_ = path_.starts_with('/') || !folder ? path_ : folder.get() + ('/' + path_);
    }
    JournalFile(const JournalFile&) = delete;
    ~JournalFile() { close(descriptor_); }

    const std::string& path() const { return path_; }

    // The lock lasts until the file is closed or the process dies.
    void lock(bool wait) const {
        // The children of a killed run share its lock, and take a moment to follow it.
        for (int tries = 0; flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0; ++tries) {
            if (errno != EINTR && errno != EWOULDBLOCK) fail("locked");
            if (!wait && tries >= 20) refuse("is in use by another run: set .wait = true to wait for it");
            poll(nullptr, 0, 10);
        }
    }

    std::string read_all() const {
        struct stat status {};
        if (fstat(descriptor_, &status) != 0) fail("read");
        if (!S_ISREG(status.st_mode)) refuse("is not a regular file");
        if (status.st_size > size_limit) refuse("is larger than the limit of 4 GiB");
        std::string text(static_cast<std::size_t>(status.st_size), '\0');
        for (std::size_t done = 0; done < text.size();) {
            const ssize_t count = pread(descriptor_, text.data() + done, text.size() - done, static_cast<off_t>(done));
            if (count < 0 && errno != EINTR) fail("read");
            if (count == 0) text.resize(done);
            if (count > 0) done += static_cast<std::size_t>(count);
        }
        return text;
    }

    // An editor takes no lock, and often puts a new file in the old one's place, so that later writes reach nobody.
    void require_untouched(std::size_t least_size, std::size_t most_size) const {
        struct stat named {};
        struct stat held {};
        if (fstat(descriptor_, &held) != 0) fail("read");
        const auto size = static_cast<std::size_t>(held.st_size);
        if (stat(full_path_.c_str(), &named) == 0 && named.st_dev == held.st_dev && named.st_ino == held.st_ino &&
            size >= least_size && size <= most_size)
            return;
        refuse(
            "was edited, replaced or removed while this run had it open: start the run again to go on from the file, "
            "and use correct() to mend a value");
    }

    void truncate(std::size_t size) const {
        if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("written");
    }

    void write_at(std::size_t offset, std::string_view text) const {
        for (std::size_t done = 0; done < text.size();) {
            const ssize_t count =
                pwrite(descriptor_, text.data() + done, text.size() - done, static_cast<off_t>(offset + done));
            if (count < 0 && errno != EINTR) fail("written");
            if (count > 0) done += static_cast<std::size_t>(count);
        }
    }

    void sync() const {
        if (fsync(descriptor_) != 0) fail("synced");
    }

    // A new file's name is on disk only once its folder is. Some file systems can't sync one, which is no error.
    void sync_folder() const {
        const int folder = open((path_.substr(0, path_.rfind('/') + 1) + '.').c_str(), O_RDONLY | O_CLOEXEC);
        if (folder < 0) return;
        fsync(folder);
        close(folder);
    }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw JournalError("the journal " + in_quotes(path_) + " " + reason);
    }

private:
    [[noreturn]] void fail(const char* action) const {
        const std::string cause = std::generic_category().message(errno);
        refuse(std::string("can't be ") + action + ": " + cause);
    }

    std::string path_;
    int descriptor_;
    std::string full_path_;
};

}  // namespace sonde::detail

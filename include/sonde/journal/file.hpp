// A journal's file: locked, read whole, appended to and synced, with a JournalError for whatever goes wrong.
#pragma once

#include <cerrno>
#include <chrono>
#include <sonde/platform/posix_file.hpp>
#include <sonde/platform/windows_file.hpp>
#include <sonde/run/event_log.hpp>
#include <system_error>
#include <thread>

namespace sonde::detail {

class JournalFile {
public:
    static constexpr std::int64_t size_limit = std::int64_t{4} << 30;

    // A writer holds a lock for as long as it lives, and may `wait` for it.
    JournalFile(std::string path, Access access, bool wait = false) : path_(std::move(path)) {
        retry_while_in_use("opened", wait, [&] { return file_.open(path_, access); });
        if (!file_.regular()) refuse("is not a regular file");
        if (access == Access::write) retry_while_in_use("locked", wait, [&] { return file_.lock(wait); });
    }

    std::string read_all() const {
        if (size() > size_limit) refuse("is larger than the limit of 4 GiB");
        std::string text(static_cast<std::size_t>(size()), '\0');
        for (std::size_t done = 0; done < text.size();) {
            const std::size_t wanted = (std::min)(text.size() - done, transfer_limit);
            const std::int64_t count = file_.read_at(done, {text.data() + done, wanted});
            if (count < 0 && errno != EINTR) fail("read");
            if (count == 0) text.resize(done);
            if (count > 0) done += static_cast<std::size_t>(count);
        }
        return text;
    }

    // An editor takes no lock, and often puts a new file in the old one's place, so that later writes reach nobody.
    void require_untouched(std::size_t least_size, std::size_t most_size) const {
        const auto now = static_cast<std::size_t>(size());
        if (file_.in_place() && now >= least_size && now <= most_size) return;
        refuse(
            "was edited, replaced or removed while this run had it open: start the run again to go on from the file, "
            "and use correct() to mend a value");
    }

    void truncate(std::size_t size) const {
        if (!file_.truncate(size)) fail("written");
    }

    void write_at(std::size_t offset, std::string_view text) const {
        for (std::size_t done = 0; done < text.size();) {
            const std::int64_t count = file_.write_at(offset + done, text.substr(done, transfer_limit));
            if (count < 0 && errno != EINTR) fail("written");
            if (count > 0) done += static_cast<std::size_t>(count);
        }
    }

    void sync() const {
        if (!file_.sync()) fail("synced");
    }

    void sync_folder() const { file_.sync_folder(); }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw JournalError("the journal " + in_quotes(path_) + " " + reason);
    }

private:
    static constexpr std::size_t transfer_limit = std::size_t{1} << 30U;  // macOS and Windows refuse 2 GiB at once

    // Even without `wait` it tries for a moment: the children of a killed run share its lock until they follow it.
    template <class Attempt>
    void retry_while_in_use(const char* action, bool wait, const Attempt& attempt) const {
        for (std::int64_t tries = 0; !attempt(); ++tries) {
            if (errno != EINTR && errno != EWOULDBLOCK) fail(action);
            if (!wait && tries >= 20) refuse("is in use by another run: set .wait = true to wait for it");
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }

    std::int64_t size() const {
        const std::int64_t bytes = file_.size();
        if (bytes < 0) fail("read");
        return bytes;
    }

    [[noreturn]] void fail(const char* action) const {
        const std::string cause = std::generic_category().message(errno);
        refuse(std::string("can't be ") + action + ": " + cause);
    }

    std::string path_;
    NativeFile file_;
};

}  // namespace sonde::detail

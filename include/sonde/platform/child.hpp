// What a forked child must shed of its parent, on POSIX: buffered output, exit handlers and ways with signals.
#pragma once

#ifndef _WIN32

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <vector>

namespace sonde::detail {

inline void flush_output() {
    std::cout.flush();
    std::clog.flush();
    std::fflush(nullptr);
}

inline std::vector<int> writable_descriptors() {
    std::vector<int> writable;
    DIR* const folder = opendir("/dev/fd");
    if (folder == nullptr) return writable;
    while (const dirent* const entry = readdir(folder)) {
        const std::string_view name = entry->d_name;
        int descriptor = -1;
        std::from_chars(name.data(), name.data() + name.size(), descriptor);
        if (descriptor >= 0 && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) writable.push_back(descriptor);
    }
    closedir(folder);
    return writable;
}

// The parent will write its buffered output itself. It can't flush it all before the fork: another thread may add more,
// or hold the lock of a stream that it is reading. No call empties every buffer, so they are flushed into /dev/null.
inline void discard_inherited_output() {
    struct Diverted {
        int descriptor, flags, copy;
    };
    std::vector<Diverted> all;
    const std::vector<int> writable = writable_descriptors();
    const int nowhere = open("/dev/null", O_WRONLY);
    for (const int descriptor : writable) {
        const Diverted one{descriptor, fcntl(descriptor, F_GETFD), dup(descriptor)};
        if (one.copy < 0) continue;
        dup2(nowhere, descriptor);
        all.push_back(one);
    }
    flush_output();
    for (const Diverted& one : all) {
        dup2(one.copy, one.descriptor);
        fcntl(one.descriptor, F_SETFD, one.flags);
        close(one.copy);
    }
    close(nowhere);
}

[[noreturn]] inline void leave_child(int status) {
    flush_output();
    _exit(status);
}

// Handlers run from the latest back, so exit() gets no further than this one. Only glibc tells it the status.
inline void skip_inherited_exit_handlers() {
#ifdef __GLIBC__
    on_exit([](int status, void*) { leave_child(status); }, nullptr);
#else
    std::atexit([] { leave_child(EXIT_FAILURE); });
#endif
}

inline void reset_inherited_signals() {
    // The program's own crash handlers, such as MPI's, would take a crash here for the end of the run.
    for (const int crash : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) std::signal(crash, SIG_DFL);
    std::signal(SIGCHLD, SIG_DFL);  // or system() might not learn how its command ended
    // A background process that uses the terminal would be stopped. Now reading it fails, and writing works.
    for (const int terminal : {SIGTTIN, SIGTTOU}) std::signal(terminal, SIG_IGN);
}

}  // namespace sonde::detail

#endif

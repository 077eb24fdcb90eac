// A temporary file that goes when the test ends.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

inline std::string contents_of(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

struct ScratchFile {
    explicit ScratchFile(const std::string& text = "") {
        close(mkstemp(path.data()));
        write(text);
    }
    ScratchFile(const ScratchFile&) = delete;
    ~ScratchFile() { std::remove(path.c_str()); }

    void write(const std::string& text) const { std::ofstream(path, std::ios::binary) << text; }
    std::string read() const { return contents_of(path); }

    std::string path = "/tmp/sonde-test-XXXXXX";
};

// A temporary file that goes when the test ends.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

inline std::filesystem::path from_utf8(const std::string& path) { return std::u8string(path.begin(), path.end()); }

inline std::string contents_of(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(from_utf8(path), std::ios::binary).rdbuf();
    return text.str();
}

struct ScratchFile {
    explicit ScratchFile(const std::string& text = "", const std::string& ending = "") {
        const std::u8string folder = std::filesystem::temp_directory_path().u8string();
        std::random_device random;
        path = std::string(folder.begin(), folder.end()) + "/sonde-test-" + std::to_string(random()) + '-' +
               std::to_string(random()) + ending;
        write(text);
    }
    ScratchFile(const ScratchFile&) = delete;
    ~ScratchFile() {
        std::error_code ignored;
        std::filesystem::remove(from_utf8(path), ignored);
    }

    void write(const std::string& text) const { std::ofstream(from_utf8(path), std::ios::binary) << text; }
    std::string read() const { return contents_of(path); }

    std::string path;
};

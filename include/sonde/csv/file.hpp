// Whole files of text, read and written.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <sonde/platform/path.hpp>
#include <sonde/space/parameter.hpp>
#include <system_error>

namespace sonde::detail {

// Whether there is a file with something in it. The path is in UTF-8 on every platform.
inline bool holds_text(const std::string& path) {
    std::error_code missing;
    return std::filesystem::file_size(std::u8string(path.begin(), path.end()), missing) > 0 && !missing;
}

inline std::string read_file(const std::string& path) {
    constexpr std::size_t limit = std::size_t{256} << 20U;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(open_stream(path, Access::read), std::fclose);
    std::string text, buffer(std::size_t{1} << 16U, '\0');
    while (file && text.size() <= limit) {
        const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get());
        if (count == 0) break;
        text.append(buffer, 0, count);
    }
    if (!file || std::ferror(file.get()) != 0)
        refuse({"the file ", in_quotes(path), " can't be read: ", std::generic_category().message(errno)});
    if (text.size() > limit) refuse({"the file ", in_quotes(path), " is larger than the limit of 256 MiB"});
    return text;
}

inline void write_file(const std::string& path, const std::string& text) {
    std::FILE* const file = open_stream(path, Access::write);
    if (file == nullptr)
        refuse({"the file ", in_quotes(path), " can't be written: ", std::generic_category().message(errno)});
    const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !whole)
        throw std::system_error(errno, std::generic_category(), "the file " + in_quotes(path) + " is incomplete");
}

// Copies sheet.csv to the first of sheet.1.csv, sheet.2.csv and so on that is free.
inline void keep_copy(const std::string& path) {
    const std::string_view ending = path.ends_with(".csv") ? ".csv" : "";
    const std::string stem = path.substr(0, path.size() - ending.size());
    std::int64_t number = 1;
    while (holds_text(joined({stem, ".", number, ending}))) ++number;
    write_file(joined({stem, ".", number, ending}), read_file(path));
}

}  // namespace sonde::detail

// Whole files of text, read and written.
#pragma once

#include <cerrno>
#include <cstdio>
#include <memory>
#include <sonde/platform/path.hpp>
#include <sonde/space/parameter.hpp>
#include <system_error>

namespace sonde::detail {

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
        throw UsageError("the file " + in_quotes(path) +
                         " can't be written: " + std::generic_category().message(errno));
    const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !whole)
        throw std::system_error(errno, std::generic_category(), "the file " + in_quotes(path) + " is incomplete");
}

}  // namespace sonde::detail

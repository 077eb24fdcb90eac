// Opens a file by a path in UTF-8. The narrow calls of Windows would read the path in a local code page.
#pragma once

#include <cstdio>
#include <sonde/numerics/error.hpp>

#ifdef _WIN32
#include <share.h>

#include <filesystem>
#endif

namespace sonde::detail {

enum class Access { read, write };

#ifdef _WIN32
inline std::wstring wide_path(const std::string& path) {
    try {
        return std::filesystem::path(std::u8string(path.begin(), path.end())).native();
    } catch (const std::runtime_error&) {
        refuse({"the path \"", path, "\" is not UTF-8, which Sonde needs on Windows"});
    }
}
#endif

// As fopen(), in binary mode.
inline std::FILE* open_stream(const std::string& path, Access access) {
#ifdef _WIN32
    return _wfsopen(wide_path(path).c_str(), access == Access::read ? L"rb" : L"wb", _SH_DENYNO);
#else
    return std::fopen(path.c_str(), access == Access::read ? "rb" : "wb");
#endif
}

}  // namespace sonde::detail

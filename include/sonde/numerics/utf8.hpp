// Users' text as valid UTF-8.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace sonde::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// The length of the UTF-8 character that starts `text`, or 0 if none does (RFC 3629, section 4).
inline std::size_t character_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
    const int lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    if (byte(1) < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)) return 0;
    if (byte(1) > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)) return 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (std::size_t i = 2; i < length; ++i)
        if ((byte(i) & 0xC0) != 0x80) return 0;
    return length;
}

// Valid UTF-8 of at most `limit` characters. Stray bytes, and control characters but for white space, become U+FFFD.
inline std::string legible(std::string_view text, std::size_t limit = std::string::npos) {
    std::string clean;
    for (std::size_t count = 1; !text.empty(); ++count) {
        const std::size_t length = character_length(text), used = std::max<std::size_t>(length, 1);
        if (count == limit && used < text.size()) return clean + "\xE2\x80\xA6";
        const bool control = length == 1 && text[0] < ' ' && text[0] != '\t' && text[0] != '\n' && text[0] != '\r';
        clean += length == 0 || control ? "\xEF\xBF\xBD" : text.substr(0, length);
        text.remove_prefix(used);
    }
    return clean;
}

}  // namespace sonde::detail

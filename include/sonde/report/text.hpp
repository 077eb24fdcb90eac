// Numbers in any locale, users' text made safe for markup, and the file that they go to.
#pragma once

#include <cerrno>
#include <cstdio>
#include <sonde/run/summary.hpp>
#include <system_error>

namespace sonde::detail::report {

// "1e-5" and "2e6", not "1e-05" and "2e+06".
inline std::string number(double value, int digits = 6) {
    std::string text = rounded_text(value + 0.0, digits);
    if (const std::size_t e = text.find('e'); e != std::string::npos) {
        if (text[e + 2] == '0') text.erase(e + 2, 1);
        if (text[e + 1] == '+') text.erase(e + 1, 1);
    }
    return text;
}

inline std::string percent(double share) { return std::to_string(std::lround(100 * share)) + '%'; }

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

// For the content of an element, or an attribute in double quotes.
inline std::string escaped(std::string_view text, std::size_t limit = 300) {
    std::string safe;
    for (const char c : legible(text, limit)) {
        if (c == '<' || c == '>' || c == '&' || c == '"') {
            safe += "&#" + std::to_string(c) + ';';
        } else {
            safe += c;
        }
    }
    return safe;
}

// `opening` is a tag's name with any attributes; `content` is markup.
inline std::string element(const std::string& opening, const std::string& content) {
    return '<' + opening + '>' + content + "</" + opening.substr(0, opening.find(' ')) + '>';
}

inline void write_file(const std::string& path, const std::string& text) {
    std::FILE* const file = std::fopen(path.c_str(), "wb");
    if (file == nullptr)
        throw UsageError("the file " + in_quotes(path) +
                         " can't be written: " + std::generic_category().message(errno));
    const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !whole)
        throw std::system_error(errno, std::generic_category(), "the file " + in_quotes(path) + " is incomplete");
}

}  // namespace sonde::detail::report

// Numbers in any locale, and users' text made safe for markup.
#pragma once

#include <sonde/numerics/utf8.hpp>
#include <sonde/run/summary.hpp>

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

}  // namespace sonde::detail::report

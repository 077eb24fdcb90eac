// The error that a mistake in using the library throws, and the wording of its numbers.
#pragma once

#include <array>
#include <charconv>
#include <stdexcept>
#include <string>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Sonde must see NaN and infinity to tell a failed trial: add -fno-finite-math-only after -ffast-math."
#endif

namespace sonde {

// Names the field, its value and the rule that it breaks.
class UsageError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

namespace detail {

// The shortest text that reads back as the same double, in any locale.
inline std::string text(double value) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

}  // namespace detail
}  // namespace sonde

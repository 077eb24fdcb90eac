// The error that a mistake in using the library throws, and the wording of its message.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <sonde/numerics/entry.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Sonde must see NaN and infinity to tell a failed trial: add -fno-finite-math-only after -ffast-math."
#elif defined(_M_FP_FAST)
#error "Sonde must see NaN and infinity to tell a failed trial: use /fp:precise in place of /fp:fast."
#endif

namespace sonde {

// Names the field, its value and the rule that it breaks.
class UsageError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

namespace detail {

// Part of a message: words, which it doesn't own, or a number. A list of these compiles far quicker than a sum of
// strings.
class Piece {
public:
    SONDE_OUTLINE Piece(const char* words) : words_(words) {}
    SONDE_OUTLINE Piece(std::string_view words) : words_(words) {}
    SONDE_OUTLINE Piece(const std::string& words) : words_(words) {}
    SONDE_OUTLINE Piece(double number) : kind_(Kind::real), real_(number) {}
    SONDE_OUTLINE Piece(std::integral auto number) : kind_(Kind::whole), whole_(static_cast<std::int64_t>(number)) {}

    // A real number is the shortest text that reads back as the same double, in any locale.
    void append_to(std::string& line) const {
        std::array<char, 32> digits{};
        char* const end = digits.data() + digits.size();
        if (kind_ == Kind::real) std::to_chars(digits.data(), end, real_);
        if (kind_ == Kind::whole) std::to_chars(digits.data(), end, whole_);
        line += kind_ == Kind::words ? words_ : digits.data();
    }

private:
    enum class Kind { words, real, whole };

    Kind kind_ = Kind::words;
    std::string_view words_;
    double real_ = 0;
    std::int64_t whole_ = 0;
};

using Pieces = std::initializer_list<Piece>;

SONDE_OUTLINE inline std::string joined(Pieces pieces) {
    std::string line;
    for (const Piece& piece : pieces) piece.append_to(line);
    return line;
}

inline std::string text(double value) { return joined({value}); }

SONDE_OUTLINE inline std::string rounded_text(double value, int digits) {
    std::array<char, 32> buffer{};
    char* const end = buffer.data() + buffer.size();
    return {buffer.data(), std::to_chars(buffer.data(), end, value, std::chars_format::general, digits).ptr};
}

inline std::string in_quotes(std::string_view name) { return joined({"\"", name, "\""}); }

// The first few of `count` items, for a message.
inline std::string listing(std::int64_t count, const std::function<std::string(std::int64_t)>& item) {
    constexpr std::int64_t shown = 64;
    std::string list;
    for (std::int64_t i = 0; i < count && i < shown; ++i) list = joined({list, i > 0 ? ", " : "", item(i)});
    return joined({list, count > shown ? ", ..." : ""});
}

[[noreturn]] SONDE_OUTLINE inline void refuse(Pieces message) { throw UsageError(joined(message)); }

}  // namespace detail
}  // namespace sonde

// Numbers that have been through a spreadsheet, which keeps only some of their digits.
#pragma once

#include <cmath>

namespace sonde::detail {

inline constexpr double most_shortening = 1e-5;  // as a share of the number: as few as six digits may be kept

// Whether `shown` is `saved`, rounded or cut to six digits or more. Two numbers that are merely close are not.
inline bool is_shortened(double shown, double saved) {
    if (shown == saved) return true;
    if (!(std::abs(shown - saved) <= most_shortening * std::abs(saved))) return false;
    const double size = std::abs(shown), error = 1e-15 * size, lost = std::abs(saved) - size;
    // The coarsest decimal place at which `shown` is whole is where it ends.
    double place = std::pow(10, std::floor(std::log10(size)) - 5);
    while (std::abs(std::remainder(size, place)) > error) place /= 10;
    return -place / 2 - error <= lost && lost <= place + error;
}

}  // namespace sonde::detail

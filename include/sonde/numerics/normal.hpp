// The standard normal distribution in log space, accurate far into the lower tail.
#pragma once

#include <cmath>
#include <numbers>

namespace sonde {

// A function's value with its derivative.
struct Sloped {
    double value = 0;
    double slope = 0;
};

namespace detail {

inline constexpr double log_root_two_pi = 0.91893853320467274178;

// Below this, φ(z) + z Φ(z) loses more than three digits to cancellation.
inline constexpr double normal_tail = -6;

inline double normal_density(double z) { return std::exp(-z * z / 2 - log_root_two_pi); }
inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// φ(x) / Φ(-x) - x = 1 / (x + 2 / (x + 3 / (x + ...))), from Laplace's continued fraction, for x >= 6.
inline double hazard_excess(double x) {
    double numerator = 0, denominator = 1;
    for (int k = x < 12 ? 22 : x < 100 ? 11 : 5; k >= 1; --k) {
        const double next = denominator + numerator / x;
        numerator = k * denominator / x;
        denominator = next;
    }
    return numerator / denominator;
}

}  // namespace detail

// log Φ(z)
inline Sloped log_normal_cdf(double z) {
    if (z > detail::normal_tail) {
        const double cdf = detail::normal_cdf(z);
        return {std::log(cdf), detail::normal_density(z) / cdf};
    }
    const double hazard = detail::hazard_excess(-z) - z;
    return {-z * z / 2 - detail::log_root_two_pi - std::log(hazard), hazard};
}

// log E[max(z + N(0, 1), 0)] = log(φ(z) + z Φ(z))
inline Sloped log_expected_excess(double z) {
    if (z > detail::normal_tail) {
        const double cdf = detail::normal_cdf(z), excess = detail::normal_density(z) + z * cdf;
        return {std::log(excess), cdf / excess};
    }
    const double excess = detail::hazard_excess(-z);
    return {-z * z / 2 - detail::log_root_two_pi + std::log(excess / (excess - z)), 1 / excess};
}

}  // namespace sonde

// An increasing map of the observed values onto [0, 1], whose shape is fitted with the kernel.
//
// With u = (y - lowest) / (highest - lowest), it is log(u + a) - log(1 - u + b), rescaled. Large a and b make it a
// line. A small a spreads values that span decades; a small b flattens narrow wells in a plateau.
#pragma once

#include <algorithm>
#include <cmath>
#include <sonde/gp/hyperparameter.hpp>
#include <utility>

namespace sonde {

class Warp {
public:
    Hyperparameter low_offset{.name = "low_offset", .value = 1, .spread = 4, .least = 1e-60, .most = 1e4};
    Hyperparameter high_offset{.name = "high_offset", .value = 1, .spread = 2, .least = 1e-3, .most = 1e4};

    void straighten() {
        low_offset.fix(straight);
        high_offset.fix(straight);
    }

    void prefer_straight() {
        if (low_offset.fixed) return;
        low_offset.value = low_offset.typical = 100;
        low_offset.spread = 1.3;
    }

    [[nodiscard]] double range() const { return range_; }

    // Takes its ends from the values.
    void span(const Vector& y) {
        const auto [lowest, highest] = std::minmax_element(y.data(), y.data() + y.size());
        lowest_ = *lowest;
        range_ = *highest > *lowest ? std::min<double>(*highest - *lowest, 1e308)
                                    : std::max<double>(std::abs(lowest_), 1e-300);
    }

    // Past the ends it goes on as a line.
    [[nodiscard]] double operator()(double y) const {
        const double u = unit(y), inside = std::clamp(u, 0.0, 1.0);
        return (raw(inside) + (u - inside) * raw_slope(inside)) / raw(1);
    }

    [[nodiscard]] double inverse(double warped) const {
        const double a = low_offset.value, b = high_offset.value, inside = std::clamp(warped, 0.0, 1.0);
        const double ratio = std::expm1(inside * raw(1)), u = ratio / (1 / a + (1 + ratio) / (1 + b));
        return lowest_ + range_ * (u + (warped - inside) * raw(1) / raw_slope(inside));
    }

    // The user's units that one warped unit stands for, at a warped value.
    [[nodiscard]] double unwarp_slope(double warped) const {
        return range_ * raw(1) / raw_slope(std::clamp(unit(inverse(warped)), 0.0, 1.0));
    }

    void apply(const Vector& y, Vector& warped) const {
        warped.resize(y.size());
        const double scale = 1 / raw(1);
        for (Index i = 0; i < y.size(); ++i) warped[i] = scale * raw(unit(y[i]));
    }

    // Returns the log Jacobian, and writes the gradient of the whole likelihood by the offsets' logarithms. The
    // derivative of the likelihood by warped value i is -pull × weights[i], with the mean and the scale estimated.
    double log_jacobian(const Vector& y, const double* weights, double pull, double* gradient) const {
        // The slope at an end grows without bound as its offset shrinks, so the ends take their neighbours' slopes.
        double second = 1, second_last = 0;
        for (Index i = 0; i < y.size(); ++i) {
            const double u = unit(y[i]);
            if (u > 0) second = std::min<double>(second, u);
            if (u < 1) second_last = std::max<double>(second_last, u);
        }
        const double a = low_offset.value, b = high_offset.value, width = 1 + a + b, height = raw(1);
        double total = 0, product = 1;
        gradient[0] = gradient[1] = 0;
        for (Index i = 0; i < y.size(); ++i) {
            const double u = unit(y[i]), at = u <= 0 ? second : u >= 1 ? second_last : u;
            const double by_raw = -pull * weights[i] / height;
            gradient[0] += a * (by_raw / (u + a) + 1 / width - 1 / (at + a));
            gradient[1] += b * (1 / width - by_raw / (1 - u + b) - 1 / (1 - at + b));
            product *= raw_slope(at) / height;
            if (product > 1e100 || product < 1e-100) total += std::log(std::exchange(product, 1));
        }
        return total + std::log(product);
    }

private:
    static constexpr double straight = 1e9;

    [[nodiscard]] double unit(double y) const { return std::min<double>(y - lowest_, 1e308) / range_; }
    [[nodiscard]] double raw(double u) const {
        const double a = low_offset.value, b = high_offset.value;
        return std::log1p(u * (1 + a + b) / (a * (1 - u + b)));
    }
    [[nodiscard]] double raw_slope(double u) const {
        return 1 / (u + low_offset.value) + 1 / (1 - u + high_offset.value);
    }

    double lowest_ = 0;
    double range_ = 1;
};

}  // namespace sonde

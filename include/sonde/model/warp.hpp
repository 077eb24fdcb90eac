// An increasing map of an output's readings onto [0, 1], whose shape is fitted with the kernel (the warped Gaussian
// process of Snelson et al., NeurIPS 2003).
//
// A reading scaled to u in [0, 1] goes to w = u / (u + bend (1 - u)), and on to log(1 + w / offset), rescaled. A small
// offset spreads values that span decades. A small bend draws penalties in, and a large one opens wells in a plateau.
// In place of the logarithm it may take the square, which smooths the kink of a distance or an absolute value.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <sonde/gp/hyperparameter.hpp>
#include <utility>

namespace sonde::detail {

class Warp {
public:
    static constexpr double straight = 1e4;  // an offset at which the logarithm is a line

    // The centres and widths of the priors on the logarithms of the two.
    struct Prior {
        double offset = 1, offset_spread = 1, bend = 1, bend_spread = 1;
        double square_log_odds = -std::numeric_limits<double>::infinity();
    };

    Hyperparameter offset{.name = "offset", .least = 1e-60, .most = straight};
    Hyperparameter bend{.name = "bend", .least = 1e-290, .most = 1e3};

    bool squared = false;

    explicit Warp(const Prior& prior) : prior_(prior) { reset(); }

    void reset() {
        offset.value = prior_.offset;
        bend.value = prior_.bend;
        squared = false;
    }

    void straighten() {
        offset.value = straight;
        bend.value = 1;
        squared = false;
    }

    // Takes its ends from the readings. Those past the widest range count as its end.
    void span(const Vector& y, double least_range = 0) {
        constexpr double widest = 1e100;  // times the least difference from the lowest
        const auto [lowest, highest] = std::minmax_element(y.data(), y.data() + y.size());
        lowest_ = *lowest;
        flat_ = *highest == *lowest;
        range_ = std::clamp(*highest - *lowest, least_range, 1e308);
        // A penalty such as the largest double would leave the other readings no digits.
        for (Index i = 0; i < y.size(); ++i)
            if (y[i] > lowest_)
                range_ = std::min<double>(range_, std::max<double>(widest * (y[i] - lowest_), least_range));
        if (range_ == 0) range_ = std::max<double>(std::abs(lowest_), 1e-300);
        second_ = 1;
        second_last_ = 0;
        for (Index i = 0; i < y.size(); ++i) {
            const double u = reading_unit(y[i]);
            if (u > 0) second_ = std::min<double>(second_, u);
            if (u < 1) second_last_ = std::max<double>(second_last_, u);
        }
    }

    [[nodiscard]] bool flat() const { return flat_; }
    [[nodiscard]] double unit(double y) const { return std::min<double>(y - lowest_, 1e308) / range_; }

    // Past the ends it goes on as a line: below with its own slope, and above with its mean slope.
    [[nodiscard]] double operator()(double y) const {
        const double u = unit(y);
        if (u >= 0) return u > 1 ? u : raw(u) / height();
        // A square is followed down to its lowest point, where a narrow band of feasible values may lie.
        const double v = u / (bend.value * offset.value), curved = squared ? std::max<double>(v, -1) : 0;
        return (outer(curved) + (v - curved) * outer_slope(0)) / height();
    }

    [[nodiscard]] double inverse(double warped) const { return lowest_ + range_ * unit_at(warped); }

    // The logarithm of the output's units that one warped unit stands for, at a warped value.
    [[nodiscard]] double log_unit(double warped) const {
        return std::log(range_) +
               (warped > 1 ? 0 : std::log(height() / raw_slope(std::max<double>(unit_at(warped), 0))));
    }

    void apply(const Vector& y, Vector& warped) const {
        warped.resize(y.size());
        const double scale = 1 / height();
        for (Index i = 0; i < y.size(); ++i) warped[i] = scale * raw(reading_unit(y[i]));
    }

    // Returns the log Jacobian plus the log prior, and writes the gradient of the whole log posterior by the logarithms
    // of the offset and the bend. The likelihood's derivative by warped value i is -pull × weights[i].
    double log_density(const Vector& y, const double* weights, double pull, double* gradient) const {
        const double scale = 1 / height();
        double total = 0, product = 1;
        gradient[0] = gradient[1] = 0;
        for (Index i = 0; i < y.size(); ++i) {
            const double u = reading_unit(y[i]);
            const Sensitive slope = u <= 0 ? secant(0, second_) : u >= 1 ? secant(second_last_, 1) : tangent(u);
            const std::array<double, 2> by_shape = raw_gradient(u);
            for (std::size_t k = 0; k < 2; ++k)
                gradient[k] += slope.by_log[k] - pull * weights[i] * scale * by_shape[k];
            // One logarithm serves as long a product as can't overflow.
            product *= slope.value * scale;
            if (product > 1e10 || product < 1e-10) total += std::log(std::exchange(product, 1));
        }
        total += std::log(product) + log_prior(offset.value / prior_.offset, prior_.offset_spread, gradient[0]);
        if (!squared) return total + log_prior(bend.value / prior_.bend, prior_.bend_spread, gradient[1]);
        gradient[1] = 0;  // any bend would spoil a square's exactness, so it stays at 1
        return total + prior_.square_log_odds;
    }

private:
    // A slope, and the derivatives of its logarithm by those of the offset and the bend.
    struct Sensitive {
        double value;
        std::array<double, 2> by_log;
    };

    // Student's t with three degrees of freedom, so that data can call for any number of decades.
    static double log_prior(double ratio, double spread, double& gradient) {
        const double z = std::log(ratio) / spread;
        gradient -= 4 * z / ((3 + z * z) * spread);
        return -2 * std::log1p(z * z / 3);
    }

    [[nodiscard]] double reading_unit(double y) const { return std::min<double>(unit(y), 1); }
    [[nodiscard]] double divisor(double u) const { return u + bend.value * (1 - u); }
    [[nodiscard]] double inner(double u) const { return u / divisor(u) / offset.value; }
    [[nodiscard]] double outer(double v) const { return squared ? v * (1 + v / 2) : std::log1p(v); }
    [[nodiscard]] double outer_slope(double v) const { return squared ? 1 + v : 1 / (1 + v); }
    [[nodiscard]] double raw(double u) const { return outer(inner(u)); }
    [[nodiscard]] double height() const { return outer(1 / offset.value); }
    [[nodiscard]] double raw_slope(double u) const {
        return outer_slope(inner(u)) / offset.value * (bend.value / divisor(u)) / divisor(u);
    }

    [[nodiscard]] std::array<double, 2> raw_gradient(double u) const {
        const double v = inner(u), by_offset = -v * outer_slope(v);
        return {by_offset, by_offset * (1 - v * offset.value)};
    }

    [[nodiscard]] double unit_at(double warped) const {
        if (warped >= 1) return warped;
        const double value = warped * height(), curved = std::max<double>(value, squared ? -0.5 : 0);
        const double v =
            (squared ? 2 * curved / (1 + std::sqrt(1 + 2 * curved)) : std::expm1(curved)) + (value - curved);
        const double w = std::min<double>(offset.value * v, 1);
        if (w < 0) return bend.value * w;
        return bend.value * w / (bend.value * w + (1 - w));
    }

    [[nodiscard]] Sensitive tangent(double u) const {
        const double w = u / divisor(u), curvature = (squared ? w : -w) / (w + offset.value);
        return {raw_slope(u), {-curvature - 1, 2 * w - 1 - curvature * (1 - w)}};
    }

    // The slope at an end can grow without bound, which would reward any tie there. So an end takes the mean slope up
    // to the next reading.
    [[nodiscard]] Sensitive secant(double from, double to) const {
        const double rise = std::max<double>(raw(to) - raw(from), 1e-300);
        const std::array<double, 2> low = raw_gradient(from), high = raw_gradient(to);
        return {rise / (to - from), {(high[0] - low[0]) / rise, (high[1] - low[1]) / rise}};
    }

    Prior prior_;
    double lowest_ = 0, range_ = 1;
    bool flat_ = false;
    double second_ = 1, second_last_ = 0;  // the readings next to the ends, in [0, 1]
};

}  // namespace sonde::detail

// What the data say about their own scales, before any model: how far they reach, and how fine a detail they can show.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/random.hpp>
#include <utility>
#include <vector>

namespace sonde::detail {

// Beyond these, squares overflow or vanish: larger numbers are refused, and smaller ranges count as none.
inline constexpr double largest_number = 1e100, smallest_range = 1e-100;

inline double mean_of(const Vector& y) {
    double sum = 0;
    for (Index i = 0; i < y.size(); ++i) sum += y[i];
    return sum / static_cast<double>(y.size());
}

// Whether they differ by more than rounding errors.
inline bool varies(const Vector& y) {
    constexpr double rounding = 4 * std::numeric_limits<double>::epsilon();
    const auto [low, high] = std::minmax_element(y.data(), y.data() + y.size());
    return *high - *low > std::max<double>(smallest_range, rounding * std::abs(*high));
}

// A typical length scale is this share of its input's range, which grows as distances do.
inline double typical_share(Index dimension) { return 0.25 * std::sqrt(static_cast<double>(dimension)); }

inline Extent extent_of(const Matrix& x, const Vector& y, const Vector& known_noise) {
    Extent extent{Vector::Ones(x.cols()), 1, {}};
    if (x.rows() == 0) return extent;
    for (Index d = 0; d < x.cols(); ++d) {
        const auto [low, high] = std::minmax_element(&x(0, d), &x(0, d) + x.rows());
        if (*high - *low > smallest_range) extent.lengths[d] = typical_share(x.cols()) * (*high - *low);
    }
    // Plain loops, because every file that includes this would compile Eigen's expressions.
    const double mean = mean_of(y);
    double variance = 0, farthest = -1;
    extent.point.resize(x.cols());
    for (Index i = 0; i < x.rows(); ++i) {
        variance += (y[i] - mean) * (y[i] - mean) / static_cast<double>(x.rows());
        double reach = 0;
        for (Index d = 0; d < x.cols(); ++d) reach += x(i, d) * x(i, d);
        if (reach > farthest) farthest = reach, copy_row(x, i, extent.point);
    }
    // Of equal outputs, only their size and their noise tell the units.
    if (!varies(y)) variance = mean * mean + (known_noise.size() > 0 ? mean_of(known_noise) : 0);
    if (variance > smallest_range * smallest_range) extent.variance = variance;
    return extent;
}

// The rows in the order of their keys, with ties at random.
inline std::vector<Index> order_by(const double* keys, Index count, Random& random) {
    std::vector<Index> rows(static_cast<std::size_t>(count));
    for (Index i = 0; i < count; ++i) {
        rows[static_cast<std::size_t>(i)] = i;
        std::swap(rows[static_cast<std::size_t>(i)], rows[static_cast<std::size_t>(random.below(i + 1))]);
    }
    std::ranges::stable_sort(rows, [&](Index a, Index b) { return keys[a] < keys[b]; });
    return rows;
}

// The range that input `d` would have if it were everywhere as dense as around most of its values. Far-off values and
// empty stretches don't count. It is 0 for a constant.
inline double filled_range(const Matrix& x, Index d) {
    std::vector<double> values(&x(0, d), &x(0, d) + x.rows()), spans;
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    // Runs are long enough to even out chance and near repeats, and short enough that few cross an empty stretch.
    const auto gaps = static_cast<double>(values.size() - 1);
    const auto run = static_cast<std::size_t>(std::sqrt(gaps));
    if (run == 0) return 0;
    for (std::size_t i = run; i < values.size(); ++i) spans.push_back(values[i] - values[i - run]);
    std::ranges::sort(spans);
    return spans[(spans.size() - 1) / 2] * gaps / static_cast<double>(run);
}

// `share` of input `d`'s filled range, if that is a length and shorter than the typical one.
inline double short_length(const Matrix& x, const Extent& extent, Index d, double share) {
    const double length = share * filled_range(x, d);
    return length > smallest_range ? std::min<double>(length, extent.lengths[d]) : extent.lengths[d];
}

// Length scales that just reach from a point to its neighbours.
inline Vector neighbourly_lengths(const Matrix& x, const Extent& extent) {
    constexpr double spacings = 2;
    constexpr double most_of_typical = 0.22;  // among many inputs, even neighbours are a typical length apart
    const double spacing = std::pow(static_cast<double>(x.rows()), -1 / static_cast<double>(x.cols()));
    const double share = std::min<double>(spacings * spacing, most_of_typical * typical_share(x.cols()));
    Vector lengths(x.cols());
    for (Index d = 0; d < x.cols(); ++d) lengths[d] = short_length(x, extent, d, share);
    return lengths;
}

// A pattern in what a model took for noise.
struct Ripple {
    Index input = 0;
    double length = 0;  // 0 if there is none
};

// Noise cancels when it is summed over runs of neighbours, and a ripple doesn't. Finds the input and the run for which
// the sums of `residuals` are most clearly too large.
inline Ripple find_ripple(const Matrix& x, const Extent& extent, const double* residuals, Random& random) {
    constexpr double beyond_chance = 3;  // standard deviations
    constexpr Index fewest_runs = 8;
    const auto count = static_cast<double>(x.rows());
    Ripple ripple;
    double clearest = beyond_chance;
    for (Index d = 0; d < x.cols(); ++d) {
        const std::vector<Index> rows = order_by(&x(0, d), x.rows(), random);
        Vector totals = Vector::Zero(x.rows() + 1);
        double squares = 0;
        for (Index i = 0; i < x.rows(); ++i) {
            const double residual = residuals[rows[static_cast<std::size_t>(i)]];
            totals[i + 1] = totals[i] + residual;
            squares += residual * residual;
        }
        for (Index run = 2; run * fewest_runs <= x.rows(); run *= 2) {
            const auto size = static_cast<double>(run);
            double sums = 0;
            for (Index i = run; i <= x.rows(); ++i) sums += std::pow(totals[i] - totals[i - run], 2);
            // The variance ratio test of Lo and MacKinlay.
            const double ratio = sums / (count - size + 1) / (size * squares / count);
            const double clarity = (ratio - 1) / std::sqrt(2 * (2 * size - 1) * (size - 1) / (3 * size * count));
            if (!(clarity > clearest)) continue;
            clearest = clarity;
            ripple = {d, short_length(x, extent, d, size / count)};
        }
    }
    return ripple;
}

}  // namespace sonde::detail

// Kernels of the scaled distance r between two points: squared exponential, Matérn 3/2 and Matérn 5/2.
#pragma once

#include <initializer_list>
#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/product.hpp>
#include <string>
#include <vector>

namespace sonde {
namespace detail {

// A correlation c, and its fall -2 dc/d(r²).
struct Correlation {
    Pack value;
    Pack fall;
};

struct GaussianProfile {
    SONDE_INLINE static Correlation at(Pack squared) {
        const Pack value = decay(squared * 0.5);
        return {value, value};
    }
};

struct Matern32Profile {
    SONDE_INLINE static Correlation at(Pack squared) {
        const Pack s = square_root(squared * 3), tail = decay(s);
        return {(s + 1) * tail, tail * 3};
    }
};

struct Matern52Profile {
    SONDE_INLINE static Correlation at(Pack squared) {
        const Pack s = square_root(squared * 5), tail = decay(s);
        return {(s + 1 + squared * (5.0 / 3)) * tail, (s + 1) * tail * (5.0 / 3)};
    }
};

// Labels are one apart unless they are equal.
SONDE_INLINE Pack squared_gap(Pack gap, bool unordered) { return unordered ? smaller(gap * gap * 1e30, 1) : gap * gap; }

}  // namespace detail

template <class Profile>
class Stationary {
public:
    // Until it meets data, a kernel made with no length scales holds one, which each dimension then copies.
    std::vector<Hyperparameter> length_scales{{.name = "length_scale"}};
    Hyperparameter variance{.name = "variance", .least = 1e-6, .most = 1e8};

    Stationary() = default;

    // One length scale, shared by every dimension.
    explicit Stationary(double length_scale, double signal_variance = 1) : Stationary({length_scale}, signal_variance) {
        layout_ = Layout::shared;
    }

    // One length scale a dimension.
    explicit Stationary(std::initializer_list<double> scales, double signal_variance = 1)
        : Stationary(Vector::Map(scales.begin(), static_cast<Index>(scales.size())), signal_variance) {}

    explicit Stationary(const Vector& scales, double signal_variance = 1) : layout_(Layout::separate) {
        length_scales.clear();
        for (const double scale : scales) length_scales.push_back({.name = "length_scale", .value = scale});
        variance.value = signal_variance;
        for (const Hyperparameter* one : hyperparameters()) one->require_positive();
    }

    double operator()(const Vector& a, const Vector& b) const {
        if (a.size() != b.size()) throw UsageError("a kernel's two points must have the same dimension");
        require_dimension(a.size());
        double squared = 0;
        for (Index d = 0; d < a.size(); ++d)
            squared += detail::squared_gap(a[d] - b[d], unordered(d)).first() * weight(d);
        return variance.value * Profile::at(squared).value.first();
    }

    void adapt(const Extent& extent) {
        require_dimension(extent.lengths.size());
        if (layout_ == Layout::unsized) {
            length_scales.resize(static_cast<std::size_t>(extent.lengths.size()), length_scales.front());
            layout_ = Layout::separate;
        }
        double longest = 0;
        for (Index d = 0; d < extent.lengths.size(); ++d) {
            longest = std::max<double>(longest, extent.lengths[d]);
            length_scales[slot(d)].typical = layout_ == Layout::shared ? longest : extent.lengths[d];
        }
        variance.typical = extent.variance;
        unordered_ = extent.unordered;
    }

    Hyperparameters hyperparameters() {
        Hyperparameters all;
        for (Hyperparameter& one : length_scales) all.push_back(&one);
        all.push_back(&variance);
        return all;
    }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        const Vector all_weights = weights(a.cols());
        detail::parallel_for(b.rows() / width, out.size() > 100'000, [&](Index strip) {
            const Index j = strip * width;
            for (Index i = detail::first_row(a, b, j); i < a.rows(); i += Pack::size) {
                Tile squared;
                distances(detail::corner(a).at(i, 0), detail::corner(b).at(j, 0), all_weights, squared);
                SONDE_UNROLL for (int c = 0; c < width; ++c) {
                    (Profile::at(squared[c]).value * variance.value).store(&detail::corner(out)(i, j + c));
                }
            }
        });
    }

    void diagonal(const Matrix& x, double* out) const { std::fill_n(out, x.rows(), variance.value); }

    void column(const Matrix& x, const double* query, Column& out) const {
        const detail::Input points = detail::corner(x);
        const detail::Output slopes = detail::corner(out.slopes);
        double* values = out.values.data();
        std::fill_n(values, x.rows(), 0.0);
        for (Index d = 0; d < x.cols(); ++d) {
            const Pack scale = weight(d), at = query[d];
            const bool label = unordered(d);
            for (Index i = 0; i < x.rows(); i += Pack::size) {
                const Pack gap = Pack::load(&points(i, d)) - at;
                multiply_add(detail::squared_gap(gap, label), scale, Pack::load(values + i)).store(values + i);
                (label ? 0 : gap * scale).store(&slopes(i, d));
            }
        }
        for (Index i = 0; i < x.rows(); i += Pack::size) {
            const detail::Correlation correlation = Profile::at(Pack::load(values + i));
            (correlation.value * variance.value).store(values + i);
            const Pack fall = correlation.fall * variance.value;
            for (Index d = 0; d < x.cols(); ++d) (Pack::load(&slopes(i, d)) * fall).store(&slopes(i, d));
        }
        out.variance = variance.value;
    }

    void gradient(const Matrix& x, const Matrix& pair_weights, double* out) const {
        const Vector all_weights = weights(x.cols());
        const detail::Input points = detail::corner(x), pairs = detail::corner(pair_weights);
        Matrix lane_sums = Matrix::Zero(Pack::size, x.cols());
        const detail::Output sums = detail::corner(lane_sums);
        Pack total = 0;
        for (Index j = 0; j < x.rows(); j += width) {
            for (Index i = detail::first_row(x, x, j); i < x.rows(); i += Pack::size) {
                Tile tile;
                distances(points.at(i, 0), points.at(j, 0), all_weights, tile);
                SONDE_UNROLL for (int c = 0; c < width; ++c) {
                    const detail::Correlation correlation = Profile::at(tile[c]);
                    const Pack pair = Pack::load(&pairs(i, j + c));
                    total = multiply_add(pair, correlation.value, total);
                    tile[c] = pair * correlation.fall;
                }
                for (Index d = 0; d < x.cols(); ++d) {
                    const Pack left = Pack::load(&points(i, d));
                    const bool label = unordered(d);
                    Pack sum = Pack::load(&sums(0, d));
                    SONDE_UNROLL for (int c = 0; c < width; ++c) {
                        sum = multiply_add(tile[c], detail::squared_gap(left - points(j + c, d), label), sum);
                    }
                    sum.store(&sums(0, d));
                }
            }
        }
        std::fill_n(out, length_scales.size(), 0.0);
        for (Index d = 0; d < x.cols(); ++d)
            out[slot(d)] += variance.value * all_weights[d] * Pack::load(&sums(0, d)).sum();
        out[length_scales.size()] = variance.value * total.sum();
    }

private:
    using Pack = detail::Pack;
    enum class Layout { unsized, shared, separate };

    // Columns are taken four at a time, so that four chains of arithmetic overlap.
    static constexpr int width = 4;
    using Tile = Pack[width];  // NOLINT(*-c-arrays)

    SONDE_INLINE void distances(detail::Input a, detail::Input b, const Vector& all_weights, Tile& squared) const {
        SONDE_UNROLL for (int c = 0; c < width; ++c) squared[c] = 0;
        const double* scales = all_weights.data();
        for (Index d = 0, dimension = all_weights.size(); d < dimension; ++d) {
            const Pack left = Pack::load(&a(0, d)), scale = scales[d];
            const bool label = unordered(d);
            SONDE_UNROLL for (int c = 0; c < width; ++c) {
                squared[c] = multiply_add(detail::squared_gap(left - b(c, d), label), scale, squared[c]);
            }
        }
    }

    [[nodiscard]] std::size_t slot(Index d) const {
        return layout_ == Layout::separate ? static_cast<std::size_t>(d) : 0;
    }
    [[nodiscard]] bool unordered(Index d) const {
        return !unordered_.empty() && unordered_[static_cast<std::size_t>(d)] != 0;
    }
    [[nodiscard]] double weight(Index d) const {
        return 1 / (length_scales[slot(d)].value * length_scales[slot(d)].value);
    }
    [[nodiscard]] Vector weights(Index dimension) const {
        Vector all(dimension);
        for (Index d = 0; d < dimension; ++d) all[d] = weight(d);
        return all;
    }

    void require_dimension(Index dimension) const {
        if (layout_ == Layout::separate && static_cast<Index>(length_scales.size()) != dimension)
            throw UsageError("the kernel has " + std::to_string(length_scales.size()) +
                             " length scales, but the points have " + std::to_string(dimension) + " dimensions");
    }

    Layout layout_ = Layout::unsized;
    std::vector<char> unordered_;
};

using SquaredExponential = Stationary<detail::GaussianProfile>;  // exp(-r²/2)
using Matern32 = Stationary<detail::Matern32Profile>;            // (1 + √3 r) exp(-√3 r)
using Matern52 = Stationary<detail::Matern52Profile>;            // (1 + √5 r + 5r²/3) exp(-√5 r)

}  // namespace sonde

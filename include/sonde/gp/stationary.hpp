// Kernels of the scaled distance r between two points: squared exponential, Matérn 3/2 and Matérn 5/2.
#pragma once

#include <deque>
#include <initializer_list>
#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/decay.hpp>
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

// A profile has two stages, r² to an exponent and that to a correlation. Run as separate loops, they keep the square
// root's long latency out of the exponential's way. The exponent stops where decay() does.
struct GaussianProfile {
    SONDE_INLINE static Pack exponent(Pack squared) { return smaller(squared * 0.5, decay_limit); }
    SONDE_INLINE static Correlation correlation(Pack s) {
        const Pack value = decay(s);
        return {value, value};
    }
};

struct Matern32Profile {
    SONDE_INLINE static Pack exponent(Pack squared) {
        return square_root(smaller(squared * 3, decay_limit * decay_limit));
    }
    SONDE_INLINE static Correlation correlation(Pack s) {
        const Pack tail = decay(s);
        return {(s + 1) * tail, tail * 3};
    }
};

struct Matern52Profile {
    SONDE_INLINE static Pack exponent(Pack squared) {
        return square_root(smaller(squared * 5, decay_limit * decay_limit));
    }
    SONDE_INLINE static Correlation correlation(Pack s) {
        const Pack tail = decay(s);
        return {multiply_add(s * s, 1.0 / 3, s + 1) * tail, (s + 1) * tail * (5.0 / 3)};
    }
};

// Labels are one apart unless they are equal.
SONDE_INLINE Pack squared_gap(Pack gap, bool unordered) { return unordered ? smaller(gap * gap * 1e30, 1) : gap * gap; }

}  // namespace detail

template <class Profile>
class Stationary {
public:
    // Until it meets data, a kernel made with no length scales holds one, which each dimension then copies. A
    // deque grows without moving its elements, so references to them stay valid.
    std::deque<Hyperparameter> length_scales{length_scale_of(1)};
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
        for (const double scale : scales) length_scales.push_back(length_scale_of(scale));
        variance.value = signal_variance;
        for (const Hyperparameter* one : hyperparameters()) one->require_positive();
    }

    double operator()(const Vector& a, const Vector& b) const {
        if (a.size() != b.size()) throw UsageError("a kernel's two points must have the same dimension");
        if (length_scales.size() != 1 || layout_ == Layout::separate) require_dimension(a.size());
        double squared = 0;
        for (Index d = 0; d < a.size(); ++d)
            squared += detail::squared_gap(a[d] - b[d], unordered(d)).first() * weight(d);
        return variance.value * Profile::correlation(Profile::exponent(squared)).value.first();
    }

    void adapt(const Extent& extent) {
        if (layout_ == Layout::unsized) {
            // The deque's own resize() is slow to compile.
            while (std::ssize(length_scales) < extent.lengths.size()) length_scales.push_back(length_scales.front());
            while (std::ssize(length_scales) > std::max<Index>(extent.lengths.size(), 1)) length_scales.pop_back();
        }
        if (layout_ == Layout::separate) require_dimension(extent.lengths.size());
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
        detail::parallel_for(b.rows() / width, out.size() > 100'000, [&](Index index) {
            strip<false>(a, b, index * width, all_weights, detail::corner(out).at(0, index * width));
        });
    }

    // The memo has, for each strip of columns, its values and then its falls.
    void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const {
        const Vector all_weights = weights(x.cols());
        memo.resize(x.rows(), 2 * x.rows());
        for (Index j = 0; j < x.rows(); j += width)
            strip<true>(x, x, j, all_weights, detail::corner(out).at(0, j), detail::corner(memo).at(0, 2 * j));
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
        for (Index i = 0; i < x.rows(); i += Pack::size) Profile::exponent(Pack::load(values + i)).store(values + i);
        for (Index i = 0; i < x.rows(); i += Pack::size) {
            const detail::Correlation correlation = Profile::correlation(Pack::load(values + i));
            (correlation.value * variance.value).store(values + i);
            const Pack fall = correlation.fall * variance.value;
            for (Index d = 0; d < x.cols(); ++d) (Pack::load(&slopes(i, d)) * fall).store(&slopes(i, d));
        }
        out.variance = variance.value;
    }

    void gradient(const Matrix& x, const Matrix& pair_weights, double* out) const {
        gradient_from_memo(x, pair_weights, Matrix(), out);
    }

    // With an empty memo, each strip is computed again.
    void gradient_from_memo(const Matrix& x, const Matrix& pair_weights, const Matrix& memo, double* out) const {
        constexpr Index band = 128;  // of columns: the threads' unit of work, with sums of its own
        const Index dimension = x.cols(), bands = (x.rows() + band - 1) / band;
        const Vector all_weights = weights(dimension);
        Matrix lane_sums = Matrix::Zero(Pack::size * (dimension + 1), bands);
        detail::parallel_for(bands, bands > 2, [&](Index index) {
            Matrix fresh(memo.size() > 0 ? 0 : x.rows(), 2 * width);
            for (Index j = index * band; j < std::min<Index>((index + 1) * band, x.rows()); j += width) {
                if (memo.size() == 0) strip<true>(x, x, j, all_weights, detail::corner(fresh), detail::corner(fresh));
                const double* noted = memo.size() > 0 ? &memo(0, 2 * j) : fresh.data();
                add_strip_gradient(x, j, detail::corner(pair_weights), {noted, x.rows()}, &lane_sums(0, index));
            }
        });
        std::fill_n(out, length_scales.size() + 1, 0.0);
        for (Index index = 0; index < bands; ++index) {
            const auto sum = [&](Index d) { return Pack::load(&lane_sums(d * Pack::size, index)).sum(); };
            for (Index d = 0; d < dimension; ++d) out[slot(d)] += all_weights[d] * sum(d);
            out[length_scales.size()] += sum(dimension);
        }
    }

private:
    using Pack = detail::Pack;
    enum class Layout { unsized, shared, separate };

    // Under a large variance, an idle input still adds noise until its length scale is very long.
    static Hyperparameter length_scale_of(double value) {
        return {.name = "length_scale", .value = value, .most = 1e5};
    }

    // Columns are taken four at a time, so that four chains of arithmetic overlap.
    static constexpr int width = 4;
    using Tile = Pack[width];  // NOLINT(*-c-arrays)

    // The columns of k(a, b) from `j`.
    template <bool WithMemo>
    void strip(const Matrix& a, const Matrix& b, Index j, const Vector& all_weights, detail::Output out,
               [[maybe_unused]] detail::Output memo = {}) const {
        const Index top = detail::first_row(a, b, j), rows = a.rows(), dimension = a.cols();
        const detail::Input left = detail::corner(a), right = detail::corner(b).at(j, 0);
        const double* scales = all_weights.data();
        const char* labels = label_flags();
        for (Index i = top; i < rows; i += Pack::size) {
            Tile squared;
            SONDE_UNROLL for (int c = 0; c < width; ++c) squared[c] = 0;
            for (Index d = 0; d < dimension; ++d) {
                const Pack at = Pack::load(&left(i, d)), scale = scales[d];
                const bool label = labels != nullptr && labels[d] != 0;
                SONDE_UNROLL for (int c = 0; c < width; ++c) {
                    squared[c] = multiply_add(detail::squared_gap(at - right(c, d), label), scale, squared[c]);
                }
            }
            SONDE_UNROLL for (int c = 0; c < width; ++c) Profile::exponent(squared[c]).store(&out(i, c));
        }
        const Pack height = variance.value;
        for (Index i = top; i < rows; i += Pack::size) {
            SONDE_UNROLL for (int c = 0; c < width; ++c) {
                const detail::Correlation correlation = Profile::correlation(Pack::load(&out(i, c)));
                (correlation.value * height).store(&out(i, c));
                if constexpr (WithMemo) {
                    (correlation.value * height).store(&memo(i, c));
                    (correlation.fall * height).store(&memo(i, width + c));
                }
            }
        }
    }

    // `sums` has a pack for each dimension, then one for the variance.
    void add_strip_gradient(const Matrix& x, Index j, detail::Input pairs, detail::Input memo, double* sums) const {
        const Index rows = x.rows(), dimension = x.cols();
        const detail::Input points = detail::corner(x);
        const char* labels = label_flags();
        Pack total = Pack::load(sums + dimension * Pack::size);
        for (Index i = detail::first_row(x, x, j); i < rows; i += Pack::size) {
            Tile pulls;
            Pack part = 0;
            SONDE_UNROLL for (int c = 0; c < width; ++c) {
                const Pack pair = Pack::load(&pairs(i, j + c));
                part = multiply_add(pair, Pack::load(&memo(i, c)), part);
                pulls[c] = pair * Pack::load(&memo(i, width + c));
            }
            total = total + part;
            for (Index d = 0; d < dimension; ++d) {
                const Pack at = Pack::load(&points(i, d));
                const bool label = labels != nullptr && labels[d] != 0;
                Pack sum = Pack::load(sums + d * Pack::size);
                SONDE_UNROLL for (int c = 0; c < width; ++c) {
                    sum = multiply_add(pulls[c], detail::squared_gap(at - points(j + c, d), label), sum);
                }
                sum.store(sums + d * Pack::size);
            }
        }
        total.store(sums + dimension * Pack::size);
    }

    [[nodiscard]] const char* label_flags() const { return unordered_.empty() ? nullptr : unordered_.data(); }
    [[nodiscard]] std::size_t slot(Index d) const { return length_scales.size() > 1 ? static_cast<std::size_t>(d) : 0; }
    [[nodiscard]] bool unordered(Index d) const {
        return !unordered_.empty() && unordered_[static_cast<std::size_t>(d)] != 0;
    }
    [[nodiscard]] double weight(Index d) const {
        const double length = length_scales[slot(d)].value;
        return 1 / (length * length);
    }
    [[nodiscard]] Vector weights(Index dimension) const {
        Vector all(dimension);
        for (Index d = 0; d < dimension; ++d) all[d] = weight(d);
        return all;
    }

    void require_dimension(Index dimension) const {
        if (static_cast<Index>(length_scales.size()) != dimension)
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

// Kernels of the scaled distance r between two points: squared exponential, Matérn 3/2 and Matérn 5/2.
#pragma once

#include <sonde/gp/scaled_distance.hpp>

namespace sonde {
namespace detail {

// A correlation c, and its fall -2 dc/d(r²).
struct Correlation {
    Pack value;
    Pack fall;
};

// exp(-100) is nothing beside 1, yet no product of a few such numbers is subnormal, and slow.
inline constexpr double decay_limit = 100;

// A profile has two stages, r² to an exponent and that to a correlation. Run as separate loops, they keep the square
// root's long latency out of the exponential's way.
struct GaussianProfile {
    SONDE_INLINE static Pack exponent(Pack squared) { return smaller(squared * 0.5, decay_limit); }
    SONDE_INLINE static Correlation correlation(Pack s) {
        const Pack value = exponential(s * -1);
        return {value, value};
    }
};

struct Matern32Profile {
    SONDE_INLINE static Pack exponent(Pack squared) {
        return square_root(smaller(squared * 3, decay_limit * decay_limit));
    }
    SONDE_INLINE static Correlation correlation(Pack s) {
        const Pack tail = exponential(s * -1);
        return {(s + 1) * tail, tail * 3};
    }
};

struct Matern52Profile {
    SONDE_INLINE static Pack exponent(Pack squared) {
        return square_root(smaller(squared * 5, decay_limit * decay_limit));
    }
    SONDE_INLINE static Correlation correlation(Pack s) {
        const Pack tail = exponential(s * -1);
        return {multiply_add(s * s, 1.0 / 3, s + 1) * tail, (s + 1) * tail * (5.0 / 3)};
    }
};

}  // namespace detail

template <class Profile>
class Stationary : public detail::ScaledDistance {
public:
    using ScaledDistance::ScaledDistance;

    double operator()(const Vector& a, const Vector& b) const {
        if (a.size() != b.size()) detail::refuse({"a kernel's two points must have the same dimension"});
        if (length_scales.size() != 1 || layout_ == Layout::separate) require_dimension(a.size());
        double squared = 0;
        for (Index d = 0; d < a.size(); ++d)
            squared += detail::squared_gap(a[d] - b[d], unordered(d)).first() * weight(d);
        return variance.value * Profile::correlation(Profile::exponent(squared)).value.first();
    }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        const Vector all_weights = weights(a.cols());
        detail::parallel_for(b.rows() / width, out.size() > 100'000, [&](Index index) {
            strip(a, b, index * width, all_weights, detail::corner(out).at(0, index * width));
        });
    }

    // The memo has, for each strip of columns, its values and then its falls.
    void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const {
        const Vector all_weights = weights(x.cols());
        memo.resize(x.rows(), 2 * x.rows());
        for (Index j = 0; j < x.rows(); j += width)
            strip(x, x, j, all_weights, detail::corner(out).at(0, j), detail::corner(memo).at(0, 2 * j));
    }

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

    void gradient_from_memo(const Matrix& x, const Matrix& pair_weights, const Matrix& memo, double* out) const {
        sum_gradient(x, pair_weights, memo, out, [&](Index j, const Vector& all_weights, detail::Output to) {
            strip(x, x, j, all_weights, to, to);
        });
    }

private:
    using Pack = detail::Pack;

    // The columns of k(a, b) from `j`.
    void strip(const Matrix& a, const Matrix& b, Index j, const Vector& all_weights, detail::Output out,
               detail::Output memo = {}) const {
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
                if (memo.data != nullptr) {
                    (correlation.value * height).store(&memo(i, c));
                    (correlation.fall * height).store(&memo(i, width + c));
                }
            }
        }
    }
};

using SquaredExponential = Stationary<detail::GaussianProfile>;  // exp(-r²/2)
using Matern32 = Stationary<detail::Matern32Profile>;            // (1 + √3 r) exp(-√3 r)
using Matern52 = Stationary<detail::Matern52Profile>;            // (1 + √5 r + 5r²/3) exp(-√5 r)

}  // namespace sonde

// One SIMD register of doubles, on Eigen's packet layer, and the padded matrices that such registers tile.
//
// Most of a search is spent on matrices of 20 to 200 rows, where the scalar ends of Eigen's loops cost as much as
// their bodies. Rows are therefore padded to whole blocks, and the inner loops have no ends. This is the only header
// that uses Eigen::internal, and docs/speed.md says what each loop that is written with it gains.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cassert>
#include <sonde/numerics/same_flags.hpp>

namespace sonde {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
// Eigen::MatrixXd, but by columns even under EIGEN_DEFAULT_TO_ROW_MAJOR: the inner loops run down them.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

namespace detail {

#if defined(__GNUC__)
#define SONDE_INLINE [[gnu::always_inline]] inline
#else
#define SONDE_INLINE inline
#endif

#if defined(__GNUC__) && !defined(__NVCC__)  // which warns of the pragma at each use
#define SONDE_UNROLL _Pragma("GCC unroll 8")
#else
#define SONDE_UNROLL
#endif

struct Pack {
    using Native = Eigen::internal::packet_traits<double>::type;
    static constexpr Index size = Eigen::internal::packet_traits<double>::size;

    Pack() = default;
    SONDE_INLINE Pack(double value) : native(Eigen::internal::pset1<Native>(value)) {}  // NOLINT(*-explicit-*)
    SONDE_INLINE static Pack of(Native value) {
        Pack pack;
        pack.native = value;
        return pack;
    }
    SONDE_INLINE static Pack load(const double* from) { return of(Eigen::internal::ploadu<Native>(from)); }
    SONDE_INLINE void store(double* to) const { Eigen::internal::pstoreu(to, native); }
    [[nodiscard]] SONDE_INLINE double sum() const { return Eigen::internal::predux(native); }
    [[nodiscard]] SONDE_INLINE double first() const { return Eigen::internal::pfirst(native); }

    Native native;
};

SONDE_INLINE Pack operator+(Pack a, Pack b) { return Pack::of(Eigen::internal::padd(a.native, b.native)); }
SONDE_INLINE Pack operator-(Pack a, Pack b) { return Pack::of(Eigen::internal::psub(a.native, b.native)); }
SONDE_INLINE Pack operator*(Pack a, Pack b) { return Pack::of(Eigen::internal::pmul(a.native, b.native)); }
SONDE_INLINE Pack operator/(Pack a, Pack b) { return Pack::of(Eigen::internal::pdiv(a.native, b.native)); }
SONDE_INLINE Pack smaller(Pack a, Pack b) { return Pack::of((Eigen::internal::pmin)(a.native, b.native)); }
SONDE_INLINE Pack multiply_add(Pack a, Pack b, Pack c) {
    return Pack::of(Eigen::internal::pmadd(a.native, b.native, c.native));
}
SONDE_INLINE Pack square_root(Pack a) { return Pack::of(Eigen::internal::psqrt(a.native)); }
SONDE_INLINE Pack exponential(Pack a) {
    Eigen::Array<double, Pack::size, 1> lanes;
    a.store(lanes.data());
    lanes = lanes.exp();
    return Pack::load(lanes.data());
}

// Padded sizes are multiples of this.
inline constexpr Index block = Pack::size > 4 ? Pack::size : 4;

constexpr Index padded(Index size) { return (size + block - 1) / block * block; }
constexpr bool is_padded(Index size) { return size % block == 0; }

// `count` of `points` from row `top`, followed by copies of the first: a user's kernel need not be defined at zero.
inline Matrix pad_points(const Matrix& points, Index top, Index count) {
    Matrix result(padded(count), points.cols());
    for (Index d = 0; d < points.cols() && count > 0; ++d)
        std::fill_n(std::copy_n(&points(top, d), count, &result(0, d)), result.rows() - count, points(top, d));
    return result;
}

// Of two arrays of a padded size.
inline double dot(const double* a, const double* b, Index size) {
    assert(is_padded(size));
    Pack total = 0;
    for (Index i = 0; i < size; i += Pack::size) total = multiply_add(Pack::load(a + i), Pack::load(b + i), total);
    return total.sum();
}

// to += factor * from, on arrays of a padded size.
inline void add_multiple(double* to, double factor, const double* from, Index size) {
    assert(is_padded(size));
    for (Index i = 0; i < size; i += Pack::size)
        multiply_add(factor, Pack::load(from + i), Pack::load(to + i)).store(to + i);
}

}  // namespace detail
}  // namespace sonde

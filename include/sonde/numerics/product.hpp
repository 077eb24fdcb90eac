// C -= A Bᵀ on padded matrices: the one product behind every factorization, solve and inverse.
#pragma once

#include <algorithm>
#include <sonde/numerics/pack.hpp>
#include <sonde/numerics/parallel.hpp>

namespace sonde::detail {

// A corner of a column-major matrix.
template <class Scalar>
struct Corner {
    Scalar* data;
    Index stride;

    SONDE_INLINE Scalar& operator()(Index row, Index column) const { return data[row + column * stride]; }
    [[nodiscard]] SONDE_INLINE Corner at(Index row, Index column) const { return {&(*this)(row, column), stride}; }
    // A template, or nvcc warns that a corner of constants converts to itself.
    template <class Target>
    SONDE_INLINE operator Corner<const Target>() const {  // NOLINT(*-explicit-*)
        return {data, stride};
    }
};
using Output = Corner<double>;
using Input = Corner<const double>;

inline Output corner(Matrix& matrix) {
    assert(is_padded(matrix.rows()));
    return {matrix.data(), matrix.rows()};
}

inline Input corner(const Matrix& matrix) {
    assert(is_padded(matrix.rows()));
    return {matrix.data(), matrix.rows()};
}

// C is rows by columns, A is rows by depth and B is columns by depth.
struct ProductShape {
    Index rows = 0;
    Index columns = 0;
    Index depth = 0;
    bool lower_result = false;  // only the lower triangle of C is wanted; the rest may be overwritten
    bool upper_left = false;    // A is zero below its diagonal
};

// Three packs by one block of sums fill three quarters of the registers.
inline constexpr Index tile_rows = 3 * Pack::size;

template <int Packs>
void subtract_tile(Output c, Input a, Input b, Index depth) {
    Pack sums[block][Packs];  // NOLINT(*-c-arrays): std::array would make every access a call in a debug build
    SONDE_UNROLL for (int j = 0; j < block; ++j) { SONDE_UNROLL for (int p = 0; p < Packs; ++p) sums[j][p] = 0; }
    for (Index k = 0; k < depth; ++k, a.data += a.stride, b.data += b.stride) {
        Pack left[Packs];  // NOLINT(*-c-arrays)
        SONDE_UNROLL for (int p = 0; p < Packs; ++p) left[p] = Pack::load(a.data + p * Pack::size);
        SONDE_UNROLL for (int j = 0; j < block; ++j) {
            const Pack right = b.data[j];
            SONDE_UNROLL for (int p = 0; p < Packs; ++p) sums[j][p] = multiply_add(left[p], right, sums[j][p]);
        }
    }
    SONDE_UNROLL for (int j = 0; j < block; ++j) {
        SONDE_UNROLL for (int p = 0; p < Packs; ++p) {
            double* to = &c(p * Pack::size, j);
            (Pack::load(to) - sums[j][p]).store(to);
        }
    }
}

// The tile of C at (row, column), over the terms from `first` up to `last`.
inline void subtract_tile(Output c, Input a, Input b, const ProductShape& shape, Index row, Index column, Index first,
                          Index last) {
    const Index rows = std::min<Index>(tile_rows, shape.rows - row);
    if (shape.upper_left) first = std::max<Index>(first, row);
    if (first >= last || (shape.lower_result && row + rows <= column)) return;
    const auto tile = rows == tile_rows ? subtract_tile<3> : rows == Pack::size ? subtract_tile<1> : subtract_tile<2>;
    tile(c.at(row, column), a.at(row, first), b.at(column, first), last - first);
}

// A band of A's rows is the threads' unit of work, and a slab of its columns stays in the second-level cache.
inline constexpr Index band_rows = 192, slab_columns = 96;

#ifdef EIGEN_USE_BLAS
inline void subtract_by_blas(Output c, Input a, Input b, const ProductShape& shape) {
    using View = Eigen::Map<const Matrix, 0, Eigen::OuterStride<>>;
    for (Index top = 0; top < shape.rows; top += band_rows) {
        const Index rows = std::min<Index>(band_rows, shape.rows - top), zeros = shape.upper_left ? top : 0;
        const Index columns = shape.lower_result ? top + rows : shape.columns;
        Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(&c(top, 0), rows, columns, c.stride).noalias() -=
            View(&a(top, zeros), rows, shape.depth - zeros, a.stride) *
            View(&b(0, zeros), columns, shape.depth - zeros, b.stride).transpose();
    }
}
#endif

inline void subtract_product(Output c, Input a, Input b, const ProductShape& shape) {
    assert(is_padded(shape.rows) && is_padded(shape.columns));
    const bool large = shape.columns > 64 && shape.rows * shape.depth > 40'000;
#ifdef EIGEN_USE_BLAS
    if (large) return subtract_by_blas(c, a, b, shape);
#endif
    parallel_for((shape.rows + band_rows - 1) / band_rows, large && shape.rows > band_rows, [&](Index band) {
        const Index top = band * band_rows, bottom = std::min<Index>(top + band_rows, shape.rows);
        for (Index first = 0; first < shape.depth; first += slab_columns) {
            const Index last = std::min<Index>(first + slab_columns, shape.depth);
            for (Index j = 0; j < shape.columns; j += block)
                for (Index i = top; i < bottom; i += tile_rows) subtract_tile(c, a, b, shape, i, j, first, last);
        }
    });
}

}  // namespace sonde::detail

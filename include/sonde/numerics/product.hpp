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

inline Output corner(Matrix& matrix) { return {matrix.data(), matrix.rows()}; }
inline Input corner(const Matrix& matrix) { return {matrix.data(), matrix.rows()}; }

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

// The tile of C at (row, column), over the `depth` terms from `first`, where `a` and `b` start.
inline void subtract_tile(Output c, Input a, Input b, const ProductShape& shape, Index row, Index column, Index first,
                          Index depth) {
    const Index rows = std::min<Index>(tile_rows, shape.rows - row);
    const Index zeros = shape.upper_left ? std::max<Index>(row - first, 0) : 0;
    if (zeros >= depth || (shape.lower_result && row + rows <= column)) return;
    const auto tile = rows == tile_rows ? subtract_tile<3> : rows == Pack::size ? subtract_tile<1> : subtract_tile<2>;
    tile(c.at(row, column), a.at(0, zeros), b.at(0, zeros), depth - zeros);
}

// Copies `from` as consecutive panels of `height` rows, which the tiles then read in order.
inline void copy_panels(Input from, Index rows, Index depth, Index height, double* to) {
    for (Index k = 0; k < depth; ++k)
        for (Index top = 0; top < rows; top += height)
            for (Index i = 0; i < std::min<Index>(height, rows - top); i += Pack::size)
                Pack::load(&from(top + i, k)).store(to + top * depth + k * height + i);
}

// Goto's scheme: a band of A stays in the second-level cache while the panels of B pass through the first.
inline void subtract_large_product(Output c, Input a, Input b, const ProductShape& shape) {
#ifdef EIGEN_USE_BLAS
    using View = Eigen::Map<const Matrix, 0, Eigen::OuterStride<>>;
    constexpr Index band = 256;
    for (Index top = 0; top < shape.rows; top += band) {
        const Index rows = std::min<Index>(band, shape.rows - top), zeros = shape.upper_left ? top : 0;
        const Index columns = shape.lower_result ? top + rows : shape.columns;
        Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(&c(top, 0), rows, columns, c.stride).noalias() -=
            View(&a(top, zeros), rows, shape.depth - zeros, a.stride) *
            View(&b(0, zeros), columns, shape.depth - zeros, b.stride).transpose();
    }
#else
    constexpr Index band = 192, slab = 256;
    Vector right(shape.columns * std::min<Index>(slab, shape.depth));
    for (Index first = 0; first < shape.depth; first += slab) {
        const Index depth = std::min<Index>(slab, shape.depth - first);
        const Index reached = shape.upper_left ? std::min<Index>(shape.rows, first + depth) : shape.rows;
        copy_panels(b.at(0, first), shape.lower_result ? reached : shape.columns, depth, block, right.data());
        parallel_for((reached + band - 1) / band, reached > band, [&](Index index) {
            const Index top = index * band, rows = std::min<Index>(band, shape.rows - top);
            const Index columns = shape.lower_result ? std::min<Index>(top + rows, reached) : shape.columns;
            Vector left(band * depth);
            copy_panels(a.at(top, first), rows, depth, tile_rows, left.data());
            for (Index j = 0; j < columns; j += block)
                for (Index i = 0; i < rows; i += tile_rows)
                    subtract_tile(c, {&left[i * depth], tile_rows}, {&right[j * depth], block}, shape, top + i, j,
                                  first, depth);
        });
    }
#endif
}

inline void subtract_product(Output c, Input a, Input b, const ProductShape& shape) {
    // Copying pays only once the operands outgrow the second-level cache.
    if (shape.columns > 64 && shape.rows * shape.depth > 40'000) return subtract_large_product(c, a, b, shape);
    for (Index i = 0; i < shape.rows; i += tile_rows)
        for (Index j = 0; j < shape.columns; j += block)
            subtract_tile(c, a.at(i, 0), b.at(j, 0), shape, i, j, 0, shape.depth);
}

}  // namespace sonde::detail

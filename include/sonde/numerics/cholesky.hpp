// The Cholesky factor L of a padded matrix, and solves with it. Only lower triangles are read.
#pragma once

#include <cmath>
#include <sonde/numerics/product.hpp>

namespace sonde::detail {

// X ← X L⁻ᵀ: a forward substitution for each row of X, with the rows along the SIMD lanes.
inline void solve_rows(Output x, Index rows, Input factor, Index size) {  // NOLINT(misc-no-recursion)
    assert(is_padded(rows) && is_padded(size));
    if (size > block) {
        // Small solves peel off one block, which keeps the product deep; large ones halve, which keeps it wide.
        const Index head = size > 128 ? padded(size / 2) : size - block;
        solve_rows(x, rows, factor, head);
        subtract_product(x.at(0, head), x, factor.at(head, 0), {rows, size - head, head});
        return solve_rows(x.at(0, head), rows, factor.at(head, head), size - head);
    }
    double reciprocals[block];  // NOLINT(*-c-arrays)
    for (int j = 0; j < block; ++j) reciprocals[j] = 1 / factor(j, j);
    for (Index i = 0; i < rows; i += Pack::size) {
        Pack solved[block];  // NOLINT(*-c-arrays)
        SONDE_UNROLL for (int j = 0; j < block; ++j) {
            Pack rest = Pack::load(&x(i, j));
            SONDE_UNROLL for (int k = 0; k < j; ++k) rest = rest - solved[k] * factor(j, k);
            solved[j] = rest * reciprocals[j];
            solved[j].store(&x(i, j));
        }
    }
}

// Overwrites `a` with its factor. False if a pivot is not above `least_pivot`.
inline bool factorize(Output a, Index size, double least_pivot) {  // NOLINT(misc-no-recursion)
    assert(is_padded(size));
    if (size > block) {
        const Index head = padded(size / 2), tail = size - head;
        if (!factorize(a, head, least_pivot)) return false;
        solve_rows(a.at(head, 0), tail, a, head);
        subtract_product(a.at(head, head), a.at(head, 0), a.at(head, 0), {tail, tail, head, true});
        return factorize(a.at(head, head), tail, least_pivot);
    }
    for (Index j = 0; j < size; ++j) {
        const double pivot = a(j, j);
        if (!(pivot > least_pivot)) return false;
        for (Index k = j + 1; k < block; ++k) {
            const double share = a(k, j) / pivot;
            for (Index i = 0; i < block; i += Pack::size)
                (Pack::load(&a(i, k)) - Pack::load(&a(i, j)) * share).store(&a(i, k));
        }
        const double scale = 1 / std::sqrt(pivot);
        for (Index i = 0; i < block; i += Pack::size) (Pack::load(&a(i, j)) * scale).store(&a(i, j));
        for (Index i = 0; i < j; ++i) a(i, j) = 0;
    }
    return true;
}

// Writes L⁻ᵀ into `upper`, which must be zero.
inline void invert_transposed(Output upper, Input factor, Index size) {  // NOLINT(misc-no-recursion)
    if (size <= block) {
        for (Index j = 0; j < size; ++j) upper(j, j) = 1;
        return solve_rows(upper, size, factor, size);
    }
    const Index head = padded(size / 2), tail = size - head;
    invert_transposed(upper, factor, head);
    invert_transposed(upper.at(head, head), factor.at(head, head), tail);
    subtract_product(upper.at(0, head), upper, factor.at(head, 0), {head, tail, head, false, true});
    solve_rows(upper.at(0, head), head, factor.at(head, head), tail);
}

// Replaces U, which is zero below its diagonal, with the lower triangle of -U Uᵀ.
inline void negate_square(Output upper, Index size) {  // NOLINT(misc-no-recursion)
    if (size <= block) {
        double copy[block * block];  // NOLINT(*-c-arrays)
        for (Index j = 0; j < block; ++j) {
            for (Index i = 0; i < block; i += Pack::size) {
                Pack::load(&upper(i, j)).store(copy + i + j * block);
                Pack(0).store(&upper(i, j));
            }
        }
        return subtract_product(upper, {copy, block}, {copy, block}, {block, block, block});
    }
    const Index head = padded(size / 2), tail = size - head;
    subtract_product(upper.at(head, 0), upper.at(head, head), upper.at(0, head), {tail, head, tail, false, true});
    negate_square(upper, head);
    subtract_product(upper, upper.at(0, head), upper.at(0, head), {head, head, tail, true});
    negate_square(upper.at(head, head), tail);
}

// x ← L⁻¹ x
inline void solve_forward(const Matrix& lower, double* x) {
    const Input factor = corner(lower);
    const Index size = lower.rows();
    for (Index top = 0; top < size; top += block) {
        const Input panel = factor.at(top, top);
        double solved[block];  // NOLINT(*-c-arrays)
        SONDE_UNROLL for (int j = 0; j < block; ++j) {
            double rest = x[top + j];
            SONDE_UNROLL for (int k = 0; k < j; ++k) rest -= solved[k] * panel(j, k);
            x[top + j] = solved[j] = rest * (1 / panel(j, j));
        }
        for (Index i = block; top + i < size; i += Pack::size) {
            Pack rest = Pack::load(x + top + i);
            SONDE_UNROLL for (int j = 0; j < block; ++j) rest = rest - Pack::load(&panel(i, j)) * solved[j];
            rest.store(x + top + i);
        }
    }
}

// x ← L⁻ᵀ x
inline void solve_backward(const Matrix& lower, double* x) {
    const Input factor = corner(lower);
    const Index size = lower.rows();
    for (Index top = size - block; top >= 0; top -= block) {
        const Input panel = factor.at(top, top);
        Pack known[block];  // NOLINT(*-c-arrays)
        SONDE_UNROLL for (int j = 0; j < block; ++j) known[j] = 0;
        for (Index i = size - top - Pack::size; i >= block; i -= Pack::size) {
            const Pack later = Pack::load(x + top + i);
            SONDE_UNROLL for (int j = 0; j < block; ++j) known[j] = known[j] + Pack::load(&panel(i, j)) * later;
        }
        double solved[block];  // NOLINT(*-c-arrays)
        SONDE_UNROLL for (int j = block - 1; j >= 0; --j) {
            double rest = x[top + j] - known[j].sum();
            SONDE_UNROLL for (int k = block - 1; k > j; --k) rest -= solved[k] * panel(k, j);
            x[top + j] = solved[j] = rest * (1 / panel(j, j));
        }
    }
}

}  // namespace sonde::detail

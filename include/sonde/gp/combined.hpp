// Sums and products of kernels.
#pragma once

#include <sonde/gp/kernel.hpp>
#include <utility>

namespace sonde {

template <MatrixKernel Left, MatrixKernel Right, bool Multiplies>
class Combined {
public:
    Left left;
    Right right;

    Combined() = default;
    Combined(Left first, Right second) : left(std::move(first)), right(std::move(second)) {}

    double operator()(const Vector& a, const Vector& b) const { return join(left(a, b), right(a, b)); }

    void adapt(const Extent& extent) {
        left.adapt(extent);
        // A product has the outputs' units once.
        right.adapt(Multiplies ? Extent{extent.lengths, 1, extent.unordered, extent.point} : extent);
        left_count_ = left.hyperparameters().size();
    }

    Hyperparameters hyperparameters() {
        Hyperparameters all = left.hyperparameters();
        for (Hyperparameter* one : right.hyperparameters()) all.push_back(one);
        return all;
    }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        left.matrix(a, b, out);
        join_right(a, b, out);
    }

    // The memo is the left kernel's.
    void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const {
        detail::matrix_with_memo(left, x, out, memo);
        join_right(x, x, out);
    }

    void diagonal(const Matrix& x, double* out) const {
        Vector other(x.rows());
        left.diagonal(x, out);
        right.diagonal(x, other.data());
        join(out, other.data(), x.rows());
    }

    void column(const Matrix& x, const double* query, Column& out) const {
        left.column(x, query, out);
        out.spare.resize(1);
        Column& other = out.spare[0];
        other.resize(x.rows(), x.cols());
        right.column(x, query, other);
        if constexpr (Multiplies) {
            out.slopes = other.values.asDiagonal() * out.slopes + out.values.asDiagonal() * other.slopes;
            out.variance_slope = other.variance * out.variance_slope + out.variance * other.variance_slope;
        } else {
            detail::add_multiple(out.slopes.data(), 1, other.slopes.data(), out.slopes.size());
            out.variance_slope += other.variance_slope;
        }
        join(out.values.data(), other.values.data(), x.rows());
        out.variance = join(out.variance, other.variance);
    }

    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        gradient_from_memo(x, weights, Matrix(), out);
    }

    void gradient_from_memo(const Matrix& x, const Matrix& weights, const Matrix& memo, double* out) const {
        if constexpr (Multiplies) {
            detail::gradient_from_memo(left, x, weighted_by(right, x, weights), memo, out);
            right.gradient(x, weighted_by(left, x, weights), out + left_count_);
        } else {
            detail::gradient_from_memo(left, x, weights, memo, out);
            right.gradient(x, weights, out + left_count_);
        }
    }

private:
    void join_right(const Matrix& a, const Matrix& b, Matrix& out) const {
        Matrix other(out.rows(), out.cols());
        right.matrix(a, b, other);
        for (Index j = 0; j < out.cols(); ++j) {
            const Index top = detail::first_row(a, b, j);
            join(&out(top, j), &other(top, j), out.rows() - top);
        }
    }

    static double join(double a, double b) { return Multiplies ? a * b : a + b; }

    static void join(double* to, const double* from, Index size) {
        for (Index i = 0; i < size; ++i) to[i] = join(to[i], from[i]);
    }

    template <class Factor>
    static Matrix weighted_by(const Factor& factor, const Matrix& x, const Matrix& weights) {
        Matrix values = Matrix::Zero(x.rows(), x.rows());
        factor.matrix(x, x, values);
        return values.cwiseProduct(weights);
    }

    std::size_t left_count_ = 0;
};

template <Kernel Left, Kernel Right>
using Sum = Combined<MatrixForm<Left>, MatrixForm<Right>, false>;

template <Kernel Left, Kernel Right>
using Product = Combined<MatrixForm<Left>, MatrixForm<Right>, true>;

// One side must be a matrix kernel, so that these never capture other types that can be called with two vectors.
template <class Left, class Right>
concept KernelPair = (MatrixKernel<Left> && Kernel<Right>) || (MatrixKernel<Right> && Kernel<Left>);

template <class Left, class Right>
    requires KernelPair<Left, Right>
auto operator+(Left left, Right right) {
    return Sum<Left, Right>(matrix_kernel(std::move(left)), matrix_kernel(std::move(right)));
}

template <class Left, class Right>
    requires KernelPair<Left, Right>
auto operator*(Left left, Right right) {
    return Product<Left, Right>(matrix_kernel(std::move(left)), matrix_kernel(std::move(right)));
}

}  // namespace sonde

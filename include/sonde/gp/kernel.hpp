// What a kernel is: its value alone, which is all that a user need write, or whole matrices at a time.
#pragma once

#include <concepts>
#include <sonde/gp/hyperparameter.hpp>
#include <sonde/numerics/pack.hpp>
#include <vector>

namespace sonde {

// The scales of the data, from which a kernel sizes its hyperparameters.
struct Extent {
    Vector lengths;               // a typical length scale for each input
    double variance = 1;          // of the outputs
    std::vector<char> unordered;  // inputs that are labels, and so are only equal or different; may be empty
    Vector point = {};            // one of the inputs, far from zero; may be empty
};

// One query against every observation, with derivatives by the query.
struct Column {
    Vector values;        // k(xᵢ, q)
    Matrix slopes;        // ∂k(xᵢ, q)/∂q, one row an observation
    double variance = 0;  // k(q, q)
    Vector variance_slope;
    std::vector<Column> spare{};  // room for the other part of a sum or product, kept so as not to allocate it again

    void resize(Index rows, Index dimension) {
        values.resize(rows);
        slopes.resize(rows, dimension);
        variance_slope.setZero(dimension);
    }
};

// k(a, b). It may also have `Hyperparameters hyperparameters()`, which fitting then chooses, and
// `void adapt(const Extent&)` to size them.
template <class K>
concept ValueKernel = requires(const K& kernel, const Vector& x) {
    { kernel(x, x) } -> std::convertible_to<double>;
} && std::copy_constructible<K>;  // last, or asking it of a type that holds an AnyKernel would never end

// Matrices of points have one row a point and a padded number of rows; outputs arrive sized.
template <class K>
concept MatrixKernel = requires(K& kernel, const K& view, const Extent& extent, const Matrix& x, Matrix& out,
                                double* numbers, Column& column) {
    kernel.adapt(extent);
    { kernel.hyperparameters() } -> std::same_as<Hyperparameters>;
    view.matrix(x, x, out);           // k(aᵢ, bⱼ); if a and b are one object, the lower triangle is enough
    view.diagonal(x, numbers);        // k(xᵢ, xᵢ)
    view.column(x, numbers, column);  // `numbers` is the query
    view.gradient(x, out, numbers);   // Σ Wᵢⱼ ∂k(xᵢ, xⱼ)/∂log θ; W is zero above its diagonal
} && std::copy_constructible<K>;

template <class K>
concept Kernel = MatrixKernel<K> || ValueKernel<K>;

namespace detail {

// The first row that column `j` of k(a, b) needs.
inline Index first_row(const Matrix& a, const Matrix& b, Index j) {
    assert(is_padded(a.rows()));
    return &a == &b ? j / block * block : 0;
}

inline const Vector& copy_row(const Matrix& x, Index row, Vector& to) {
    for (Index d = 0; d < x.cols(); ++d) to[d] = x(row, d);
    return to;
}

// A kernel may leave a memo of k(x, x), which spares its gradient the same work. An empty memo is none.
template <class K>
void matrix_with_memo(const K& kernel, const Matrix& x, Matrix& out, Matrix& memo) {
    if constexpr (requires { kernel.matrix_with_memo(x, out, memo); }) {
        kernel.matrix_with_memo(x, out, memo);
    } else {
        kernel.matrix(x, x, out);
    }
}

template <class K>
void gradient_from_memo(const K& kernel, const Matrix& x, const Matrix& weights, const Matrix& memo, double* out) {
    if constexpr (requires { kernel.gradient_from_memo(x, weights, memo, out); }) {
        kernel.gradient_from_memo(x, weights, memo, out);
    } else {
        kernel.gradient(x, weights, out);
    }
}

}  // namespace detail

// A kernel known only by its value, times a variance. Derivatives are central differences.
template <ValueKernel K>
struct Pointwise {
    K kernel;
    Hyperparameter variance{.name = "variance", .least = 1e-8, .most = 1e8};

    double operator()(const Vector& a, const Vector& b) const { return variance.value * kernel(a, b); }

    void adapt(const Extent& extent) {
        // A value that was assigned, with no typical size, is the only word on its units.
        if (lengths.size() == 0)
            for (Hyperparameter* one : hyperparameters())
                if (one->typical == 1) one->typical = one->value;
        if constexpr (requires { kernel.adapt(extent); }) kernel.adapt(extent);
        const double height = extent.point.size() > 0 ? kernel(extent.point, extent.point) : 1;
        variance.typical = extent.variance / (height > 0 && std::isfinite(height) ? height : 1);
        lengths = extent.lengths;
    }

    Hyperparameters hyperparameters() {
        Hyperparameters all;
        if constexpr (requires { kernel.hyperparameters(); }) all = kernel.hyperparameters();
        all.push_back(&variance);
        return all;
    }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        Vector left(a.cols()), right(a.cols());
        for (Index j = 0; j < b.rows(); ++j) {
            detail::copy_row(b, j, right);
            for (Index i = detail::first_row(a, b, j); i < a.rows(); ++i)
                out(i, j) = (*this)(detail::copy_row(a, i, left), right);
        }
    }

    void diagonal(const Matrix& x, double* out) const {
        Vector point(x.cols());
        for (Index i = 0; i < x.rows(); ++i) {
            detail::copy_row(x, i, point);
            out[i] = (*this)(point, point);
        }
    }

    void column(const Matrix& x, const double* query, Column& out) const {
        const Vector centre = Vector::Map(query, x.cols());
        Vector above = centre, below = centre, point(x.cols());
        out.variance = (*this)(centre, centre);
        for (Index i = 0; i < x.rows(); ++i) out.values[i] = (*this)(detail::copy_row(x, i, point), centre);
        for (Index d = 0; d < x.cols(); ++d) {
            const double step = difference_step * lengths[d];
            above[d] += step;
            below[d] -= step;
            out.variance_slope[d] = ((*this)(above, above) - (*this)(below, below)) / (2 * step);
            for (Index i = 0; i < x.rows(); ++i) {
                detail::copy_row(x, i, point);
                out.slopes(i, d) = ((*this)(point, above) - (*this)(point, below)) / (2 * step);
            }
            above[d] = below[d] = centre[d];
        }
    }

    // The memo is k(x, x), which is its own derivative by the log variance.
    void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const { out = lower_matrix(x, memo); }

    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        gradient_from_memo(x, weights, Matrix(), out);
    }

    void gradient_from_memo(const Matrix& x, const Matrix& weights, const Matrix& memo, double* out) const {
        Pointwise moved = *this;
        Matrix above, below;
        for (Hyperparameter* one : moved.hyperparameters()) {
            if (one == &moved.variance) break;
            const double value = one->value;
            one->value = value * std::exp(log_step);
            moved.lower_matrix(x, above);
            one->value = value * std::exp(-log_step);
            moved.lower_matrix(x, below);
            one->value = value;
            *out++ = weights.cwiseProduct(above - below).sum() / (2 * log_step);
        }
        *out = weights.cwiseProduct(memo.size() > 0 ? memo : lower_matrix(x, above)).sum();
    }

    const Matrix& lower_matrix(const Matrix& x, Matrix& out) const {
        matrix(x, x, out.setZero(x.rows(), x.rows()));
        return out;
    }

    // The weights of exact data are huge, and would magnify the rounding errors of a shorter step in a hyperparameter.
    static constexpr double difference_step = 1e-5, log_step = 1e-4;
    Vector lengths = {};
};

// `kernel` itself if it has the matrix interface, or else its Pointwise form.
template <Kernel K>
auto matrix_kernel(K kernel) {
    if constexpr (MatrixKernel<K>) {
        return kernel;
    } else {
        return Pointwise<K>{std::move(kernel)};
    }
}

template <Kernel K>
using MatrixForm = decltype(matrix_kernel(std::declval<K>()));

}  // namespace sonde

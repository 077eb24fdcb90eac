// A Gaussian process given its observations: y ~ N(mean, scale (K + noise)), held as a Cholesky factor.
// It trusts its arguments; GaussianProcess is the checked way in.
#pragma once

#include <algorithm>
#include <cmath>
#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/cholesky.hpp>
#include <sonde/numerics/normal.hpp>
#include <utility>

namespace sonde {

// Of the latent function, without the noise.
struct Prediction {
    Vector mean;
    Vector variance;
};

// A prediction at one point with its gradients. Reusing one avoids allocation.
struct SlopedPrediction {
    double mean = 0;
    double variance = 0;
    Vector mean_slope;
    Vector variance_slope;
    Column column;
};

// Which of the constant mean and the scale take their most likely values, which have closed forms.
enum class Estimate { nothing, mean, mean_and_scale };

namespace detail {

// Factorizes the top `size` rows and columns of what `fill` writes into `factor`. `fill` returns the largest prior
// variance, which sets the size of rounding errors. Adds `least_share` of that to the diagonal, or if it isn't enough,
// the least power of ten that is, and returns what it added.
template <class Fill>
double factorize_with_jitter(Matrix& factor, Index size, double least_share, const Fill& fill) {
    for (double share = least_share; share < 2e-3; share = std::max<double>(10 * share, 1e-13)) {
        const double largest = std::max<double>(fill(), 1e-280);
        for (Index i = 0; i < size; ++i) factor(i, i) += share * largest;
        for (Index i = size; i < factor.rows(); ++i)
            for (Index j = 0; j <= i; ++j) factor(i, j) = i == j ? largest : 0;
        if (factorize(corner(factor), factor.rows(), 1e-14 * largest)) return share * largest;
    }
    refuse({"the kernel's matrix is not finite and positive semi-definite, as a covariance must be"});
}

}  // namespace detail

template <MatrixKernel K>
class Posterior {
public:
    K kernel;
    Hyperparameter noise{.name = "noise_variance", .value = 0, .typical = 1, .least = 1e-10, .most = 10};

    explicit Posterior(K covariance) : kernel(std::move(covariance)) {}

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] double mean() const { return mean_; }
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double jitter() const { return jitter_; }

    // These are padded. The factor's padding is diagonal, and that of the others, but for the inputs, is zero.
    [[nodiscard]] const Matrix& inputs() const { return inputs_; }
    [[nodiscard]] const Matrix& factor() const { return factor_; }
    [[nodiscard]] const Vector& targets() const { return targets_; }
    [[nodiscard]] const Vector& weights() const { return weights_; }  // (K + noise)⁻¹ (y - mean)

    // `known_noise` is empty, or each observation's own variance, on top of `noise`. Follow with factorize().
    void set_inputs(const Matrix& x, const Vector& known_noise = {}) {
        size_ = x.rows();
        inputs_ = detail::pad_points(x, 0, size_);
        known_noise_.setZero(inputs_.rows());
        std::copy_n(known_noise.data(), known_noise.size(), known_noise_.data());
    }

    // O(n³), at the present hyperparameters. Follow with set_targets().
    void factorize(double least_jitter_share = 0) {
        factor_.resize(inputs_.rows(), inputs_.rows());
        jitter_ = detail::factorize_with_jitter(factor_, size_, least_jitter_share, [&] {
            // Beyond the cache, a memo is no quicker to read than to compute.
            if (size_ <= 256) {
                detail::matrix_with_memo(kernel, inputs_, factor_, memo_);
            } else {
                memo_.resize(0, 0);
                kernel.matrix(inputs_, inputs_, factor_);
            }
            widest_ = {};
            for (Index i = 0; i < size_; ++i) {
                if (factor_(i, i) > widest_.variance) widest_ = {i, factor_(i, i)};
                factor_(i, i) += noise.value + known_noise_[i];
            }
            return widest_.variance;
        });
    }

    // Σ Wᵢⱼ ∂Cᵢⱼ/∂log θ, for C = K + noise + jitter as it was factorized. W is zero above its diagonal, and is changed.
    void gradient(Matrix& pair_weights, double* kernel_gradient, double& noise_gradient) const {
        double trace = 0;
        for (Index i = 0; i < size_; ++i) trace += pair_weights(i, i);
        // The jitter is a share of one of K's entries, and moves with it.
        if (widest_.variance > 0) pair_weights(widest_.row, widest_.row) += trace * (jitter_ / widest_.variance);
        detail::gradient_from_memo(kernel, inputs_, pair_weights, memo_, kernel_gradient);
        noise_gradient = trace * noise.value;
    }

    // O(n²). `y` has size() numbers. `given_mean` serves where the mean is not estimated.
    void set_targets(const double* y, Estimate estimate, double given_mean = 0) {
        targets_.setZero(inputs_.rows());
        std::copy_n(y, size_, targets_.data());
        mean_ = estimate == Estimate::nothing ? given_mean : y[0];
        scale_ = 1;
        whiten();
        if (estimate != Estimate::nothing) {
            weights_.setZero(inputs_.rows());
            std::fill_n(weights_.data(), size_, 1.0);
            detail::solve_forward(factor_, weights_.data());
            const double shift = dot(weights_, whitened_) / dot(weights_, weights_);
            detail::add_multiple(whitened_.data(), -shift, weights_.data(), whitened_.size());
            mean_ += shift;
        }
        if (estimate == Estimate::mean_and_scale)
            scale_ = std::max<double>(dot(whitened_, whitened_) / static_cast<double>(size_), 1e-30);
        solve_weights();
    }

    // In place of the one that set_targets() chose.
    void set_scale(double scale) { scale_ = scale; }

    // O(n²): one more row of the factor. The mean and the scale stay. If it throws, nothing has changed.
    void append(const double* x, double y, double known_noise = 0) {
        Column column;
        covariances(x, column);
        detail::solve_forward(factor_, column.values.data());
        const double variance = column.variance + noise.value + known_noise + jitter_;
        const double pivot = variance - dot(column.values, column.values);
        const double surprise = y - mean_ - dot(column.values, whitened_);
        if (size_ == inputs_.rows()) grow(x);
        memo_.resize(0, 0);
        const Index row = size_++;
        for (Index d = 0; d < inputs_.cols(); ++d) inputs_(row, d) = x[d];
        targets_[row] = y;
        known_noise_[row] = known_noise;
        if (pivot > 1e-14 * std::max<double>(column.variance, widest_.variance)) {
            for (Index j = 0; j < row; ++j) factor_(row, j) = column.values[j];
            factor_(row, row) = std::sqrt(pivot);
            whitened_[row] = surprise / factor_(row, row);
        } else {
            factorize_or_drop_last();
            whiten();
        }
        solve_weights();
    }

    [[nodiscard]] double log_marginal_likelihood() const {
        // One logarithm serves as long a product as can't overflow.
        double log_root_determinant = 0, product = 1;
        for (Index i = 0; i < size_; ++i) {
            product *= factor_(i, i);
            if (i == size_ - 1 || product < 1e-100 || product > 1e100)
                log_root_determinant += std::log(std::exchange(product, 1));
        }
        return -dot(whitened_, whitened_) / (2 * scale_) - log_root_determinant -
               static_cast<double>(size_) * (detail::log_root_two_pi + std::log(scale_) / 2);
    }

    // For padded `queries`: writes the means, and returns k(queries, X) L⁻ᵀ, whose squares the data explain.
    Matrix explain(const Matrix& queries, double* means) const {           // NOLINT(misc-no-recursion)
        if (&queries == &inputs_) return explain(Matrix(queries), means);  // or the kernel would fill one triangle
        const Index count = queries.rows();
        Matrix cross(count, inputs_.rows());
        kernel.matrix(queries, inputs_, cross);
        std::fill(cross.data() + count * size_, cross.data() + cross.size(), 0.0);
        std::fill_n(means, count, mean_);
        for (Index j = 0; j < size_; ++j) detail::add_multiple(means, weights_[j], &cross(0, j), count);
        if (size_ > 0) detail::solve_rows(detail::corner(cross), count, detail::corner(factor_), factor_.rows());
        return cross;
    }

    // Writes padded(queries.rows()) means and variances.
    void predict(const Matrix& queries, double* means, double* variances) const {
        // Chunks bound the memory, and are the threads' unit of work. Odd numbers of cache lines don't collide.
        const Index chunk = size_ > 256 ? 360 : 120, count = queries.rows();
        detail::parallel_for((count + chunk - 1) / chunk, count > chunk && count * size_ > 100'000, [&](Index index) {
            const Index top = index * chunk;
            predict_chunk(detail::pad_points(queries, top, std::min<Index>(chunk, count - top)), means + top,
                          variances + top);
        });
    }

    void predict(const double* query, SlopedPrediction& out) const {
        covariances(query, out.column);
        Vector& solved = out.column.values;
        out.mean = mean_ + dot(solved, weights_);
        detail::solve_forward(factor_, solved.data());
        out.variance = scale_ * std::max<double>(out.column.variance - dot(solved, solved), 0);
        detail::solve_backward(factor_, solved.data());
        out.mean_slope.resize(inputs_.cols());
        out.variance_slope.resize(inputs_.cols());
        for (Index d = 0; d < inputs_.cols(); ++d) {
            const double* slopes = out.column.slopes.data() + d * solved.size();
            out.mean_slope[d] = detail::dot(slopes, weights_.data(), solved.size());
            out.variance_slope[d] =
                scale_ * (out.column.variance_slope[d] - 2 * detail::dot(slopes, solved.data(), solved.size()));
        }
    }

    // The posterior mean at observation `i`, in O(1).
    [[nodiscard]] double smoothed(Index i) const {
        return targets_[i] - (noise.value + known_noise_[i] + jitter_) * weights_[i];
    }

private:
    // The observation of the largest prior variance.
    struct Widest {
        Index row = 0;
        double variance = 0;
    };

    static double dot(const Vector& a, const Vector& b) { return detail::dot(a.data(), b.data(), a.size()); }

    void predict_chunk(const Matrix& queries, double* means, double* variances) const {
        const Matrix cross = explain(queries, means);
        const Index count = queries.rows();
        kernel.diagonal(queries, variances);
        for (Index j = 0; j < size_; ++j) {
            const double* explained = &cross(0, j);
            for (Index i = 0; i < count; ++i) variances[i] -= explained[i] * explained[i];
        }
        for (Index i = 0; i < count; ++i) variances[i] = scale_ * std::max<double>(variances[i], 0);
    }

    void factorize_or_drop_last() {
        Matrix kept = std::move(factor_);
        const Widest widest = widest_;
        try {
            factorize();
        } catch (...) {
            factor_.swap(kept);
            memo_.resize(0, 0);
            --size_;
            for (Index d = 0; d < inputs_.cols(); ++d) inputs_(size_, d) = inputs_(0, d);
            targets_[size_] = 0;
            widest_ = widest;
            solve_weights();
            throw;
        }
    }

    void covariances(const double* query, Column& column) const {
        column.resize(inputs_.rows(), inputs_.cols());
        kernel.column(inputs_, query, column);
        std::fill(column.values.data() + size_, column.values.data() + inputs_.rows(), 0.0);
    }

    void whiten() {
        whitened_ = targets_;
        for (Index i = 0; i < size_; ++i) whitened_[i] -= mean_;
        detail::solve_forward(factor_, whitened_.data());
    }

    void solve_weights() {
        weights_ = whitened_;
        detail::solve_backward(factor_, weights_.data());
    }

    void grow(const double* first) {
        const Index rows = size_ + detail::block;
        Matrix inputs(rows, inputs_.cols()), factor = Matrix::Zero(rows, rows);
        for (Index d = 0; d < inputs.cols(); ++d)
            std::fill_n(std::copy_n(inputs_.data() + d * size_, size_, &inputs(0, d)), detail::block,
                        size_ > 0 ? inputs_(0, d) : first[d]);
        for (Index j = 0; j < size_; ++j) std::copy_n(&factor_(j, j), size_ - j, &factor(j, j));
        for (Index j = size_; j < rows; ++j) factor(j, j) = 1;
        inputs_.swap(inputs);
        factor_.swap(factor);
        for (Vector* vector : {&targets_, &known_noise_, &whitened_}) {
            Vector longer = Vector::Zero(rows);
            std::copy_n(vector->data(), size_, longer.data());
            vector->swap(longer);
        }
    }

    Index size_ = 0;
    Matrix inputs_, factor_, memo_;
    Vector targets_, known_noise_, whitened_, weights_;
    double mean_ = 0, scale_ = 1, jitter_ = 0;
    Widest widest_;
};

}  // namespace sonde

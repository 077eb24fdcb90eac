// The kernel of random quadratic functions on the unit cube: the bowl that most objectives have under their detail.
#pragma once

#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/product.hpp>

namespace sonde {

// With a and b measured from the cube's centre, in units of its half diagonal: v (a·b + c ((a·b)² + r |a|²|b|²)).
class Quadratic {
public:
    Hyperparameter variance{.name = "trend", .value = 1, .spread = 3, .least = 1e-6, .most = 1e8};
    Hyperparameter roundness{.name = "roundness", .value = 3, .spread = 2};
    Hyperparameter curvature{.name = "curvature", .least = 1e-6, .fixed = true};  // near 0, the trend is a plane

    void adapt(const Extent& extent) {
        scales_.resize(extent.lengths.size());
        for (Index d = 0; d < scales_.size(); ++d)
            scales_[d] = !extent.unordered.empty() && extent.unordered[static_cast<std::size_t>(d)] != 0
                             ? 0
                             : 4 / static_cast<double>(scales_.size());
    }

    Hyperparameters hyperparameters() { return {&variance, &roundness, &curvature}; }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        const Vector left = norms(a), right = norms(b);
        inner_products(a, b, out);
        for (Index j = 0; j < b.rows(); ++j) {
            double* to = &out(0, j);
            const double *all = left.data(), own = right[j];
            for (Index i = detail::first_row(a, b, j); i < a.rows(); ++i) to[i] = value(to[i], all[i] * own);
        }
    }

    void diagonal(const Matrix& x, double* out) const {
        for (const double norm : norms(x)) *out++ = value(norm, norm * norm);
    }

    void column(const Matrix& x, const double* query, Column& out) const {
        const Index rows = x.rows();
        Vector by_product = Vector::Zero(rows), by_own = norms(x);
        double own = 0, offset = 0;
        for (Index d = 0; d < x.cols(); ++d) {
            const double scaled = scales_[d] * (query[d] - 0.5);
            detail::add_multiple(by_product.data(), scaled, &x(0, d), rows);
            offset += scaled / 2;
            own += scaled * (query[d] - 0.5);
        }
        for (Index i = 0; i < rows; ++i) {
            const double product = by_product[i] - offset;
            out.values[i] = value(product, by_own[i] * own);
            by_product[i] = variance.value * (1 + 2 * curvature.value * product);
            by_own[i] *= 2 * variance.value * curvature.value * roundness.value;
        }
        for (Index d = 0; d < x.cols(); ++d)
            out.slopes.col(d) =
                (by_product.array() * (x.col(d).array() - 0.5) + by_own.array() * (query[d] - 0.5)) * scales_[d];
        out.variance = value(own, own * own);
        for (Index d = 0; d < x.cols(); ++d)
            out.variance_slope[d] = variance.value * (1 + 2 * own * curvature.value * (1 + roundness.value)) * 2 *
                                    scales_[d] * (query[d] - 0.5);
    }

    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        const Vector all = norms(x);
        Matrix products(x.rows(), x.rows());
        inner_products(x, x, products);
        double plane = 0, bowl = 0, round = 0;
        for (Index j = 0; j < x.rows(); ++j) {
            const double *weight = &weights(0, j), *product = &products(0, j), *norm = all.data();
            for (Index i = j; i < x.rows(); ++i) {
                plane += weight[i] * product[i];
                bowl += weight[i] * product[i] * product[i];
                round += weight[i] * norm[i] * norm[j];
            }
        }
        out[1] = variance.value * curvature.value * roundness.value * round;
        out[2] = variance.value * curvature.value * bowl + out[1];
        out[0] = variance.value * plane + out[2];
    }

private:
    [[nodiscard]] double value(double product, double both_norms) const {
        return (product + curvature.value * (product * product + both_norms * roundness.value)) * variance.value;
    }

    void inner_products(const Matrix& a, const Matrix& b, Matrix& out) const {
        Matrix left(a.rows(), a.cols()), right(b.rows(), b.cols());
        for (Index d = 0; d < a.cols(); ++d) {
            for (Index i = 0; i < a.rows(); ++i) left(i, d) = 0.5 - a(i, d);
            for (Index j = 0; j < b.rows(); ++j) right(j, d) = (b(j, d) - 0.5) * scales_[d];
        }
        detail::subtract_product(detail::corner(out.setZero()), detail::corner(left), detail::corner(right),
                                 {a.rows(), b.rows(), a.cols(), &a == &b});
    }

    [[nodiscard]] Vector norms(const Matrix& x) const {
        Vector all = Vector::Zero(x.rows());
        for (Index d = 0; d < x.cols(); ++d) all.array() += (x.col(d).array() - 0.5).square() * scales_[d];
        return all;
    }

    Vector scales_;
};

}  // namespace sonde

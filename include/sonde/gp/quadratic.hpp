// The kernel of random quadratic functions on the unit cube: the bowl that most objectives have under their detail.
#pragma once

#include <sonde/gp/kernel.hpp>
#include <sonde/numerics/product.hpp>

namespace sonde {

// With a and b measured from the cube's centre, in units of its half diagonal: v (a·b + (a·b)² + r |a|²|b|²).
class Quadratic {
public:
    Hyperparameter variance{.name = "trend", .value = 1, .spread = 3, .least = 1e-6, .most = 1e8};
    Hyperparameter roundness{.name = "roundness", .value = 3, .spread = 2};

    void adapt(const Extent& extent) {
        scales_.resize(extent.lengths.size());
        for (Index d = 0; d < scales_.size(); ++d)
            scales_[d] = !extent.unordered.empty() && extent.unordered[static_cast<std::size_t>(d)] != 0
                             ? 0
                             : 4 / static_cast<double>(scales_.size());
    }

    Hyperparameters hyperparameters() { return {&variance, &roundness}; }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        const Vector left = norms(a), right = norms(b);
        inner_products(a, b, out);
        for (Index j = 0; j < b.rows(); ++j)
            for (Index i = detail::first_row(a, b, j); i < a.rows(); i += Pack::size)
                value(Pack::load(&out(i, j)), Pack::load(&left[i]) * right[j]).store(&out(i, j));
    }

    void diagonal(const Matrix& x, double* out) const {
        const Vector all = norms(x);
        for (Index i = 0; i < x.rows(); i += Pack::size) {
            const Pack norm = Pack::load(&all[i]);
            value(norm, norm * norm).store(out + i);
        }
    }

    void column(const Matrix& x, const double* query, Column& out) const {
        double own = 0;
        for (Index d = 0; d < x.cols(); ++d) own += scales_[d] * (query[d] - 0.5) * (query[d] - 0.5);
        for (Index i = 0; i < x.rows(); i += Pack::size) {
            Pack product = 0, norm = 0;
            for (Index d = 0; d < x.cols(); ++d) {
                const Pack centred = Pack::load(&x(i, d)) - 0.5, scaled = centred * scales_[d];
                product = multiply_add(scaled, query[d] - 0.5, product);
                norm = multiply_add(scaled, centred, norm);
            }
            value(product, norm * own).store(&out.values[i]);
            const Pack by_product = (product * 2 + 1) * variance.value,
                       by_own = norm * (2 * roundness.value * variance.value);
            for (Index d = 0; d < x.cols(); ++d)
                ((by_product * (Pack::load(&x(i, d)) - 0.5) + by_own * (query[d] - 0.5)) * scales_[d])
                    .store(&out.slopes(i, d));
        }
        out.variance = value(own, own * own).first();
        for (Index d = 0; d < x.cols(); ++d)
            out.variance_slope[d] =
                variance.value * (1 + 2 * own * (1 + roundness.value)) * 2 * scales_[d] * (query[d] - 0.5);
    }

    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        const Vector all = norms(x);
        Matrix products(x.rows(), x.rows());
        inner_products(x, x, products);
        Pack whole = 0, round = 0;
        for (Index j = 0; j < x.rows(); ++j) {
            for (Index i = detail::first_row(x, x, j); i < x.rows(); i += Pack::size) {
                const Pack weight = Pack::load(&weights(i, j)), both = Pack::load(&all[i]) * all[j];
                whole = multiply_add(weight, value(Pack::load(&products(i, j)), both), whole);
                round = multiply_add(weight, both, round);
            }
        }
        out[0] = whole.sum();
        out[1] = round.sum() * roundness.value * variance.value;
    }

private:
    using Pack = detail::Pack;

    [[nodiscard]] SONDE_INLINE Pack value(Pack product, Pack both_norms) const {
        return (product * (product + 1) + both_norms * roundness.value) * variance.value;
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
        Vector all(x.rows());
        for (Index i = 0; i < x.rows(); i += Pack::size) {
            Pack sum = 0;
            for (Index d = 0; d < x.cols(); ++d) {
                const Pack centred = Pack::load(&x(i, d)) - 0.5;
                sum = multiply_add(centred * centred, scales_[d], sum);
            }
            sum.store(&all[i]);
        }
        return all;
    }

    Vector scales_;
};

}  // namespace sonde

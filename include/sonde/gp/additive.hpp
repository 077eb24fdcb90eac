// A sum of one-dimensional kernels, which learns each input's effect from every observation, however far in the others.
#pragma once

#include <sonde/gp/stationary.hpp>

namespace sonde {

// Σ v_d c(Δ_d / ℓ), with c(r) = 1 / (1 + r²/4)², which needs no exponential. A label is only equal or different.
class Additive {
public:
    std::vector<Hyperparameter> variances;                                                 // one an input
    Hyperparameter variance{.name = "variance", .spread = 3, .least = 1e-6, .most = 1e6};  // a factor on them all
    Hyperparameter length_scale{.name = "length_scale", .value = 0.15, .spread = 1, .least = 0.2};

    void adapt(const Extent& extent) {
        const double each = 1 / static_cast<double>(extent.lengths.size());
        variances.resize(static_cast<std::size_t>(extent.lengths.size()),
                         {.name = "variance", .value = each, .spread = 1, .least = 1e-6, .most = 1e6});
        variance.typical = extent.variance;
        unordered_ = extent.unordered;
        unordered_.resize(variances.size());
    }

    Hyperparameters hyperparameters() {
        Hyperparameters all;
        for (Hyperparameter& one : variances) all.push_back(&one);
        all.push_back(&length_scale);
        all.push_back(&variance);
        return all;
    }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        for (Index j = 0; j < b.rows(); ++j) {
            double* to = &out(0, j);
            const Index top = detail::first_row(a, b, j);
            std::fill(to + top, to + a.rows(), 0.0);
            for (Index d = 0; d < a.cols(); ++d) {
                const Pack at = b(j, d), weight = steepness(d), height = share(d);
                const double* from = &a(0, d);
                for (Index i = top; i < a.rows(); i += Pack::size) {
                    const Pack root = this->root(Pack::load(from + i) - at, weight);
                    multiply_add(root * root, height, Pack::load(to + i)).store(to + i);
                }
            }
        }
    }

    void diagonal(const Matrix& x, double* out) const { std::fill_n(out, x.rows(), total()); }

    void column(const Matrix& x, const double* query, Column& out) const {
        assert(detail::is_padded(x.rows()));
        double* values = out.values.data();
        std::fill_n(values, x.rows(), 0.0);
        for (Index d = 0; d < x.cols(); ++d) {
            const Pack weight = steepness(d), height = share(d), slope = label(d) ? 0 : 4 * steepness(d);
            for (Index i = 0; i < x.rows(); i += Pack::size) {
                const Pack gap = Pack::load(&x(i, d)) - query[d], root = this->root(gap, weight),
                           value = root * root * height;
                (Pack::load(values + i) + value).store(values + i);
                (value * root * gap * slope).store(&out.slopes(i, d));
            }
        }
        out.variance = total();
    }

    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        double &by_length = out[x.cols()] = 0, &by_variance = out[x.cols() + 1] = 0;
        for (Index d = 0; d < x.cols(); ++d) {
            const Pack weight = steepness(d);
            const double* from = &x(0, d);
            Pack sum = 0, fall = 0;
            for (Index j = 0; j < x.rows(); ++j) {
                for (Index i = detail::first_row(x, x, j); i < x.rows(); i += Pack::size) {
                    const Pack root = this->root(Pack::load(from + i) - from[j], weight),
                               value = root * root * Pack::load(&weights(i, j));
                    sum = sum + value;
                    fall = multiply_add(value, Pack(1) - root, fall);
                }
            }
            by_variance += out[d] = share(d) * sum.sum();
            by_length += label(d) ? 0 : 4 * share(d) * fall.sum();
        }
    }

private:
    using Pack = detail::Pack;

    SONDE_INLINE static Pack root(Pack gap, Pack weight) { return Pack(1) / multiply_add(gap * gap, weight, 1); }
    [[nodiscard]] bool label(Index d) const { return unordered_[static_cast<std::size_t>(d)] != 0; }
    [[nodiscard]] double steepness(Index d) const {
        return label(d) ? 1e18 : 0.25 / (length_scale.value * length_scale.value);
    }
    [[nodiscard]] double share(Index d) const { return variance.value * variances[static_cast<std::size_t>(d)].value; }
    [[nodiscard]] double total() const {
        double sum = 0;
        for (Index d = 0; d < std::ssize(variances); ++d) sum += share(d);
        return sum;
    }

    std::vector<char> unordered_;
};

}  // namespace sonde

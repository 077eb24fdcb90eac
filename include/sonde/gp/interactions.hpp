// Each input's own effect and all their interactions, as one product (the ANOVA kernel of Durrande et al., 2013).
#pragma once

#include <sonde/gp/stationary.hpp>

namespace sonde::detail {

// Π (1 + s_d c(Δ_d / ℓ) + r_d [Δ_d = 0]) / (1 + s_d + r_d), with c(x) = 1 / (1 + x²/4)².
//
// Small weights make it nearly a sum over the inputs, and large ones make everything depend on everything. `smooth`
// weighs what neighbouring values share, and `rugged` what each level has alone, as when a tile of 32 is quick and one
// of 48 is slow.
class Interactions {
public:
    struct Axis {
        Hyperparameter smooth{.name = "smooth"};
        Hyperparameter rugged{.name = "rugged"};
    };
    std::vector<Axis> axes;
    double length_scale = 1;

    void adapt(const Extent&) {}

    Hyperparameters hyperparameters() {
        Hyperparameters all;
        for (Axis& axis : axes)
            for (Hyperparameter* one : {&axis.smooth, &axis.rugged})
                if (!one->fixed) all.push_back(one);
        return all;
    }

    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const {
        for (Index j = 0; j < b.rows(); ++j) std::fill_n(&out(0, j), a.rows(), 1.0);
        for (Index d = 0; d < a.cols(); ++d) {
            const Factor factor = factor_of(d);
            for (Index j = 0; j < b.rows(); ++j) {
                const Pack at = b(j, d);
                for (Index i = first_row(a, b, j); i < a.rows(); i += Pack::size)
                    (Pack::load(&out(i, j)) * factor(Pack::load(&a(i, d)) - at).value).store(&out(i, j));
            }
        }
    }

    void diagonal(const Matrix& x, double* out) const { std::fill_n(out, x.rows(), 1.0); }

    void column(const Matrix& x, const double* query, Column& out) const {
        assert(is_padded(x.rows()));
        double* values = out.values.data();
        std::fill_n(values, x.rows(), 1.0);
        for (Index d = 0; d < x.cols(); ++d) {
            const Factor factor = factor_of(d);
            for (Index i = 0; i < x.rows(); i += Pack::size) {
                const Pack gap = Pack::load(&x(i, d)) - query[d];
                const Parts parts = factor(gap);
                (Pack::load(values + i) * parts.value).store(values + i);
                (parts.smooth * parts.root * gap * factor.steepness * 4 / parts.value).store(&out.slopes(i, d));
            }
        }
        for (Index d = 0; d < x.cols(); ++d)
            for (Index i = 0; i < x.rows(); i += Pack::size)
                (Pack::load(&out.slopes(i, d)) * Pack::load(values + i)).store(&out.slopes(i, d));
        out.variance = 1.0;
    }

    // The memo is k(x, x).
    void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const {
        matrix(x, x, out);
        memo = out;
    }

    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        gradient_from_memo(x, weights, Matrix(), out);
    }

    void gradient_from_memo(const Matrix& x, const Matrix& weights, Matrix weighted, double* out) const {
        if (weighted.size() == 0) matrix(x, x, weighted.setZero(x.rows(), x.rows()));
        Pack sum = 0;
        for (Index j = 0; j < x.rows(); ++j) {
            for (Index i = first_row(x, x, j); i < x.rows(); i += Pack::size) {
                const Pack product = Pack::load(&weighted(i, j)) * Pack::load(&weights(i, j));
                product.store(&weighted(i, j));
                sum = sum + product;
            }
        }
        const double total = sum.sum();
        for (Index d = 0; d < x.cols(); ++d) {
            const Factor factor = factor_of(d);
            Pack smooth = 0, rugged = 0;
            for (Index j = 0; j < x.rows(); ++j) {
                for (Index i = first_row(x, x, j); i < x.rows(); i += Pack::size) {
                    const Parts parts = factor(Pack::load(&x(i, d)) - x(j, d));
                    const Pack others = Pack::load(&weighted(i, j)) / parts.value;
                    smooth = multiply_add(others, parts.smooth, smooth);
                    rugged = multiply_add(others, parts.rugged, rugged);
                }
            }
            const Axis& axis = axes[static_cast<std::size_t>(d)];
            if (!axis.smooth.fixed) *out++ = smooth.sum() - total * factor.smooth.first();
            if (!axis.rugged.fixed) *out++ = rugged.sum() - total * factor.rugged.first();
        }
    }

private:
    struct Parts {
        Pack value, smooth, rugged, root;
    };

    struct Factor {
        Pack constant, smooth, rugged, steepness;

        SONDE_INLINE Parts operator()(Pack gap) const {
            const Pack root = Pack(1) / multiply_add(gap * gap, steepness, 1), alike = root * root * smooth;
            const Pack same = (Pack(1) - squared_gap(gap, true)) * rugged;
            return {constant + alike + same, alike, same, root};
        }
    };

    [[nodiscard]] Factor factor_of(Index d) const {
        const Axis& axis = axes[static_cast<std::size_t>(d)];
        const double share = 1 / (1 + axis.smooth.value + axis.rugged.value);
        return {share, share * axis.smooth.value, share * axis.rugged.value, 0.25 / (length_scale * length_scale)};
    }
};

}  // namespace sonde::detail

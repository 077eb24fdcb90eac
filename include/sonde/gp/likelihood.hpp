// The gradients of the two fitting criteria: the marginal likelihood and leave-one-out cross-validation.
//
// Both have the form Σ Wᵢⱼ ∂Kᵢⱼ/∂θ (Rasmussen and Williams 2006, section 5.4), so each builds its W once and the
// kernel sums it for every hyperparameter in one pass. The noise's derivative follows the kernel's.
#pragma once

#include <sonde/gp/posterior.hpp>

namespace sonde {

// What each observation is predicted to be from all the others. The variance includes the noise.
struct LeaveOneOut {
    Vector mean;
    Vector variance;
    double log_probability = 0;
};

namespace detail {

// Matrices that one fit reuses from step to step.
struct GradientScratch {
    Matrix pair_weights;
    Matrix inverse;  // for leave-one-out alone
};

inline void invert_factor(const Matrix& factor, Matrix& upper) {
    upper.setZero(factor.rows(), factor.rows());
    invert_transposed(corner(upper), corner(factor), factor.rows());
}

// `pairs` holds the lower triangle of 2W.
template <class K>
void sum_gradient(const Posterior<K>& posterior, Matrix& pairs, double* kernel_gradient, double& noise_gradient) {
    const Output weights = corner(pairs);
    for (Index j = 0; j < pairs.rows(); ++j) {
        std::fill_n(&weights(0, j), j, 0.0);
        weights(j, j) *= j < posterior.size() ? 0.5 : 0;
    }
    posterior.gradient(pairs, kernel_gradient, noise_gradient);
}

// 2W = ααᵀ / scale - K⁻¹. An estimated mean or scale is at a maximum, so it adds no term.
template <class K>
void likelihood_gradient(const Posterior<K>& posterior, GradientScratch& scratch, double* kernel_gradient,
                         double& noise_gradient) {
    const Index size = posterior.factor().rows();
    const double* weights = posterior.weights().data();
    Matrix& pairs = scratch.pair_weights;
    invert_factor(posterior.factor(), pairs);
    negate_square(corner(pairs), size);
    for (Index j = 0; j < size; ++j) {
        const Index top = j / block * block;
        add_multiple(&pairs(top, j), weights[j] / posterior.scale(), weights + top, size - top);
    }
    sum_gradient(posterior, pairs, kernel_gradient, noise_gradient);
}

// `upper` is L⁻ᵀ.
template <class K>
LeaveOneOut leave_one_out(const Posterior<K>& posterior, const Matrix& upper) {
    const Index size = posterior.size();
    LeaveOneOut result{Vector(size), Vector::Zero(size)};
    for (Index j = 0; j < size; ++j)
        for (Index i = 0; i <= j; ++i) result.variance[i] += upper(i, j) * upper(i, j);
    for (Index i = 0; i < size; ++i) {
        const double miss = posterior.weights()[i] / result.variance[i];
        result.mean[i] = posterior.targets()[i] - miss;
        result.variance[i] = posterior.scale() / result.variance[i];
        result.log_probability -=
            (miss * miss / result.variance[i] + std::log(result.variance[i])) / 2 + log_root_two_pi;
    }
    return result;
}

template <class K>
LeaveOneOut leave_one_out(const Posterior<K>& posterior) {
    Matrix upper;
    invert_factor(posterior.factor(), upper);
    return leave_one_out(posterior, upper);
}

// Returns the log probability, for a scale of 1 and a fixed mean. With r the misses, v their variances and
// u = K⁻¹r: 2W = uαᵀ + αuᵀ - K⁻¹ diag(v + r²) K⁻¹.
template <class K>
double leave_one_out_gradient(const Posterior<K>& posterior, GradientScratch& scratch, double* kernel_gradient,
                              double& noise_gradient) {
    const Index size = posterior.factor().rows();
    Matrix &inverse = scratch.inverse, &pairs = scratch.pair_weights;
    invert_factor(posterior.factor(), inverse);
    const LeaveOneOut held_out = leave_one_out(posterior, inverse);
    Vector solved = Vector::Zero(size), spread = Vector::Zero(size);
    for (Index i = 0; i < posterior.size(); ++i) {
        solved[i] = posterior.targets()[i] - held_out.mean[i];
        spread[i] = std::sqrt(held_out.variance[i] + solved[i] * solved[i]);
    }
    solve_forward(posterior.factor(), solved.data());
    solve_backward(posterior.factor(), solved.data());

    // Makes it whole, and scales its columns. Its sign is lost in the product.
    negate_square(corner(inverse), size);
    for (Index j = 0; j < size; ++j) {
        for (Index i = j; i < size; ++i) {
            const double entry = inverse(i, j);
            inverse(i, j) = entry * spread[j];
            inverse(j, i) = entry * spread[i];
        }
    }
    pairs.setZero(size, size);
    for (Index j = 0; j < size; ++j) {
        add_multiple(&pairs(0, j), solved[j], posterior.weights().data(), size);
        add_multiple(&pairs(0, j), posterior.weights()[j], solved.data(), size);
    }
    subtract_product(corner(pairs), corner(inverse), corner(inverse), {size, size, size, true});
    sum_gradient(posterior, pairs, kernel_gradient, noise_gradient);
    return held_out.log_probability;
}

}  // namespace detail
}  // namespace sonde

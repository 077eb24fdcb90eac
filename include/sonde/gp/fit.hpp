// Chooses every free hyperparameter of a posterior from data in any units.
#pragma once

#include <limits>
#include <sonde/gp/likelihood.hpp>
#include <sonde/numerics/random.hpp>

namespace sonde {

struct FitOptions {
    enum class Criterion { likelihood, leave_one_out };

    Criterion criterion = Criterion::likelihood;
    std::int64_t restarts = 2;  // beyond the starts at the hyperparameters' typical sizes and at their given values
    std::int64_t seed = 0;
};

namespace detail {

// Beyond these, squares overflow or vanish: larger numbers are refused, and smaller ranges count as none.
inline constexpr double largest_number = 1e100, smallest_range = 1e-100;

inline double mean_of(const Vector& y) {
    double sum = 0;
    for (Index i = 0; i < y.size(); ++i) sum += y[i];
    return sum / static_cast<double>(y.size());
}

// The scales of the data. A length scale is a share of its input's range that grows as distances do.
inline Extent extent_of(const Matrix& x, const Vector& y) {
    Extent extent{Vector::Ones(x.cols()), 1, {}};
    if (x.rows() == 0) return extent;
    for (Index d = 0; d < x.cols(); ++d) {
        const auto [low, high] = std::minmax_element(&x(0, d), &x(0, d) + x.rows());
        if (*high - *low > smallest_range)
            extent.lengths[d] = 0.25 * std::sqrt(static_cast<double>(x.cols())) * (*high - *low);
    }
    // Plain loops, because every file that includes this would compile Eigen's expressions.
    const double mean = mean_of(y);
    double variance = 0, farthest = -1;
    extent.point.resize(x.cols());
    for (Index i = 0; i < x.rows(); ++i) {
        variance += (y[i] - mean) * (y[i] - mean) / static_cast<double>(x.rows());
        double reach = 0;
        for (Index d = 0; d < x.cols(); ++d) reach += x(i, d) * x(i, d);
        if (reach > farthest) farthest = reach, copy_row(x, i, extent.point);
    }
    if (variance > smallest_range * smallest_range) extent.variance = variance;
    return extent;
}

template <class K>
Hyperparameters all_hyperparameters(Posterior<K>& posterior) {
    Hyperparameters all = posterior.kernel.hyperparameters();
    all.push_back(&posterior.noise);
    return all;
}

// Exact data pull the signal variance up until the matrix is singular. Jitter that came only then would put a cliff in
// the criterion, so fitting always has this share.
inline constexpr double fitting_jitter = 1e-12;

template <class K>
void set_fitted_targets(Posterior<K>& posterior, const Vector& y, FitOptions::Criterion criterion) {
    const bool likelihood = criterion == FitOptions::Criterion::likelihood;
    posterior.set_targets(y.data(), likelihood ? Estimate::mean : Estimate::nothing, mean_of(y));
}

// One climb from the present values, on the posterior's inputs.
template <class K>
double climb_criterion(Posterior<K>& posterior, const Vector& y, FitOptions::Criterion criterion) {
    const Hyperparameters all = all_hyperparameters(posterior);
    GradientScratch scratch;
    const auto evaluate = [&](double* gradient) {
        double& noise_gradient = gradient[all.size() - 1];
        try {
            posterior.factorize(fitting_jitter);
        } catch (const UsageError&) {
            // A user's kernel may be a covariance for some values only. If for none, the last factorization says so.
            std::fill_n(gradient, all.size(), 0.0);
            return -std::numeric_limits<double>::infinity();
        }
        set_fitted_targets(posterior, y, criterion);
        if (criterion == FitOptions::Criterion::leave_one_out)
            return leave_one_out_gradient(posterior, scratch, gradient, noise_gradient);
        likelihood_gradient(posterior, scratch, gradient, noise_gradient);
        return posterior.log_marginal_likelihood();
    };
    return tune(all, evaluate, {.evaluations = 200, .tolerance = 1e-4});
}

// Whether the user, or an earlier fit, has moved it from the value that kernels (1) and the noise (0) start with.
inline bool was_given(const Hyperparameter* one) {
    return !one->fixed && one->value != 1 && one->value != 0 && one->value != one->typical;
}

// Climbs from several starts, and leaves the hyperparameters at the best end. Start -1 is at the given values.
template <class K>
void climb_with_restarts(Posterior<K>& posterior, const Vector& y, const FitOptions& options) {
    Random random(options.seed);
    const Hyperparameters all = all_hyperparameters(posterior);
    const std::int64_t first = std::any_of(all.begin(), all.end(), was_given) ? -1 : 0;
    std::vector<double> best_values(all.size());
    double best = 0;
    for (std::int64_t start = first; start <= options.restarts; ++start) {
        for (Hyperparameter* one : all) {
            // The usual rival of a smooth, noisy explanation is a wiggly, exact one, so that is tried second.
            const double shift = start <= 0 ? 0 : start == 1 ? -1.5 : 1.5 * random.normal();
            if (one->fixed || (start < 0 && was_given(one))) continue;
            one->value = one->typical * std::exp(one == &posterior.noise ? 3 * shift : shift);
        }
        const double reached = climb_criterion(posterior, y, options.criterion);
        if (start > first && !(reached > best) && !std::isnan(best)) continue;
        best = reached;
        for (std::size_t i = 0; i < all.size(); ++i) best_values[i] = all[i]->value;
    }
    for (std::size_t i = 0; i < all.size(); ++i) all[i]->value = best_values[i];
}

// `known_noise` is empty or has one variance an observation. The kernel has been adapted to the data.
template <class K>
void fit(Posterior<K>& posterior, const Matrix& x, const Vector& y, const Vector& known_noise,
         const FitOptions& options) {
    // Restarts only choose the hill, which a random part of the data shows at a small part of the cost.
    const Index part = x.rows() < 300 ? x.rows() : std::max<Index>(200, x.rows() / 3);
    Random random = Random(options.seed).stream(1);
    Matrix some_x(part, x.cols());
    Vector some_y(part), some_noise = Vector::Zero(part);
    for (Index i = 0, taken = 0; taken < part; ++i) {
        if (random.below(x.rows() - i) >= part - taken) continue;
        some_x.row(taken) = x.row(i);
        if (known_noise.size() > 0) some_noise[taken] = known_noise[i];
        some_y[taken++] = y[i];
    }
    posterior.set_inputs(some_x, some_noise);
    climb_with_restarts(posterior, some_y, options);

    posterior.set_inputs(x, known_noise);
    if (part < x.rows()) climb_criterion(posterior, y, options.criterion);

    // The jitter stood in for noise, so it is counted as that where it may be.
    if (Hyperparameter& noise = posterior.noise; !noise.fixed) {
        Vector variances(posterior.inputs().rows());
        posterior.kernel.diagonal(posterior.inputs(), variances.data());
        noise.value += fitting_jitter * variances.maxCoeff();
        if (noise.bounds) noise.value = std::min<double>(noise.value, noise.bounds->second);
    }
    posterior.factorize();
    set_fitted_targets(posterior, y, options.criterion);
}

}  // namespace detail
}  // namespace sonde

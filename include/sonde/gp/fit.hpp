// Chooses every free hyperparameter of a posterior from data in any units.
#pragma once

#include <limits>
#include <sonde/gp/likelihood.hpp>
#include <sonde/numerics/random.hpp>

namespace sonde {

struct FitOptions {
    enum class Criterion { likelihood, leave_one_out };

    Criterion criterion = Criterion::likelihood;
    std::int64_t restarts = 2;  // further starts, after one at the hyperparameters' typical sizes
    std::int64_t seed = 0;
};

namespace detail {

// The scales of the data, with a length scale of `share` of each input's range.
inline Extent extent_of(const Matrix& x, const Vector& y, double share) {
    Extent extent{Vector::Ones(x.cols()), 1, {}};
    if (x.rows() == 0) return extent;
    for (Index d = 0; d < x.cols(); ++d) {
        const auto [low, high] = std::minmax_element(&x(0, d), &x(0, d) + x.rows());
        if (*high > *low) extent.lengths[d] = share * (*high - *low);
    }
    const double variance = (y.array() - y.mean()).square().mean();
    if (variance > 0) extent.variance = variance;
    return extent;
}

template <class K>
Hyperparameters all_hyperparameters(Posterior<K>& posterior) {
    Hyperparameters all = posterior.kernel.hyperparameters();
    all.push_back(&posterior.noise);
    return all;
}

// One climb from the present values, on the posterior's inputs.
template <class K>
double climb_criterion(Posterior<K>& posterior, const Vector& y, FitOptions::Criterion criterion) {
    const Hyperparameters all = all_hyperparameters(posterior);
    const Vector centred = y.array() - y.mean();
    GradientScratch scratch;
    const auto evaluate = [&](double* gradient) {
        double& noise_gradient = gradient[all.size() - 1];
        posterior.factorize();
        if (criterion == FitOptions::Criterion::leave_one_out) {
            posterior.set_targets(centred.data(), Estimate::nothing);
            return leave_one_out_gradient(posterior, scratch, gradient, noise_gradient);
        }
        posterior.set_targets(centred.data(), Estimate::mean);
        likelihood_gradient(posterior, scratch, gradient, noise_gradient);
        return posterior.log_marginal_likelihood();
    };
    return tune(all, evaluate, {.evaluations = 200, .tolerance = 1e-3});
}

// Climbs from several starts, and leaves the hyperparameters at the best end.
template <class K>
void climb_with_restarts(Posterior<K>& posterior, const Vector& y, const FitOptions& options) {
    Random random(options.seed);
    const Hyperparameters all = all_hyperparameters(posterior);
    std::vector<double> best_values(all.size());
    double best = -std::numeric_limits<double>::infinity();
    for (std::int64_t start = 0; start <= options.restarts; ++start) {
        for (Hyperparameter* one : all) {
            // The usual rival of a smooth, noisy explanation is a wiggly, exact one, so that is tried second.
            const double shift = start == 0 ? 0 : start == 1 ? -1.5 : 1.5 * random.normal();
            if (!one->fixed) one->value = one->typical * std::exp(one == &posterior.noise ? 3 * shift : shift);
        }
        const double reached = climb_criterion(posterior, y, options.criterion);
        if (start > 0 && !(reached > best)) continue;
        best = reached;
        for (std::size_t i = 0; i < all.size(); ++i) best_values[i] = all[i]->value;
    }
    for (std::size_t i = 0; i < all.size(); ++i) all[i]->value = best_values[i];
}

// `known_noise` is empty or has one variance an observation.
template <class K>
void fit(Posterior<K>& posterior, const Matrix& x, const Vector& y, const Vector& known_noise,
         const FitOptions& options) {
    const Extent extent = extent_of(x, y, 0.25 * std::sqrt(static_cast<double>(x.cols())));
    posterior.kernel.adapt(extent);
    posterior.noise.typical = 1e-2 * extent.variance;
    posterior.noise.least = 1e-8;
    posterior.noise.most = 1e3;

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
    posterior.factorize();
    posterior.set_targets(y.data(), Estimate::mean);
}

}  // namespace detail
}  // namespace sonde

// Every analytic gradient against central differences.
#include <sonde/gp/interactions.hpp>

#include "gp/kernels.hpp"
#include "support/catch.hpp"

namespace regression {
namespace {

using AnyPosterior = sonde::Posterior<sonde::AnyKernel>;

// With `labels`, the middle input takes four unordered values.
AnyPosterior posterior_on(const sonde::AnyKernel& kernel, Index size, bool labels) {
    Matrix x = matrices::uniform(size, 3);
    if (labels) x.col(1) = (2 * x.col(1)).array().floor();
    AnyPosterior posterior(kernel);
    posterior.kernel.adapt({Vector::Ones(3), 1, {0, labels, 0}});
    posterior.noise.value = 0.05;
    posterior.set_inputs(x, 0.1 * x.col(2).cwiseAbs());
    posterior.factorize();
    posterior.set_targets(wave(x, 0.2).data(), sonde::Estimate::mean_and_scale);
    return posterior;
}

// A jitter far above the usual makes its part of the gradient count.
void check_criterion(AnyPosterior posterior, sonde::Estimate estimate, bool leave_one_out, double jitter = 0) {
    const sonde::Hyperparameters all = sonde::detail::all_hyperparameters(posterior);
    const Vector y = posterior.targets();
    const auto criterion = [&] {
        posterior.factorize(jitter);
        posterior.set_targets(y.data(), estimate, 0.3);
        return leave_one_out ? sonde::detail::leave_one_out(posterior).log_probability
                             : posterior.log_marginal_likelihood();
    };
    criterion();
    std::vector<double> gradient(all.size());
    sonde::detail::GradientScratch scratch;
    if (leave_one_out) {
        sonde::detail::leave_one_out_gradient(posterior, scratch, gradient.data(), gradient.back());
    } else {
        sonde::detail::likelihood_gradient(posterior, scratch, gradient.data(), gradient.back());
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
        CAPTURE(i, all[i]->name, estimate, leave_one_out, jitter);
        const double value = all[i]->value, step = 1e-5;
        all[i]->value = value * std::exp(step);
        const double above = criterion();
        all[i]->value = value * std::exp(-step);
        CHECK(gradient[i] == Approx((above - criterion()) / (2 * step)).epsilon(1e-6).margin(1e-6));
        all[i]->value = value;
    }
}

void check_slopes(const AnyPosterior& posterior, bool labels) {
    const Vector centre{{0.3, labels ? 1 : 0.1, -0.6}};
    sonde::SlopedPrediction at;
    posterior.predict(centre.data(), at);

    // The centre, then a step up and a step down along each axis.
    const double step = 1e-5;
    Matrix queries = centre.transpose().replicate(8, 1);
    for (Index d = 0; d < 3; ++d) queries(1 + d, d) += step, queries(4 + d, d) -= step;
    Vector means(8), variances(8);
    posterior.predict(queries, means.data(), variances.data());
    CHECK_THAT(at.mean, WithinAbs(means[0], 1e-12));
    CHECK_THAT(at.variance, WithinAbs(variances[0], 1e-12));
    for (Index d = 0; d < 3; ++d) {
        if (labels && d == 1) continue;  // a label has no neighbours
        CHECK_THAT(at.mean_slope[d], WithinAbs((means[1 + d] - means[4 + d]) / (2 * step), 1e-6));
        CHECK_THAT(at.variance_slope[d], WithinAbs((variances[1 + d] - variances[4 + d]) / (2 * step), 1e-6));
    }
}

}  // namespace

TEST_CASE("the fitting criteria have the right gradients") {
    using sonde::Estimate;
    const bool labels = GENERATE(false, true);
    for (const auto& [name, kernel] : every_kernel()) {
        INFO(name << (labels ? " with labels" : ""));
        const AnyPosterior posterior = posterior_on(kernel, 21, labels);
        for (const Estimate estimate : {Estimate::nothing, Estimate::mean, Estimate::mean_and_scale})
            check_criterion(posterior, estimate, false);
        check_criterion(posterior, Estimate::nothing, true);
        check_criterion(posterior, Estimate::mean, false, 1e-3);
        check_criterion(posterior, Estimate::nothing, true, 1e-3);
    }
}

TEST_CASE("the kernel of interactions is its formula, and has the right gradients") {
    using Axis = sonde::detail::Interactions::Axis;
    const sonde::Hyperparameter none{.value = 0, .fixed = true};
    const sonde::detail::Interactions kernel{
        {Axis{{.value = 2}, none}, Axis{{.value = 0.5}, {.value = 1.5}}, Axis{{.value = 4}, none}}, 0.3};
    const AnyPosterior posterior = posterior_on(kernel, 21, true);
    const Matrix& x = posterior.inputs();
    Matrix values(x.rows(), x.rows());
    kernel.matrix(x, Matrix(x), values);
    const auto near = [](double gap) { return std::pow(1 + std::pow(gap / 0.3 / 2, 2), -2); };
    for (Index i = 0; i < 21; ++i) {
        const Vector gap = x.row(i) - x.row(5);
        CHECK(values(i, 5) == Approx((1 + 2 * near(gap[0])) / 3 * (1 + 4 * near(gap[2])) / 5 *
                                     (1 + 0.5 * near(gap[1]) + (gap[1] == 0 ? 1.5 : 0)) / 3));
    }
    check_criterion(posterior, sonde::Estimate::mean_and_scale, false);
    check_slopes(posterior, true);
}

TEST_CASE("the gradient is right with several bands of columns, with a memo and without") {
    check_criterion(posterior_on(sonde::Matern52{}, GENERATE(150, 270), true), sonde::Estimate::mean, false);
}

TEST_CASE("a prediction at one point matches the batch, and has the right slopes") {
    const bool labels = GENERATE(false, true);
    for (const auto& [name, kernel] : every_kernel()) {
        INFO(name << (labels ? " with labels" : ""));
        check_slopes(posterior_on(kernel, 21, labels), labels);
    }
}

TEST_CASE("the mean at an observation has a short cut") {
    const AnyPosterior posterior = posterior_on(sonde::Matern52{}, 21, false);
    const sonde::detail::Joint joint = sonde::detail::joint(posterior, posterior.inputs());
    for (Index i = 0; i < posterior.size(); ++i) CHECK_THAT(posterior.smoothed(i), WithinAbs(joint.mean[i], 1e-12));
}

}  // namespace regression

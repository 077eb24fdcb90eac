#include <sonde/gp/any_kernel.hpp>
#include <sonde/gp/posterior.hpp>
#include <sonde/gp/stationary.hpp>
#include <sonde/model/warp.hpp>
#include <sonde/numerics/design.hpp>

#include "support/catch.hpp"

TEST_CASE("The warp increases, has an inverse, and has the slope of its values") {
    sonde::Random random(GENERATE(range(0, 10)));
    sonde::Vector y(12);
    for (double& value : y) value = 100 * random.normal();
    sonde::detail::Warp warp({.offset = std::exp(3 * random.normal()), .bend = std::exp(random.normal())});
    warp.squared = GENERATE(false, true);
    warp.span(y);
    CHECK(warp(y.minCoeff()) == 0);
    CHECK_THAT(warp(y.maxCoeff()), WithinAbs(1, 1e-12));
    for (const double value : {-900.0, y.minCoeff() - 1, y[0], y[1], 0.0, 900.0}) {
        CHECK_THAT(warp.inverse(warp(value)), WithinAbs(value, 1e-7));
        CHECK(warp(value + 1e-3) > warp(value));
    }
    const double inside = (y[0] + y[1]) / 2, slope = (warp(inside + 1e-4) - warp(inside - 1e-4)) / 2e-4;
    CHECK_THAT(slope * std::exp(warp.log_unit(warp(inside))), WithinAbs(1, 1e-5));
}

TEST_CASE("The log posterior's gradient by the warp's shape matches finite differences") {
    sonde::Random random(GENERATE(range(0, 5)));
    const sonde::Matrix x = sonde::latin_hypercube(15, 2, random);
    const sonde::Vector y = (4 * x.rowwise().squaredNorm()).array().exp();
    sonde::Posterior<sonde::AnyKernel> posterior(sonde::Matern52(0.5));
    posterior.set_inputs(x);
    posterior.factorize();
    sonde::detail::Warp warp({.square_log_odds = -1});
    warp.squared = GENERATE(false, true);
    warp.span(y);
    std::array<double, 2> gradient{};
    const auto density = [&](double log_offset, double log_bend) {
        warp.offset.value = std::exp(log_offset);
        warp.bend.value = std::exp(log_bend);
        sonde::Vector warped;
        warp.apply(y, warped);
        posterior.set_targets(warped.data(), sonde::Estimate::mean_and_scale);
        return posterior.log_marginal_likelihood() +
               warp.log_density(y, posterior.weights().data(), 1 / posterior.scale(), gradient.data());
    };
    const double by_offset = (density(-2 + 1e-5, 0.3) - density(-2 - 1e-5, 0.3)) / 2e-5;
    const double by_bend = (density(-2, 0.3 + 1e-5) - density(-2, 0.3 - 1e-5)) / 2e-5;
    density(-2, 0.3);
    CHECK_THAT(gradient[0], WithinAbs(by_offset, 1e-5));
    CHECK_THAT(gradient[1], WithinAbs(warp.squared ? 0 : by_bend, 1e-5));
}

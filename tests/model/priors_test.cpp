// What the priors let a model learn from few trials.
#include <Eigen/Cholesky>
#include <sonde/model/surrogate.hpp>

#include "support/catch.hpp"

namespace priors_test {

using namespace sonde::detail;
using sonde::Index;
using sonde::Matrix;
using sonde::Vector;

TEST_CASE("A common scale makes the length scales' prior a correlated normal") {
    constexpr Index axes = 5;
    constexpr double own = 0.6, common = 1.3;
    sonde::Random random(3);
    std::array<sonde::Hyperparameter, axes> scales;
    sonde::Hyperparameters all;
    Vector logs(axes), gradient = Vector::Zero(axes);
    for (Index d = 0; sonde::Hyperparameter& scale : scales) {
        logs[d] = 1 + random.normal();
        scale = {.value = 0.4 * std::exp(logs[d++]), .typical = 0.4, .spread = own};
        all.push_back(&scale);
    }
    const double added = CommonScale{axes, common}.log_density(all, gradient.data());

    const Matrix covariance = own * own * Matrix::Identity(axes, axes) + Matrix::Constant(axes, axes, common * common);
    const Vector pull = covariance.llt().solve(logs);
    CHECK(added - logs.squaredNorm() / (2 * own * own) == Approx(-logs.dot(pull) / 2));
    CHECK((gradient - logs / (own * own) + pull).norm() < 1e-12);
}

TEST_CASE("A plane is learnt from a few more trials than it has slopes") {
    constexpr Index axes = 8, trials = 14, checks = 64;
    const auto error = [&](const Tuning& tuning, std::int64_t seed) {
        sonde::Random random(seed);
        Matrix x(trials + checks, axes);
        Vector slopes(axes);
        for (double& coordinate : x.reshaped()) coordinate = random.uniform();
        for (double& slope : slopes) slope = random.normal();
        const Vector y = x * slopes;
        Surrogate model(global_prior(Domain::unit_cube(axes), tuning, false), {Warp::straight, 0.1, 1, 0.1}, {},
                        tuning);
        model.fit(x.topRows(trials), y.head(trials), 90);
        Vector means(checks), variances(checks);
        model.predict(x.bottomRows(checks), means.data(), variances.data());
        for (double& mean : means) mean = model.warp().inverse(mean);
        return (means - y.tail(checks)).norm() / std::sqrt(checks) / slopes.norm();
    };
    for (std::int64_t seed = 0; seed < 5; ++seed) {
        CAPTURE(seed);
        CHECK(error({}, seed) < 0.01);
        CHECK(error({.curvature = 1, .curvature_spread = 0}, seed) > 0.01);
    }
}

}  // namespace priors_test

#include <sonde/acquisition/scorer.hpp>
#include <sonde/gp/stationary.hpp>

#include "support/catch.hpp"

namespace {

// One exact observation of 1 at the origin. With k = exp(-|x|²/2), the posterior at x is N(k, 1 - k²).
sonde::Posterior<sonde::AnyKernel> one_observation() {
    sonde::Posterior<sonde::AnyKernel> posterior{sonde::SquaredExponential(1.0)};
    const double value = 1;
    posterior.kernel.adapt({sonde::Vector::Ones(2), 1, {}});
    posterior.set_inputs(sonde::Matrix::Zero(1, 2));
    posterior.factorize();
    posterior.set_targets(&value, sonde::Estimate::nothing);
    return posterior;
}

sonde::Matrix candidates_at(std::initializer_list<std::pair<double, double>> points) {
    sonde::Matrix rows = sonde::Matrix::Zero(sonde::detail::padded(std::ssize(points)), 2);
    for (sonde::Index i = 0; const auto& [a, b] : points) {
        rows(i, 0) = a;
        rows(i++, 1) = b;
    }
    return rows;
}

double chance_below(double z) { return std::erfc(-z / std::sqrt(2)) / 2; }

}  // namespace

TEST_CASE("A score is the acquisition of the posterior, plus the log chance of feasibility") {
    using namespace sonde;
    const auto posterior = one_observation();
    const Matrix candidates = candidates_at({{0.1, 0.2}, {-0.7, 0.4}, {2, 1}});
    const double best = 0.8;
    const auto own = [](const Belief& belief) { return belief.gain * belief.deviation; };
    const bool constrained = GENERATE(false, true);
    for (const AnyAcquisition& rule :
         std::vector<AnyAcquisition>{ExpectedImprovement{}, ProbabilityOfImprovement{}, UpperConfidenceBound{2}, own}) {
        Scorer scorer({&posterior}, improvement_worth(rule, best, {}));
        if (constrained) scorer.require(posterior, 0.5);
        const auto expected = [&](double a, double b) {
            const double mean = std::exp(-(a * a + b * b) / 2), deviation = std::sqrt(1 - mean * mean);
            return rule.merit({best - mean, deviation}, false).value +
                   (constrained ? std::log(chance_below((0.5 - mean) / deviation)) : 0);
        };
        const Vector scores = scorer(candidates, 3);
        REQUIRE(scores.size() == 3);
        for (Index i = 0; i < 3; ++i) {
            const double a = candidates(i, 0), b = candidates(i, 1), step = 1e-6;
            Vector x(2), gradient(2);
            x << a, b;
            CHECK(scores[i] == Approx(expected(a, b)).epsilon(1e-9));
            CHECK(scorer(x, gradient) == Approx(expected(a, b)).epsilon(1e-9));
            CHECK(gradient[0] == Approx((expected(a + step, b) - expected(a - step, b)) / (2 * step)));
            CHECK(gradient[1] == Approx((expected(a, b + step) - expected(a, b - step)) / (2 * step)));
        }
    }
}

TEST_CASE("An acquisition that returns NaN scores lowest") {
    const auto posterior = one_observation();
    const sonde::AnyAcquisition rule = [](const sonde::Belief& belief) { return std::sqrt(belief.gain); };
    sonde::Scorer scorer({&posterior}, sonde::improvement_worth(rule, 0.5, {}));
    const sonde::Vector scores = scorer(candidates_at({{0.1, 0}, {3, 0}}), 2);
    CHECK(scores[0] < scores[1]);
}

TEST_CASE("Thompson sampling picks a candidate as often as the joint posterior makes it the best") {
    const auto posterior = one_observation();
    sonde::Random random(3);
    sonde::Scorer scorer({&posterior}, [](sonde::Marginal* objective, bool) { return -objective->mean; });
    scorer.sample_with(random);
    const sonde::Matrix candidates = candidates_at({{0.5, 0}, {1, 0}});
    constexpr int draws = 2000;
    double farther_wins = 0;
    for (int i = 0; i < draws; ++i) {
        const sonde::Vector scores = scorer(candidates, 2);
        farther_wins += scores[1] > scores[0] ? 1.0 / draws : 0;
    }
    // The chance is 0.75; independent draws would give 0.62.
    const double a = std::exp(-0.125), b = std::exp(-0.5);
    const double variance = (1 - a * a) + (1 - b * b) - 2 * (std::exp(-0.125) - a * b);
    CHECK_THAT(farther_wins, WithinAbs(chance_below((a - b) / std::sqrt(variance)), 0.035));
    CHECK(sonde::AnyAcquisition(sonde::ThompsonSampling{}).samples());
}

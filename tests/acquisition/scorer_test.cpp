#include <sonde/acquisition/scorer.hpp>

#include "support/catch.hpp"
#include "support/fake_model.hpp"

namespace {

// What a Gaussian process believes after one exact observation of 1 at the origin.
FakeOutput one_observation() {
    return {[](const sonde::Vector& x) { return std::exp(-x.squaredNorm() / 2); },
            [](const sonde::Vector& x) { return std::sqrt(1 - std::exp(-x.squaredNorm())); }};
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
    using namespace sonde::detail;
    const auto output = one_observation();
    const Matrix candidates = candidates_at({{0.1, 0.2}, {-0.7, 0.4}, {2, 1}});
    const double best = 0.8;
    const auto own = [](const Belief& belief) { return belief.gain * belief.deviation; };
    const bool constrained = GENERATE(false, true);
    for (const AnyAcquisition& rule :
         std::vector<AnyAcquisition>{ExpectedImprovement{}, ProbabilityOfImprovement{}, UpperConfidenceBound{2}, own}) {
        Scorer scorer({&output}, improvement_worth(rule, best, {}));
        if (constrained) scorer.require(output, 0.5);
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
    const auto output = one_observation();
    const sonde::AnyAcquisition rule = [](const sonde::Belief& belief) { return std::sqrt(belief.gain); };
    sonde::detail::Scorer scorer({&output}, sonde::detail::improvement_worth(rule, 0.5, {}));
    const sonde::Vector scores = scorer(candidates_at({{0.1, 0}, {3, 0}}), 2);
    CHECK(scores[0] < scores[1]);
}

TEST_CASE("Thompson sampling picks a candidate as often as the model makes it the best") {
    const auto output = one_observation();
    sonde::Random random(3);
    sonde::detail::Scorer scorer({&output}, [](sonde::detail::Marginal* objective, bool) { return -objective->mean; });
    scorer.sample_with(random);
    const sonde::Matrix candidates = candidates_at({{0.5, 0}, {1, 0}});
    constexpr int draws = 2000;
    double farther_wins = 0;
    for (int i = 0; i < draws; ++i) {
        const sonde::Vector scores = scorer(candidates, 2);
        farther_wins += scores[1] > scores[0] ? 1.0 / draws : 0;
    }
    const double a = std::exp(-0.125), b = std::exp(-0.5);
    CHECK_THAT(farther_wins, WithinAbs(chance_below((a - b) / std::sqrt(2 - a * a - b * b)), 0.035));
    CHECK(sonde::AnyAcquisition(sonde::ThompsonSampling{}).samples());
}

TEST_CASE("Along a climb, a constraint is asked only near its edge, and the scores are the same") {
    using namespace sonde;
    using namespace sonde::detail;
    int asked = 0;
    const auto bowl = [&](const Vector& x) {
        ++asked;
        return x.squaredNorm();
    };
    const FakeOutput constraint(bowl, [](const Vector&) { return 0.01; });
    Scorer scorer({}, {});
    scorer.require(constraint, 1);
    int steps_asked = 0;
    for (int step = 0; step < 100; ++step) {
        Vector x = Vector::Constant(2, 0.0072 * step), gradient(2);
        asked = 0;
        CHECK(scorer(x, gradient) == Approx(std::log(chance_below((1 - x.squaredNorm()) / 0.01))).margin(1e-9));
        steps_asked += asked > 0 ? 1 : 0;
    }
    CHECK(steps_asked < 25);
}

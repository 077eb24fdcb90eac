#include <sonde/acquisition/acquisitions.hpp>
#include <sonde/numerics/random.hpp>
#include <vector>

#include "support/refusal.hpp"

namespace {

// The integral of payoff(g) over g > from, for g ~ N(gain, deviation²), by Simpson's rule.
template <class Payoff>
double integral_above(double from, const sonde::Belief& belief, const Payoff& payoff) {
    constexpr int steps = 4000;
    const double width = (std::max<double>(belief.gain, from) + 10 * belief.deviation - from) / steps;
    double sum = 0;
    for (int i = 0; i <= steps; ++i) {
        const double gain = from + i * width, z = (gain - belief.gain) / belief.deviation;
        sum += (i == 0 || i == steps ? 1 : i % 2 == 1 ? 4 : 2) * payoff(gain) * std::exp(-z * z / 2);
    }
    return sum * width / 3 / (belief.deviation * std::sqrt(2 * std::numbers::pi));
}

// From 12 deviations behind the best value to 4 ahead, at scales from 1e-3 to 1.
std::vector<sonde::Belief> varied_beliefs() {
    sonde::Random random(1);
    std::vector<sonde::Belief> all;
    for (int i = 0; i < 40; ++i) {
        const double deviation = std::pow(10, -3 * random.uniform());
        all.push_back(
            {(16 * random.uniform() - 12) * deviation, deviation, 1 + random.below(100), 1 + random.below(9)});
    }
    return all;
}

}  // namespace

TEST_CASE("Expected improvement and the probability of improvement are the logarithms of their integrals") {
    for (const sonde::Belief& belief : varied_beliefs()) {
        CAPTURE(belief.gain, belief.deviation);
        const double margin = belief.deviation / 2;
        CHECK_THAT(sonde::ExpectedImprovement{}(belief).value,
                   WithinAbs(std::log(integral_above(0, belief, [](double gain) { return gain; })), 1e-6));
        CHECK_THAT(sonde::ProbabilityOfImprovement{margin}(belief).value,
                   WithinAbs(std::log(integral_above(margin, belief, [](double) { return 1.0; })), 1e-6));
    }
}

TEST_CASE("Expected improvement ranks hopeless candidates") {
    const double nearer = sonde::ExpectedImprovement{}({.gain = -5, .deviation = 0.1}).value;
    const double farther = sonde::ExpectedImprovement{}({.gain = -6, .deviation = 0.1}).value;
    CHECK(nearer > farther);
    // For z far below 0, the expectation tends to deviation × φ(z) / z².
    const auto limit = [](double z) { return -z * z / 2 + std::log(0.1 / (z * z * std::sqrt(2 * std::numbers::pi))); };
    CHECK_THAT(nearer, WithinAbs(limit(-50), 2e-3));
    CHECK_THAT(farther, WithinAbs(limit(-60), 2e-3));
}

TEST_CASE("The upper confidence bound has a fixed or a scheduled weight") {
    const sonde::Belief belief{.gain = -1, .deviation = 0.5, .observations = 10, .dimension = 5};
    CHECK(sonde::UpperConfidenceBound{3}(belief).value == 0.5);
    CHECK(sonde::UpperConfidenceBound{0}(belief).value == -1);
    CHECK(sonde::UpperConfidenceBound{}(belief).value == Approx(-1 + 0.5 * std::sqrt(std::log(20))));
    for (const double weight : {-1.0, std::numeric_limits<double>::infinity(), std::nan("")}) {
        check_refused([&] { return sonde::AnyAcquisition(sonde::UpperConfidenceBound{weight}); },
                      {"weight", "at least 0"});
    }
}

TEST_CASE("Each acquisition has the slopes of its values, and so has a user's lambda") {
    using namespace sonde;
    const auto own = [](const Belief& belief) { return std::sin(belief.gain) * belief.deviation; };
    for (const AnyAcquisition& rule : std::vector<AnyAcquisition>{
             ExpectedImprovement{}, ProbabilityOfImprovement{}, UpperConfidenceBound{}, UpperConfidenceBound{2}, own}) {
        CHECK(!rule.samples());
        for (const Belief& belief : varied_beliefs()) {
            const auto slope = [&](double Belief::* member) {
                const double step = 1e-6 * belief.deviation;
                Belief above = belief, below = belief;
                above.*member += step;
                below.*member -= step;
                return Approx((rule.merit(above, false).value - rule.merit(below, false).value) / (2 * step))
                    .epsilon(1e-5)
                    .margin(1e-6);
            };
            const Merit merit = rule.merit(belief, true);
            CHECK(merit.value == rule.merit(belief, false).value);
            CHECK(merit.by_gain == slope(&Belief::gain));
            CHECK(merit.by_deviation == slope(&Belief::deviation));
        }
    }
    CHECK(AnyAcquisition(own).merit({1, 2}, false).value == 2 * std::sin(1));
    STATIC_REQUIRE(Acquisition<ThompsonSampling>);
    STATIC_REQUIRE(!Acquisition<double (*)(double)>);
}

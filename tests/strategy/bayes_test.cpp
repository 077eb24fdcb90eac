#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

namespace {

double bowl_floor(const sonde::Bayes& bayes) {
    return searches::run(square_bowl, unit_square(), sonde::minimize, {.budget = 25, .strategy = bayes}).best().value;
}

}  // namespace

// The best of 25 random points is below 1e-4 once in 130 runs.
TEST_CASE("Bayes finds a bowl's floor with each kernel and each acquisition") {
    using namespace sonde;
    CHECK(bowl_floor({}) < 1e-4);
    CHECK(bowl_floor({SquaredExponential{}, ExpectedImprovement{}}) < 1e-4);
    CHECK(bowl_floor({SquaredExponential(1.0), UpperConfidenceBound{2}}) < 1e-4);
    CHECK(bowl_floor({Matern32{}, ExpectedImprovement{}}) < 1e-4);
    CHECK(bowl_floor({Matern52{}, UpperConfidenceBound{}}) < 1e-4);
    CHECK(bowl_floor({Matern52{}, ProbabilityOfImprovement{.margin = 0.01}}) < 1e-3);
    CHECK(bowl_floor({Matern52{}, ThompsonSampling{}}) < 1e-4);
    CHECK(bowl_floor({SquaredExponential{} + Matern32{}}) < 1e-4);
}

TEST_CASE("Bayes uses a user's kernel and acquisition") {
    const auto kernel = [](const sonde::Vector& a, const sonde::Vector& b) {
        return 1 / (1 + std::pow(a[0] - b[0], 2) + std::pow(a[1] - b[1], 2));
    };
    sonde::Belief last;
    const auto hopeful = [&last](const sonde::Belief& belief) { return (last = belief).gain + belief.deviation; };
    CHECK(bowl_floor({kernel, hopeful}) < 1e-4);
    CHECK(last.observations == 24);
    CHECK(last.dimension == 2);
    CHECK(bowl_floor({kernel, [](const sonde::Belief& belief) { return -belief.gain; }}) > 1e-3);
}

TEST_CASE("Bayes starts at the centre, unless earlier results take the opening's place") {
    sonde::Optimizer fresh(unit_square(), sonde::minimize, {.strategy = sonde::Bayes{}});
    CHECK(fresh.ask()->point == sonde::Point(unit_square(), {0.5, 0.5}));

    sonde::Optimizer informed(unit_square(), sonde::minimize, {.strategy = sonde::Bayes{}});
    for (const sonde::Trial& trial :
         searches::run(square_bowl, unit_square(), sonde::minimize, random_options(30)).trials)
        informed.add({trial.point[0], trial.point[1]}, trial.value);
    CHECK(square_bowl(informed.ask()->point) < 1e-3);
}

TEST_CASE("Bayes follows a measured constraint to its edge") {
    const auto limited = [](const sonde::Point& x) {
        return sonde::Outcome{.value = square_bowl(x), .constraints = {0.5 - x[0]}};
    };
    const sonde::Result result =
        searches::run(limited, unit_square(), sonde::minimize, {.budget = 30, .strategy = sonde::Bayes{}});
    CHECK_THAT(result.best().value, WithinAbs(0.04, 1e-3));
}

TEST_CASE("Bayes refuses what it can't serve") {
    using namespace sonde;
    const Options options{.strategy = Bayes{}};
    check_refused([&] { return Optimizer(unit_square(), {minimize, maximize}, options); }, {"2 objectives", "Bayes"});
    check_refused([&] { return Optimizer(Space::box(1001, 0, 1), minimize, options); }, {"1001 parameters", "Rembo"});
    check_refused([] { return bowl_floor({Matern52({1, 2, 3})}); }, {"3 length scales", "2 dimensions"});
}

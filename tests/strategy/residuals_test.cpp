// Fits by residuals: the search, the standard errors, and what is refused and saved.
#include <algorithm>
#include <sonde/journal.hpp>

#include "support/refusal.hpp"
#include "support/reports.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"
#include "support/searches.hpp"

namespace residuals_test {

using namespace sonde;

const Space decays{real("a", 0.1, 10, log_scale), real("k", 0.1, 10, log_scale), real("b", -2, 2), real("c", -1, 3)};

// All 0 at a = 2, k = 1.5, b = 0.5, c = 1.
Outcome decay(const Point& x, int count = 20) {
    Outcome outcome;
    for (int i = 0; i < count; ++i) {
        const double t = 3.0 * i / count;
        outcome.residuals.push_back(x["a"] * std::exp(-x["k"] * t) + std::sin(x["b"] * t) + x["c"] -
                                    (2 * std::exp(-1.5 * t) + std::sin(0.5 * t) + 1));
    }
    return outcome;
}

Outcome plain_decay(const Point& x) { return decay(x); }

// The median over five seeds.
template <class Run>
double typical(const Run& run) {
    std::vector<double> values;
    for (std::int64_t seed = 0; seed < 5; ++seed) values.push_back(run(seed));
    std::ranges::sort(values);
    return values[2];
}

TEST_CASE("Residuals find a fit that their sum alone doesn't, serially and in batches") {
    const auto sum = [](const Point& x) { return detail::concluded({}, decay(x)).value; };
    CHECK(typical([&](auto seed) {
              return searches::run(sum, decays, minimize, {.budget = 50, .seed = seed}).best().value;
          }) > 1e-3);
    CHECK(typical([](auto seed) {
              return searches::run(plain_decay, decays, minimize, {.budget = 50, .seed = seed}).best().value;
          }) < 1e-10);
    CHECK(typical([](auto seed) {
              return searches::run_in_batches(plain_decay, decays, minimize, {.budget = 100, .seed = seed}, 4)
                  .best()
                  .value;
          }) < 1e-6);
}

TEST_CASE("A fit leaves a local minimum") {
    const auto wave = [](const Point& x) {
        Outcome outcome;
        for (int i = 0; i < 30; ++i) outcome.residuals.push_back(x[1] * std::sin(x[0] * i / 5) - std::sin(7.3 * i / 5));
        return outcome;
    };
    CHECK(typical([&](auto seed) {
              return searches::run(wave, {{0, 9}, {0.5, 2}}, minimize, {.budget = 80, .seed = seed}).best().value;
          }) < 1e-8);
}

TEST_CASE("A fit works with integers, labels, failures, a measured limit and noise") {
    const Space space{real("a", 0, 4), real("k", 0.1, 4), integer("n", 0, 40),
                      categorical("law", {"line", "root", "square"})};
    const auto fit = [&](std::int64_t seed, double most, double noise) {
        Random random(seed);
        const auto model = [&](const Point& x) {
            Outcome outcome{.limits = {at_most("a", x["a"], most)}};
            for (int i = 0; i < 12; ++i) {
                const double t = i / 4.0, law = std::array{t, std::sqrt(t), t * t}[static_cast<std::size_t>(x["law"])];
                outcome.residuals.push_back(x["a"] * std::exp(-x["k"] * t) - 2 * std::exp(-t) + x["n"] / 10 * law -
                                            1.7 * t * t + noise * random.normal() + (x["k"] > 3.5 ? std::nan("") : 0));
            }
            return outcome;
        };
        return searches::run(model, space, minimize, {.budget = 70, .seed = seed});
    };
    CHECK(typical([&](auto seed) { return fit(seed, 3, 0).best().value; }) < 1e-6);
    CHECK(typical([&](auto seed) { return std::abs(fit(seed, 1.5, 0).best().point["a"] - 1.5); }) < 0.02);
    CHECK(typical([&](auto seed) { return std::abs(fit(seed, 3, 0.02).recommended().point["a"] - 2); }) < 0.1);
}

// Misra1a of NIST's Statistical Reference Datasets, with its certified values.
TEST_CASE("Standard errors agree with NIST's") {
    const std::array pressure{77.6,  114.9, 141.1, 190.8, 239.9, 289.0, 332.8,
                              378.4, 434.8, 477.3, 536.8, 593.1, 689.1, 760.0};
    const std::array volume{10.07, 14.73, 17.94, 23.93, 29.61, 35.18, 40.02,
                            44.82, 50.76, 55.05, 61.01, 66.40, 75.47, 81.78};
    const auto adsorption = [&](const Point& x) {
        Outcome outcome;
        for (std::size_t i = 0; i < pressure.size(); ++i)
            outcome.residuals.push_back(x[0] * (1 - std::exp(-x[1] * pressure[i])) - volume[i]);
        return outcome;
    };
    const Space space{real("b1", 50, 1000), real("b2", 1e-5, 1e-2, log_scale)};
    const LeastSquares fit =
        searches::run(adsorption, space, minimize, {.budget = 60, .seed = GENERATE(0, 1, 2)}).least_squares();
    CHECK(fit.parameters[0].value == Approx(238.94212918).epsilon(1e-4));
    CHECK(fit.parameters[1].value == Approx(5.5015643181e-4).epsilon(1e-4));
    CHECK(fit.parameters[0].standard_error == Approx(2.7070075241).epsilon(0.01));
    CHECK(fit.parameters[1].standard_error == Approx(7.2668688436e-6).epsilon(0.01));
    CHECK(fit.residual_deviation == Approx(0.1018787633).epsilon(1e-6));
}

TEST_CASE("A line's correlation is its closed form, and what the data can't tell apart is not determined") {
    const auto line = [](const Point& x) {
        Outcome outcome;
        for (int t = 0; t < 10; ++t)
            outcome.residuals.push_back(x[0] + x[1] * t - 0.3 - 0.5 * t + (t % 2 == 0 ? 0.01 : -0.01));
        return outcome;
    };
    const LeastSquares fit = searches::run(line, Space::box(3, -2, 2), minimize, {.budget = 30}).least_squares();
    CHECK(fit.correlations[0][1] == Approx(-4.5 / std::sqrt(28.5)).epsilon(1e-3));  // -mean(t) / √mean(t²)
    CHECK(fit.correlations[1][1] == Approx(1));
    CHECK_FALSE(fit.parameters[2].determined());
    CHECK(std::isnan(fit.correlations[0][2]));

    const auto product = [&](const Point& x) { return line({Space::box(2, -4, 4), {x[0], x[1] * x[2]}}); };
    const LeastSquares tied = searches::run(product, Space::box(3, 0.1, 2), minimize, {.budget = 40}).least_squares();
    CHECK(tied.parameters[0].standard_error == Approx(fit.parameters[0].standard_error).epsilon(0.1));
    CHECK_FALSE(tied.parameters[1].determined());
    CHECK_FALSE(tied.parameters[2].determined());
}

TEST_CASE("A fit resumes exactly, and its report plots any number of residuals") {
    const ScratchFile file;
    const Result whole = optimize(plain_decay, decays, minimize, {.budget = 40});
    const auto halt = [](const Trial& trial) { return trial.id == 16 ? Verdict::stop : Verdict::proceed; };
    optimize(plain_decay, decays, minimize, {.budget = 40, .callback = halt, .journal = Journal{file.path}});
    CHECK(same_trials(optimize(plain_decay, decays, minimize, {.budget = 40, .journal = Journal{file.path}}).trials,
                      whole.trials));
    CHECK_THAT(report_of(whole), ContainsSubstring("The residuals of the best trial") && ContainsSubstring("±"));

    const Result large = optimize([](const Point& x) { return decay(x, 100'000); }, decays, minimize, {.budget = 8});
    CHECK(large.best().residuals.size() == 100'000);
    CHECK(report_of(large).size() < 500'000);
}

TEST_CASE("A wrong count of residuals is refused by name, and nothing is lost") {
    Optimizer optimizer(decays, minimize);
    const std::vector<Trial> trials = optimizer.ask(3);
    optimizer.tell(trials[0], Outcome{.residuals = {3, 4}});
    check_refused([&] { optimizer.tell(trials[1], Outcome{.residuals = {1}}); }, {"1 residuals", "needs 2"});
    check_refused([&] { optimizer.tell(trials[1], decay(trials[1].point, 100'001)); }, {"100001 residuals"});
    optimizer.tell(trials[1], Outcome{.residuals = {1, std::nan("")}});
    optimizer.tell(trials[2], 30);
    CHECK(optimizer.result().best().value == 25);
    CHECK(optimizer.result().trials[1].failed());
    check_refused([] { optimize(plain_decay, decays, maximize); }, {"residuals", "minimized"});
    check_refused([] { optimize(square_bowl, unit_square(), minimize, {.budget = 3}).least_squares(); },
                  {"no residuals"});
}

}  // namespace residuals_test

TEST_CASE("A parameter is undetermined exactly where the data don't pin it down, however perfect the fit") {
    const double scatter = GENERATE(0.0, 0.5);
    const auto decay = [&](const sonde::Point& x) {
        sonde::Outcome outcome;
        sonde::Random random;
        for (int i = 0; i < 30; ++i)
            outcome.residuals.push_back(x[0] * x[1] * std::exp(-i / x[2]) - 6 * std::exp(-i / 12.0) -
                                        scatter * random.normal());
        return outcome;
    };
    const sonde::Space space{sonde::real("a", 0.5, 10), sonde::real("b", 0.5, 10), sonde::real("tau", 1, 60),
                             sonde::real("unused", 0, 1)};
    const auto errors = [&](const sonde::Space& within) {
        return sonde::optimize(decay, within, sonde::minimize, {.budget = 60}).least_squares().parameters;
    };
    const std::vector<sonde::FittedParameter> free = errors(space),
                                              tied = errors(space.exactly({{"a", 1}, {"b", -1}}, 0));
    CAPTURE(scatter);
    CHECK((!free[0].determined() && !free[1].determined() && free[2].determined() && !free[3].determined()));
    CHECK((tied[0].determined() && tied[1].determined() && tied[2].determined() && !tied[3].determined()));
    CHECK(std::abs(free[2].standard_error - tied[2].standard_error) <= 0.05 * tied[2].standard_error + 1e-9);
}

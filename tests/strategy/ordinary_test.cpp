// The default search on generated problems, and on problems that differ only in ways that should not matter.
#include <array>
#include <functional>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/ordinary_judge.hpp"
#include "support/searches.hpp"

namespace ordinary_test {

using objectives::square;
using ordinary::Problem;

// The first `count` generated problems that are `wanted`.
template <class Predicate>
std::vector<Problem> problems(std::size_t count, const Predicate& wanted) {
    std::vector<Problem> found;
    for (std::int64_t seed = 0; found.size() < count; ++seed) {
        if (Problem problem = ordinary::problem(seed); wanted(problem)) found.push_back(std::move(problem));
    }
    return found;
}

// Small enough to run many times, and without noise to blur a comparison.
bool small_and_exact(const Problem& problem) {
    return problem.knobs.size() <= 10 && problem.budget <= 80 && !problem.noisy();
}

// The larger of two gaps over the smaller. Gaps below `negligible` count as about equal.
double ratio(double a, double b, double negligible) {
    return a == b ? 1 : (std::max(a, b) + negligible) / (std::min(a, b) + negligible);
}

double default_loss(const Problem& problem) {
    const std::optional<sonde::Recommendation> answer = ordinary::default_answer(problem);
    return answer ? ordinary::loss_of_answer(problem, answer->point) : ordinary::worst;
}

// Luck may part the two answers to one problem, but not those to the median problem.
template <class First, class Second>
void check_alike(const std::vector<Problem>& problems, const First& first, const Second& second) {
    std::vector<double> ratios;
    for (const Problem& problem : problems)
        ratios.push_back(ratio(default_loss(first(problem)), default_loss(second(problem)), 0.01 * problem.spread));
    CAPTURE(ratios);
    CHECK(ordinary::quantile(ratios, 0.5) < 1.5);
}

// A run this small can't measure such rates, so each count may be as bad as the rate would give in 1 run of 40: see
// allowed_misses(). The rates of ending behind are those that the benchmark `ordinary` measures, not its target of 1%.
TEST_CASE("On ordinary problems the search is seldom behind random search, and is honest under noise") {
    ordinary::Tally tally;
    std::string misses;
    for (std::int64_t seed = 0; seed < 60; ++seed) {
        const Problem problem = ordinary::problem(seed);
        const ordinary::Judgement judgement = ordinary::judge(problem);
        tally.add(problem, judgement);
        misses += ordinary::misses(problem, judgement);
    }
    INFO(misses);
    CHECK(tally.behind_exact.hits <= ordinary::allowed_misses(tally.behind_exact.count, 0.015));
    CHECK(tally.behind_noisy.hits <= ordinary::allowed_misses(tally.behind_noisy.count, 0.05));
    const auto check_nine_in_ten = [](const char* name, const ordinary::Rate& rate) {
        CAPTURE(name, rate.hits, rate.count);
        REQUIRE(rate.count >= 8);
        CHECK(rate.count - rate.hits <= ordinary::allowed_misses(rate.count, 0.1));
    };
    check_nine_in_ten("covered serially", tally.covered_serially);
    check_nine_in_ten("covered in batches", tally.covered_in_batches);
    check_nine_in_ten("truly feasible", tally.feasible);
    // A single reading is already that sure.
    CHECK(ordinary::quantile(tally.deviations_by_noise, 0.5) < 1);
}

TEST_CASE("A restated problem has the same loss and feasibility at the same settings") {
    for (std::int64_t seed = 0; seed < 50; ++seed) {
        const Problem problem = ordinary::problem(seed);
        const Problem restated = problem.in_other_units().with_more_idle(3).in_another_order();
        sonde::Random random(seed);
        std::vector<double> unit(restated.knobs.size()), shuffled;
        for (double& u : unit) u = random.uniform();
        for (const std::size_t knob : restated.order) shuffled.push_back(unit[knob]);
        unit.resize(problem.knobs.size());
        const sonde::Point x = sonde::point_at(problem.space(), unit).value();
        const sonde::Point y = sonde::point_at(restated.space(), shuffled).value();
        CAPTURE(seed);
        CHECK_THAT(restated.loss(y), WithinRel(problem.loss(x), 1e-9));
        CHECK(restated.truly_feasible(y) == problem.truly_feasible(x));
    }
}

TEST_CASE("Units and direction do not change how well a problem is solved") {
    check_alike(problems(21, small_and_exact), std::identity{}, std::mem_fn(&Problem::in_other_units));
}

TEST_CASE("The order of parameters does not change how well a problem is solved") {
    check_alike(problems(21, small_and_exact), std::identity{}, std::mem_fn(&Problem::in_another_order));
}

TEST_CASE("One more idle parameter does not change how well an ordinary problem is solved") {
    const auto padded_to = [](std::size_t size) {
        return [size](const Problem& problem) { return problem.with_more_idle(size - problem.knobs.size()); };
    };
    for (const std::size_t size : {10U, 16U}) {
        CAPTURE(size);
        check_alike(problems(11, small_and_exact), padded_to(size), padded_to(size + 1));
    }
}

TEST_CASE("One more parameter does not sharply change how well a bowl is solved, at any size") {
    // The gap that is left, as a share of that at the centre, when the first `active` parameters matter.
    const auto median_gap = [](std::int64_t size, std::int64_t active) {
        const auto bowl = [&](const sonde::Point& x) {
            double gap = 0, at_centre = 0;
            for (int i = 0; i < active; ++i) {
                const double offset = 0.3 * std::sin(i + 1);
                gap += square(x[i] - 0.5 - offset);
                at_centre += square(offset);
            }
            return gap / at_centre;
        };
        return objectives::median(3, [&](std::int64_t seed) {
            const sonde::Space space = sonde::Space::box(size, 0, 1);
            return searches::run(bowl, space, sonde::minimize, {.budget = 60, .seed = seed}).best().value;
        });
    };
    for (const std::int64_t size : {10, 16, 128, 512, 1000}) {
        for (const std::int64_t active : {std::int64_t{3}, size}) {
            const double gap = median_gap(size, active), gap_with_one_more = median_gap(size + 1, active);
            CAPTURE(size, active, gap, gap_with_one_more);
            CHECK(ratio(gap, gap_with_one_more, 0.02) < 2);
        }
    }
}

TEST_CASE("One more parameter does not sharply change how well a problem without a slope at the centre is solved") {
    // Moving one parameter from the centre changes nothing. The value there is 1.
    const auto products = [](const sonde::Point& x) {
        return 2 * square(x[0] * x[1] - 0.5) + 2 * square(x[2] * x[3] + 0.5);
    };
    const auto median_gap = [&](std::int64_t size) {
        return objectives::median(3, [&](std::int64_t seed) {
            const sonde::Space space = sonde::Space::box(size, -1, 1);
            return searches::run(products, space, sonde::minimize, {.budget = 80, .seed = seed}).best().value;
        });
    };
    for (const std::int64_t size : {10, 16, 128}) {
        const double gap = median_gap(size), gap_with_one_more = median_gap(size + 1);
        CAPTURE(size, gap, gap_with_one_more);
        CHECK(ratio(gap, gap_with_one_more, 0.05) < 3);
    }
}

TEST_CASE("The order of objectives does not change how good a front is") {
    const auto smooth = [](const sonde::Point& x) { return square(x[0] - 0.2) + square(x[1] - 0.3); };
    const auto check = [&](const char* name, const auto& other, double reference) {
        const auto median_hypervolume = [&](bool swapped) {
            const auto both = [&](const sonde::Point& x) {
                return swapped ? std::array{other(x), smooth(x)} : std::array{smooth(x), other(x)};
            };
            return objectives::median(3, [&](std::int64_t seed) {
                const sonde::Result result = searches::run(
                    both, sonde::Space::box(2, 0, 1), {sonde::minimize, sonde::minimize}, {.budget = 40, .seed = seed});
                return swapped ? result.hypervolume({reference, 0.5}) : result.hypervolume({0.5, reference});
            });
        };
        CAPTURE(name);
        CHECK_THAT(median_hypervolume(true), WithinRel(median_hypervolume(false), 0.03));
    };
    const auto bowl = [](const sonde::Point& x) { return square(x[0] - 0.6) + square(x[1] - 0.7); };
    check("rounded", [&](const sonde::Point& x) { return std::round(20 * bowl(x)); }, 8);
    check("penalized", [&](const sonde::Point& x) { return x[0] > 0.7 ? 1000 : bowl(x); }, 0.4);
    check("decades", [&](const sonde::Point& x) { return std::pow(1e6, bowl(x)); }, 100);
}

}  // namespace ordinary_test

// Parameters that matter must not be taken for idle.
#include <numeric>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/searches.hpp"

namespace relevance_test {

using objectives::square;
using sonde::Point;
using sonde::Space;

// From the point whose parameters all equal `centre`.
double squared_distance(const Point& x, double centre) {
    double sum = 0;
    for (const double value : x.values()) sum += square(value - centre);
    return sum;
}

TEST_CASE("Parameters that act only in products are found among 20 as they are among 16") {
    const auto products = [](const Point& x) { return square(x[0] * x[1] - 2) + square(x[2] * x[3] + 3); };
    const auto median_gap = [&](std::int64_t size) {
        return objectives::median(5, [&](std::int64_t seed) {
            const Space space = Space::box(size, -3, 3);
            return searches::run(products, space, sonde::minimize, {.budget = 100, .seed = seed}).best().value;
        });
    };
    const double among_16 = median_gap(16), among_20 = median_gap(20);
    CAPTURE(among_16, among_20);
    // Gaps this small vary tenfold from seed to seed. Neither size may fall tenfold behind the 4e-4 known to be
    // possible.
    CHECK(among_16 < 4e-3);
    CHECK(among_20 < 4e-3);
}

TEST_CASE("All 20 parameters are searched and ranked although their effects are symmetric or cancel") {
    const auto check = [](const char* name, const auto& objective, const Space& space) {
        for (std::int64_t seed = 0; seed < 3; ++seed) {
            const sonde::Result result =
                searches::run(objective, space, sonde::minimize, {.budget = 100, .seed = seed});
            const double gap = result.best().value;
            const std::vector<sonde::Importance> all = result.importances();
            const auto ranked = std::ranges::count_if(all, [](const auto& one) { return one.share > 0; });
            CAPTURE(name, seed, gap, ranked);
            CHECK(gap < 0.5);
            CHECK(ranked == 20);
        }
    };
    const auto sum = [](const Point& x) {
        const std::vector<double> values = x.values();
        return std::accumulate(values.begin(), values.end(), 0.0);
    };
    check("bowl", [](const Point& x) { return squared_distance(x, 1); }, Space::box(20, -5, 5));
    check("sum", sum, Space::box(20, 0, 1));
}

TEST_CASE("The largest of 17 errors is brought down although only one shows at a time") {
    const auto largest = [](const Point& x) {
        double error = 0;
        for (int i = 0; i < 17; ++i) error = std::max(error, std::abs(x[i] - (0.2 + 0.6 * i / 16)));
        return error;
    };
    for (std::int64_t seed = 0; seed < 2; ++seed) {
        const double gap =
            searches::run(largest, Space::box(17, 0, 1), sonde::minimize, {.budget = 300, .seed = seed}).best().value;
        CAPTURE(seed, gap);
        CHECK(gap < 0.15);
    }
}

TEST_CASE("A good starting point is searched from among any number of parameters") {
    // The start is right in all but three parameters, and the centre is wrong in all.
    const auto bowl = [](const Point& x) {
        return square(x[0] - 0.8) + square(x[1] - 0.8) + square(x[2] - 0.8) +
               squared_distance(x, 0.8) / static_cast<double>(x.size());
    };
    for (const std::int64_t size : {1000, 1001, 5000}) {
        std::vector<double> start(static_cast<std::size_t>(size), 0.8);
        start[0] = start[1] = start[2] = 0.7;
        for (std::int64_t seed = 0; seed < 2; ++seed) {
            const sonde::Result result = searches::run(bowl, Space::box(size, 0, 1), sonde::minimize,
                                                       {.budget = 40, .seed = seed, .starting_points = {start}});
            const auto nearer_to_start = std::ranges::count_if(result.trials, [&](const sonde::Trial& trial) {
                return squared_distance(trial.point, 0.8) < squared_distance(trial.point, 0.5);
            });
            const double at_start = result.trials.front().value, best = result.best().value;
            CAPTURE(size, seed, nearer_to_start, at_start, best);
            CHECK(nearer_to_start > 20);
            CHECK(best < at_start);
        }
    }
}

}  // namespace relevance_test

#include "support/refusal.hpp"
#include "support/runs.hpp"

namespace {

struct StubbornSearch {
    sonde::Search start(const sonde::Task&) const {
        return [answer = point](const sonde::History&) { return answer; };
    }
    std::optional<sonde::Point> point;
};

double first_value(const sonde::Point& x) { return x[0]; }

}  // namespace

TEST_CASE("Whatever a strategy answers, each valid configuration is evaluated exactly once") {
    using namespace sonde;
    const Space space = Space{categorical("model", {"a", "b", "c"}), boolean("prune").only_if("model", {"b", "c"}),
                              integer("depth", 1, 40, log_scale).only_if("prune", true), ordinal("tile", {8, 16})}
                            .where([](const Point& x) { return x.label("model") != "c" || x["tile"] == 8; });
    for (const Strategy& strategy :
         std::vector<Strategy>{RandomSearch{}, StubbornSearch{}, StubbornSearch{Point(space, {0, 0, 1, 8})},
                               StubbornSearch{Point(space, {2, 0, 1, 16})}}) {
        const Result result = optimize(first_value, space, minimize, {.budget = 500, .strategy = strategy});
        CHECK(result.trials.size() == 2 + 41 * 2 + 41);
        CHECK(result.stop_reason == StopReason::used_up);
        CHECK(all_distinct(result.trials));
        CHECK(std::all_of(result.trials.begin(), result.trials.end(),
                          [&](const Trial& t) { return space.allows(t.point); }));
    }
    check_refused(
        [&] {
            return Optimizer(space, minimize, {.strategy = StubbornSearch{Point(unit_square(), {0, 0})}}).ask();
        },
        {"another space"});
}

TEST_CASE("Random search is uniform within an inequality") {
    const sonde::Space triangle = unit_square().at_most({{"x0", 1}, {"x1", 1}}, 1);
    double mean = 0;
    for (const sonde::Trial& trial :
         sonde::optimize(first_value, triangle, sonde::minimize, random_options(2000)).trials) {
        mean += trial.value / 2000;
    }
    CHECK(mean == Approx(1.0 / 3).margin(0.02));
}

TEST_CASE("Points are repeated only when noise is declared") {
    sonde::Options options = random_options(9);
    CHECK(sonde::optimize(first_value, {sonde::boolean("on")}, sonde::minimize, options).trials.size() == 2);
    CHECK(sonde::optimize(first_value, sonde::Space::box(1'000'000, 2, 2), sonde::minimize, options).trials.size() ==
          1);
    options.noise = sonde::Noise::present();
    CHECK(sonde::optimize(first_value, {sonde::boolean("on")}, sonde::minimize, options).trials.size() == 9);
}

TEST_CASE("Random search covers a billion dimensions") {
    const auto last = [](const sonde::Point& x) { return x[999'999'999]; };
    const sonde::Result result =
        sonde::optimize(last, sonde::Space::box(1'000'000'000, 2, 3), sonde::maximize, random_options(200));
    CHECK(result.best().value > 2.95);
    CHECK(all_distinct(result.trials));
}

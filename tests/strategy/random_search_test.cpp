#include <algorithm>
#include <set>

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
        CHECK(std::ranges::all_of(result.trials, [&](const Trial& t) { return space.allows(t.point); }));
    }
    check_refused(
        [&] { return Optimizer(space, minimize, {.strategy = StubbornSearch{Point(unit_square(), {0, 0})}}).ask(); },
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

namespace allowed_test {

using namespace sonde;

Space integers(int size, int high) {
    std::vector<Parameter> parameters;
    for (int i = 0; i < size; ++i) parameters.push_back(integer("x" + std::to_string(i), 0, high));
    return parameters;
}

bool ascending(const Point& x) {
    const std::vector<double> values = x.values();
    return std::ranges::adjacent_find(values, std::greater_equal<>()) == values.end();
}

std::int64_t nonzeros(const Point& x) {
    std::int64_t count = 0;
    for (std::int64_t i = 0; i < x.size(); ++i) count += x[i] != 0 ? 1 : 0;
    return count;
}

void hand_out(History& history, const Point& point) { history.record({.id = history.size(), .point = point}); }

// Up to `count` trials of random search, each checked to be new and allowed.
History searched(const Task& task, std::int64_t count, History history = {}) {
    const Search search = RandomSearch{}.start(task);
    while (history.size() < count) {
        const std::optional<Point> point = search(history);
        if (!point) break;
        REQUIRE(task.space.allows(*point));
        REQUIRE_FALSE(history.contains(*point));
        hand_out(history, *point);
    }
    return history;
}

TEST_CASE("Rules that rejection can't meet are met without a starting point") {
    std::vector<Parameter> labels;
    for (int i = 0; i < 15; ++i) labels.push_back(categorical("x" + std::to_string(i), {"a", "b", "c", "d", "e"}));
    const auto sparse = [](const Point& x) { return nonzeros(x) <= 3; };
    const std::vector<Space> spaces{
        Space::box(12, 0, 1).where(ascending),
        integers(20, 25).where(ascending),
        Space::box(30, 0, 1).where(sparse),
        Space::box(30, -1, 3).where(sparse),
        Space::box(8, 0, 1).exactly({{"x0", 1}, {"x2", 1}, {"x4", 1}, {"x6", 1}}, 1).where(sparse),
        Space{{0, 1}, {0.5, 3}}.where([](const Point& x) { return x[0] == x[1]; }),
        Space::box(30, -5, 5).where([](const Point& x) { return std::abs(x.vector().norm() - 1) < 0.01; }),
        Space(labels).where([](const Point& x) { return (x.vector().array() == 3).count() >= 14; })};
    for (std::size_t k = 0; k < spaces.size(); ++k) {
        CAPTURE(k);
        const Task task{.space = spaces[k]};
        const History history = searched(task, 10);
        CHECK(history.size() == 10);
        Random random(1);
        for (int draw = 0; draw < 10; ++draw) {
            CHECK(task.space.allows(detail::draw_allowed(task, history, random).value()));
        }
    }
}

TEST_CASE("A walk spreads from a starting point where no pattern fits") {
    const Task task{.space = Space::box(12, 0, 1).where([](const Point& x) {
        for (int i = 1; i < 12; ++i) {
            if (x[(i - 1) * 5 % 12] >= x[i * 5 % 12]) return false;
        }
        return true;
    })};
    std::vector<double> start(12);
    for (std::size_t i = 0; i < 12; ++i) start[i * 5 % 12] = 0.01 * static_cast<double>(i);
    History history;
    hand_out(history, Point(task.space, start));
    history = searched(task, 40, history);
    REQUIRE(history.size() == 40);
    double highest = 0;
    for (const Trial& trial : history.trials()) highest = (std::max)(highest, trial.point[6]);
    CHECK(highest > 0.5);
    CHECK(detail::fresh_point(task, history) == detail::fresh_point(task, history));
}

TEST_CASE("Draws cover both axes where x or y must be 0") {
    const Task task{.space = unit_square().where([](const Point& x) { return x[0] == 0 || x[1] == 0; })};
    Random random(1);
    std::set<std::pair<double, double>> cells;
    for (int draw = 0; draw < 300; ++draw) {
        const Point x = detail::draw_allowed(task, {}, random).value();
        if (x[0] < 1 && x[1] < 1) cells.emplace(std::floor(10 * x[0]), std::floor(10 * x[1]));
    }
    CHECK(cells.size() == 19);
}

TEST_CASE("Every solution of an equality is handed out, and only then is the space used up") {
    const Task task{.space = integers(3, 1000).exactly({{"x0", 137}, {"x1", 251}, {"x2", 389}}, 129'150)};
    History history = searched(task, 625);
    CHECK_FALSE(detail::used_up(task, history));
    history = searched(task, 1000, history);
    CHECK(history.size() == 626);
    CHECK(detail::used_up(task, history));
}

TEST_CASE("A failed search is no proof that a space is used up") {
    const Task task{.space = Space::box(1, 0, 1).where([](const Point& x) { return x[0] == 0.123; })};
    History history;
    hand_out(history, Point(task.space, {0.123}));
    CHECK_FALSE(detail::used_up(task, history));
}

TEST_CASE("A box of zero width is used up by one trial, unless noise is declared") {
    Task task{.space = Space::box(GENERATE(3, 2000, 1'000'000'000), 2, 2)};
    CHECK_FALSE(detail::used_up(task, {}));
    const History history = searched(task, 3);
    CHECK(history.size() == 1);
    CHECK(detail::used_up(task, history));
    task.noise = Noise::present();
    CHECK_FALSE(detail::used_up(task, history));
}

}  // namespace allowed_test

// What every strategy promises.
#include "support/catch.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

namespace {

sonde::Options each_strategy(std::int64_t budget) {
    using namespace sonde;
    const std::vector<std::pair<std::string, Strategy>> all = {
        {"RandomSearch", RandomSearch{}},
        {"Bayes", Bayes{}},
        {"Rembo", Rembo{.dimension = 2, .embeddings = 2}},
        {"Rembo on x", Rembo{.dimension = 3, .kernel = RemboKernel::clipped}},
        {"the default", Options{}.strategy}};
    const auto& chosen = all[GENERATE(range(std::size_t{0}, std::size_t{5}))];
    UNSCOPED_INFO(chosen.first);
    return {.budget = budget, .strategy = chosen.second};
}

sonde::Space every_kind() {
    using namespace sonde;
    return {real("a", -0.1, 0.2),         real("rate", 1e-5, 0.1, log_scale),   integer("depth", 1, 9),
            ordinal("tile", {8, 16, 64}), categorical("loss", {"a", "b", "c"}), real("fixed", 2.5, 2.5)};
}

double every_kind_cost(const sonde::Point& x) {
    return -10 * x["a"] + std::pow(std::log10(x["rate"]) + 3, 2) + std::abs(x["depth"] - 4) + x["tile"] / 64 +
           x["loss"];
}

}  // namespace

TEST_CASE("Every strategy gives the same run for a seed, and mirrors it when maximizing") {
    sonde::Options options = each_strategy(20);
    const sonde::Result result = sonde::optimize(every_kind_cost, every_kind(), sonde::minimize, options);
    CHECK(same_trials(result.trials, sonde::optimize(every_kind_cost, every_kind(), sonde::minimize, options).trials));
    const auto gain = [](const sonde::Point& x) { return -every_kind_cost(x); };
    CHECK(sonde::optimize(gain, every_kind(), sonde::maximize, options).trials.back().point ==
          result.trials.back().point);
    options.seed = 1;
    CHECK(!same_trials(result.trials, sonde::optimize(every_kind_cost, every_kind(), sonde::minimize, options).trials));
}

// The optimizer would replace a bad proposal, so this asks the search itself.
TEST_CASE("Every strategy proposes new points of its space, through failures and pending trials") {
    const sonde::Task task{.space = every_kind(), .directions = {sonde::minimize}, .budget = 30};
    const sonde::Search search = each_strategy(30).strategy.start(task);
    sonde::History history;
    for (std::int64_t id = 0; id < 30; ++id) {
        const std::optional<sonde::Point> point = search(history);
        REQUIRE(point);
        CHECK(sonde::Point(task.space, point->values()) == *point);
        CHECK(!history.contains(*point));
        history.record({.id = id, .point = *point});
        if (id < 2) continue;
        const sonde::Trial& oldest = history[id - 2];
        history.record(
            sonde::detail::concluded(oldest, {.value = id % 5 == 2 ? std::nan("") : every_kind_cost(oldest.point)}));
    }
}

TEST_CASE("A proposal that is replaced by a random point is noted, which fails a test's run") {
    struct Stubborn {
        sonde::Search start(const sonde::Task& task) const {
            return [point = sonde::Point(task.space, {0.5, 0.5})](const sonde::History&) { return point; };
        }
    };
    CHECK_THROWS_WITH(searches::run(square_bowl, unit_square(), sonde::minimize, {.budget = 3, .strategy = Stubborn{}}),
                      ContainsSubstring("trial 1 replaced"));
}

TEST_CASE("Every strategy spends its budget when every trial fails") {
    const sonde::Result result = sonde::optimize([](const sonde::Point&) { return std::nan(""); }, every_kind(),
                                                 sonde::minimize, each_strategy(25));
    CHECK(result.count(sonde::Trial::Status::failed) == 25);
    CHECK(all_distinct(result.trials));
}

TEST_CASE("Every strategy hands out batches, whose results may come in any order") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, each_strategy(24));
    for (int round = 0; round < 6; ++round) {
        const std::vector<sonde::Trial> batch = optimizer.ask(4);
        REQUIRE(batch.size() == 4);
        for (const std::size_t i : {2U, 0U, 3U, 1U}) optimizer.tell(batch[i], square_bowl(batch[i].point));
    }
    CHECK(all_distinct(optimizer.result().trials));
    CHECK(optimizer.result().best().value < 0.05);
}

TEST_CASE("Every strategy uses up a finite space, and keeps to a known constraint") {
    const sonde::Space space =
        sonde::Space{sonde::integer("a", 1, 5), sonde::integer("b", 1, 5)}.at_most({{"a", 1}, {"b", 1}}, 6);
    const sonde::Result result = sonde::optimize(square_bowl, space, sonde::minimize, each_strategy(50));
    CHECK(result.stop_reason == sonde::StopReason::used_up);
    CHECK(result.trials.size() == 15);
    CHECK(all_distinct(result.trials));
}

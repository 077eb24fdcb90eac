// The default search on problems that have several difficulties at once.
#include <sonde/journal.hpp>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"
#include "support/searches.hpp"

namespace {

using objectives::square;

// Conditional, mixed, and under a linear constraint and a rule.
sonde::Space beam_space() {
    using namespace sonde;
    return Space{real("width", 0, 1), real("height", 0, 1), real("rate", 1e-4, 1, log_scale),
                 categorical("shape", {"solid", "ribbed"}), integer("ribs", 1, 9).only_if("shape", {"ribbed"})}
        .at_most({{"width", 1}, {"height", 1}}, 1.2)
        .where([](const Point& x) { return std::abs(x["width"] - 0.5) > 0.05; });
}

// 0 at its best, where the measured constraint holds.
double beam_cost(const sonde::Point& x) {
    return square_bowl(x) + square(x.unit(2) - 0.25) + (x.active("ribs") ? square(x["ribs"] - 3) / 100 : 0.2);
}

// Noisy, with a measured constraint and a region that fails. The noise depends on the trial alone, so runs repeat.
sonde::Outcome beam_outcome(const sonde::Trial& trial, std::size_t objective_count) {
    const sonde::Point& x = trial.point;
    sonde::Random random(trial.id);
    std::vector<double> values{x["height"] > 0.9 ? std::nan("") : beam_cost(x) + 0.005 * random.normal(),
                               x["width"] + 0.005 * random.normal()};
    values.resize(objective_count);
    return {.values = values, .constraints = {x["width"] - 0.4}};
}

// Keeps four trials pending, tells them out of order and abandons some. At `restart`, it reopens the run's journal.
template <class Objective>
sonde::Result unruly_run(const Objective& objective, const sonde::Space& space, const sonde::Directions& directions,
                         const sonde::Options& options, std::int64_t restart = -1) {
    std::optional<sonde::Optimizer> optimizer(std::in_place, space, directions, options);
    sonde::Random random;
    for (std::int64_t turn = 0;; ++turn) {
        if (turn == restart) optimizer.emplace(space, directions, options);
        (void)optimizer->ask(4 - std::ssize(optimizer->pending()));
        const std::vector<sonde::Trial> pending = optimizer->pending();
        if (pending.empty()) return searches::unreplaced(optimizer->result());
        const sonde::Trial& trial = pending[static_cast<std::size_t>(random.below(std::ssize(pending)))];
        if (turn % 7 == 3) {
            optimizer->abandon(trial);
        } else {
            optimizer->tell(trial, objective(trial));
        }
    }
}

// The same run twice, once broken off halfway and resumed.
template <class Objective>
sonde::Result unruly_run_that_resumes(const Objective& objective, const sonde::Space& space,
                                      const sonde::Directions& directions, std::int64_t budget, std::int64_t seed) {
    CAPTURE(seed);
    const ScratchFile file;
    sonde::Result resumed =
        unruly_run(objective, space, directions, {.budget = budget, .seed = seed, .journal = sonde::Journal{file.path}},
                   budget / 2);
    CHECK(
        same_trials(resumed.trials, unruly_run(objective, space, directions, {.budget = budget, .seed = seed}).trials));
    CHECK(resumed.count(sonde::Trial::Status::done) + resumed.count(sonde::Trial::Status::failed) == budget);
    for (const sonde::Trial& trial : resumed.trials) CHECK(space.allows(trial.point));
    return resumed;
}

}  // namespace

TEST_CASE("Conditions, both kinds of constraint, noise and failures work with pending trials and a journal") {
    const auto objective = [](const sonde::Trial& trial) { return beam_outcome(trial, 1); };
    int misses = 0;
    for (std::int64_t seed = 0; seed < 5; ++seed) {
        const sonde::Result result = unruly_run_that_resumes(objective, beam_space(), sonde::minimize, 50, seed);
        misses += beam_cost(result.recommended().point) < 0.05 ? 0 : 1;
    }
    CHECK(misses <= 1);  // about 3 runs in 100 end with the wrong shape
}

TEST_CASE("So do two objectives with all of those, and on workers too") {
    const auto objective = [](const sonde::Trial& trial) { return beam_outcome(trial, 2); };
    const sonde::Directions directions{sonde::minimize, sonde::maximize};
    const sonde::Result random = searches::run(objective, beam_space(), directions, random_options(80));
    int misses = 0;
    for (std::int64_t seed = 0; seed < 5; ++seed) {
        const sonde::Result result = unruly_run_that_resumes(objective, beam_space(), directions, 40, seed);
        misses += result.hypervolume({0.5, 0}) > random.hypervolume({0.5, 0}) ? 0 : 1;
    }
    CHECK(misses <= 1);

    const sonde::Result threaded = searches::run(objective, beam_space(), directions, {.budget = 25, .workers = 4});
    CHECK(threaded.trials.size() == 25);
    CHECK(all_distinct(threaded.trials));
    CHECK(threaded.hypervolume({1, 0}) > 0);
}

TEST_CASE("Among a billion axes, one that only a constraint reads is found, with pending trials and a journal") {
    const auto objective = [](const sonde::Trial& trial) {
        return sonde::Outcome{.value = square(trial.point[123'456'789] - 0.3),
                              .constraints = {0.2 - trial.point[987'654'321]}};
    };
    const sonde::Result result = unruly_run_that_resumes(objective, sonde::Space::box(1'000'000'000, -1, 1),
                                                         sonde::minimize, 180, GENERATE(range(0, 3)));
    CHECK(result.best().value < 1e-5);
    CHECK(result.model().parameters() == std::vector<std::int64_t>{123'456'789, 987'654'321});
}

TEST_CASE("A few integer and log-scaled axes among 200 are found, though the first trial fails") {
    std::vector<sonde::Parameter> parameters;
    for (int i = 0; i < 200; ++i) {
        const std::string name = 'p' + std::to_string(i);
        parameters.push_back(i % 2 == 0 ? sonde::integer(name, 0, 20) : sonde::real(name, 1e-6, 1, sonde::log_scale));
    }
    const auto objective = [](const sonde::Trial& trial) {
        const sonde::Point& x = trial.point;
        return trial.id == 0 ? std::nan("") : square(x[40] - 6) / 100 + square(std::log10(x[151]) + 2);
    };
    const sonde::Result result =
        searches::run(objective, parameters, sonde::minimize, {.budget = 80, .seed = GENERATE(range(0, 4))});
    CHECK(result.best().value < 1e-4);
}

TEST_CASE("Budgets of up to three are spent exactly, at any size and for several objectives") {
    const std::int64_t budget = GENERATE(0, 1, 2, 3), size = GENERATE(1, 30, 1'000'000'000);
    const auto objective = [](const sonde::Point& x) { return std::array{x[0], square(x[0])}; };
    const sonde::Result result = searches::run(objective, sonde::Space::box(size, -1, 1),
                                               {sonde::minimize, sonde::minimize}, {.budget = budget});
    CHECK(std::ssize(result.trials) == budget);
    CHECK(result.pareto_front().empty() == (budget == 0));
}

TEST_CASE("Values and constraints at either end of the doubles' range are searched like any others") {
    const double scale = GENERATE(1e-308, 1e308);
    const auto objective = [&](const sonde::Point& x) {
        return sonde::Outcome{.value = scale * square_bowl(x), .constraints = {scale * (x[0] - 0.2)}};
    };
    const sonde::Result result = searches::run(objective, unit_square(), sonde::minimize, {.budget = 40});
    CHECK_THAT(square_bowl(result.recommended().point), WithinAbs(0.01, 1e-4));
}

TEST_CASE("A constant constraint or second objective doesn't hinder the search") {
    const double constant = GENERATE(-1.0, 0.0);
    const auto objective = [&](const sonde::Point& x) {
        return sonde::Outcome{.values = {square_bowl(x), constant}, .constraints = {constant}};
    };
    const sonde::Result result =
        searches::run(objective, unit_square(), {sonde::minimize, sonde::maximize}, {.budget = 30});
    CHECK(result.pareto_front().at(0).value < 1e-4);
}

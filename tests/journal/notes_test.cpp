// The default search resumes from its notes, and does without them.
#include <regex>
#include <sonde/journal.hpp>

#include "support/catch.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"
#include "support/searches.hpp"

namespace notes_test {

using sonde::minimize;
using sonde::Space;

// A run in which each ask comes from a new optimizer on the journal.
template <class Objective>
sonde::Result reopened_each_time(const Objective& objective, const Space& space, sonde::Options options) {
    const ScratchFile file;
    options.journal = sonde::Journal{file.path};
    while (true) {
        sonde::Optimizer optimizer(space, minimize, options);
        const std::optional<sonde::Trial> trial = optimizer.ask();
        if (!trial) return optimizer.result();
        optimizer.tell(*trial, objective(*trial));
    }
}

TEST_CASE("A run that is resumed at every trial equals an unbroken one") {
    const auto [size, noise] =
        GENERATE(table<std::int64_t, double>({{3, 0}, {3, 0.05}, {30, 0}, {30, 1e-3}, {1'000'000'000, 0}}));
    const auto objective = [deviation = noise](const sonde::Trial& trial) {
        return square_bowl(trial.point) + deviation * sonde::Random(trial.id).normal();
    };
    const Space space = Space::box(size, 0, 1);
    const sonde::Options options{.budget = size > 30 ? 60 : 45};
    CHECK(same_trials(reopened_each_time(objective, space, options).trials,
                      searches::run(objective, space, minimize, options).trials));
}

TEST_CASE("So does one from a starting point in a large box") {
    const auto objective = [](const sonde::Trial& trial) { return square_bowl(trial.point); };
    const Space space = Space::box(1001, 0, 1);
    const sonde::Options options{.budget = 20, .starting_points = {std::vector<double>(1001, 0.9)}};
    CHECK(same_trials(reopened_each_time(objective, space, options).trials,
                      searches::run(objective, space, minimize, options).trials));
}

TEST_CASE("Resuming the default search replays none of its suggestions") {
    std::int64_t checks = 0;
    const Space space = unit_square().where([&](const sonde::Point&) { return ++checks > 0; });
    const ScratchFile file;
    sonde::optimize(square_bowl, space, minimize, {.budget = 60, .journal = sonde::Journal{file.path}});
    const std::int64_t of_the_run = std::exchange(checks, 0);
    CHECK(sonde::Optimizer(space, minimize, {.journal = sonde::Journal{file.path}}).ask());
    CHECK(checks < of_the_run / 10);
}

TEST_CASE("A journal whose notes are missing or damaged resumes, and loses no trial") {
    const std::vector<std::pair<std::string, std::string>> damages{
        {R"(,"note":\{[^}]*\})", ""},
        {R"("step":"[a-z]*")", R"("step":"from a later release")"},
        {R"re((_fit|frame)":\[[^\]]*\])re", R"($1":[1e308,-1e308,0.5])"},
        {R"(,-?[0-9]+\.[0-9]{3},)", ",-1e300,"},
        {R"re("(base|cut)":[0-9]+)re", R"("$1":9000000000000000000)"},
    };
    const auto& [pattern, replacement] = damages[GENERATE(range(std::size_t{0}, std::size_t{5}))];
    CAPTURE(pattern);
    const Space space = Space::box(14, 0, 1);
    const ScratchFile file;
    const sonde::Result first =
        sonde::optimize(square_bowl, space, minimize, {.budget = 25, .journal = sonde::Journal{file.path}});
    const std::string damaged = std::regex_replace(file.read(), std::regex(pattern), replacement);
    REQUIRE(damaged != file.read());
    file.write(damaged);
    sonde::Result resumed =
        searches::run(square_bowl, space, minimize, {.budget = 70, .journal = sonde::Journal{file.path}});
    CHECK(resumed.recommended().value < 1e-6);
    resumed.trials.resize(25);
    CHECK(same_trials(resumed.trials, first.trials));
}

TEST_CASE("The default search goes on from another strategy's trials among a billion parameters") {
    const sonde::Strategy strategy = GENERATE(sonde::Strategy(sonde::Rembo{}), sonde::Strategy(sonde::RandomSearch{}));
    const Space space = Space::box(1'000'000'000, 0, 1);
    const ScratchFile file;
    sonde::optimize(square_bowl, space, minimize,
                    {.budget = 10, .strategy = strategy, .journal = sonde::Journal{file.path}});
    const sonde::Result result =
        searches::run(square_bowl, space, minimize, {.budget = 80, .journal = sonde::Journal{file.path}});
    CHECK(result.best().value < 1e-6);
    CHECK(sonde::load_journal(file.path).best().point[1] == result.best().point[1]);
}

TEST_CASE("Inside a user's own strategy, the default search takes the same points") {
    struct Wrapper {
        sonde::Search start(const sonde::Task& task) const {
            return [inner = sonde::Auto{}.start(task)](const sonde::History& history) { return inner(history); };
        }
    };
    const auto objective = [](const sonde::Trial& trial) { return square_bowl(trial.point); };
    const Space space = Space::box(20, 0, 1);
    CHECK(same_trials(reopened_each_time(objective, space, {.budget = 20, .strategy = Wrapper{}}).trials,
                      searches::run(objective, space, minimize, {.budget = 20}).trials));
}

}  // namespace notes_test

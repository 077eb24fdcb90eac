// Limits whose bounds change during a run.
#include <sonde/csv.hpp>
#include <sonde/journal.hpp>

#include "support/refusal.hpp"
#include "support/reports.hpp"

namespace {

sonde::Outcome gain_outcome(const sonde::Point& x, double least) {
    return {.value = x[0] + std::pow(x[1] - 0.5, 2),
            .constraints = {x[1] - 2},
            .limits = {sonde::at_least("gain", 100 * x[0], least)}};
}

sonde::Result gain_run(const ScratchFile& file, double least, sonde::Options options) {
    options.journal = sonde::Journal{file.path};
    return sonde::optimize([&](const sonde::Point& x) { return gain_outcome(x, least); }, unit_square(),
                           sonde::minimize, options);
}

template <class Least>
bool judged_by(const sonde::Result& result, const Least& least) {
    return std::ranges::all_of(result.trials, [&](const sonde::Trial& trial) {
        const sonde::Point& x = trial.point;
        return trial.limits == gain_outcome(x, least(x)).limits &&
               trial.constraints == std::vector{x[1] - 2, least(x) - 100 * x[0]};
    });
}

}  // namespace

TEST_CASE("A limit that is tightened or loosened holds for every trial, and the search follows it") {
    using namespace sonde;
    const ScratchFile file;
    std::int64_t budget = 0;
    for (const double least : {30.0, 60.0, 10.0, 30.0}) {
        CAPTURE(least);
        const std::string before = file.read();
        const Result result = gain_run(file, least, {.budget = budget += 20});
        CHECK(judged_by(result, [&](const Point&) { return least; }));
        CHECK_THAT(result.best().reading("gain"), WithinAbs(least + 0.5, 0.5));
        CHECK_THAT(100 * result.recommended().point[0], WithinAbs(least + 0.5, 0.5));
        CHECK(same_trials(load_journal(file.path).trials, result.trials));
        CHECK((file.read().starts_with(before) && occurrences(file.read(), "\n") == 2 + 2 * budget));
    }
    CHECK_THAT(report_of(gain_run(file, 55, {.budget = budget + 1})), ContainsSubstring("<td>at least 55</td>"));
}

TEST_CASE("A run whose limit has moved resumes as it would have gone on") {
    using namespace sonde;
    for (const Strategy& strategy : {Strategy(Auto{}), Strategy(Bayes{})}) {
        const ScratchFile unbroken, broken;
        const auto run = [&](const ScratchFile& file, int stint) {
            std::optional<Optimizer> optimizer;
            for (int k = 0; k < 24; ++k) {
                if (k % stint == 0) optimizer.reset();
                if (!optimizer)
                    optimizer.emplace(unit_square(), minimize,
                                      Options{.strategy = strategy, .journal = Journal{file.path}});
                const Trial trial = optimizer->ask().value();
                optimizer->tell(trial, gain_outcome(trial.point, k < 15 ? 30 : 60));
            }
        };
        run(unbroken, 24);
        run(broken, 1);
        CHECK(broken.read() == unbroken.read());
    }
}

TEST_CASE("A target is reached only by the latest bounds, which a correction or a retraction may set") {
    using namespace sonde;
    Optimizer optimizer(unit_square(), minimize, {.target = 0.45});
    for (const double x : {0.4, 0.7, 0.9}) optimizer.add({x, 0.5}, gain_outcome(Point(unit_square(), {x, 0.5}), 30));
    CHECK(optimizer.stop_reason() == StopReason::target);
    optimizer.correct(2, gain_outcome(Point(unit_square(), {0.9, 0.5}), 60));
    optimizer.amend(0, {{"x1", 0.4}});
    CHECK((optimizer.stop_reason() == StopReason::none && optimizer.result().best().id == 1));
    CHECK_THAT((std::ostringstream() << optimizer.result()).str(), ContainsSubstring("judged anew      2, "));
    optimizer.retract(2);
    CHECK((optimizer.stop_reason() == StopReason::target && optimizer.result().best().id == 0));
}

TEST_CASE("Bounds that are computed for each trial stay its own") {
    using namespace sonde;
    using Least = double (*)(const Point&);
    const Least smooth = [](const Point& x) { return 20 + 30 * x[1]; };
    const Least stepped = [](const Point& x) { return x[1] < 0.5 ? 20.0 : 50.0; };
    for (const Least least : {smooth, stepped}) {
        const ScratchFile file;
        for (int k = 0; k < 20; ++k) {
            Optimizer optimizer(unit_square(), minimize, {.journal = Journal{file.path}});
            const Trial trial = optimizer.ask().value();
            optimizer.tell(trial, gain_outcome(trial.point, least(trial.point)));
        }
        CHECK(judged_by(load_journal(file.path), least));
    }
    Optimizer seldom(unit_square(), minimize);
    for (const double x1 : {0.1, 0.2, 0.7, 0.3}) {
        const Point x(unit_square(), {0.3, x1});
        seldom.add(x, gain_outcome(x, stepped(x)));
    }
    CHECK(judged_by(seldom.result(), stepped));

    // One step looks like a change of mind, but one call of optimize() has one objective.
    const auto objective = [&](const Point& x) { return gain_outcome(x, stepped(x)); };
    const ScratchFile file;
    Options options{.budget = 4, .starting_points = {{0.3, 0.1}, {0.3, 0.2}, {0.6, 0.7}, {0.6, 0.8}}};
    options.journal = Journal{file.path};
    for (int run = 0; run < 2; ++run) CHECK(judged_by(optimize(objective, unit_square(), minimize, options), stepped));
    CHECK(judged_by(load_journal(file.path), stepped));
}

TEST_CASE("A late result, a mended value and a few quick changes leave the latest bounds in force") {
    using namespace sonde;
    Optimizer optimizer(unit_square(), minimize, random_options(100));
    const auto run = [&](int count, double least) {
        for (const Trial& trial : optimizer.ask(count)) optimizer.tell(trial, gain_outcome(trial.point, least));
    };
    const auto holds = [&](double least) { return judged_by(optimizer.result(), [&](const Point&) { return least; }); };
    run(8, 30);
    const Trial late = optimizer.ask().value();
    run(3, 60);
    optimizer.tell(late, gain_outcome(late.point, 30));
    CHECK(holds(60));

    Outcome mended = gain_outcome(optimizer.result().trials[2].point, 30);
    mended.value += 1;
    optimizer.correct(2, mended);
    CHECK(holds(60));

    run(1, 65);
    run(1, 70);
    run(2, 75);
    CHECK(holds(75));
}

TEST_CASE("New bounds in the Columns hold at once, for old results and for a sheet") {
    using namespace sonde;
    const ScratchFile file, old("x0,x1,value,gain\n0.4,0,1,40\n0.7,0,2,70\n");
    const auto columns = [](double least) { return Columns{.limits = {{.name = "gain", .at_least = least}}}; };
    const auto best_with = [&](double least) {
        const Options options{.earlier_results = read_csv(old.path, unit_square(), columns(least)),
                              .journal = Journal{file.path}};
        return Optimizer(unit_square(), minimize, options).result().best().value;
    };
    for (const double least : {30.0, 60.0, 30.0}) CHECK(best_with(least) == (least == 30 ? 1 : 2));
    const std::string saved = file.read();
    CHECK((best_with(30) == 1 && file.read() == saved && load_journal(file.path).trials.size() == 2));

    Optimizer optimizer(unit_square(), minimize, {.journal = Journal{file.path}});
    optimizer.ask();
    const ScratchFile sheet("trial,x0,x1,value,gain\n2,,,3,90\n,1,1,4,95\n");
    for (const double least : {30.0, 80.0, 30.0}) {
        CHECK(read_sheet(optimizer, sheet.path, columns(least)).outdated.empty());
        CHECK(optimizer.result().best().value == (least == 30 ? 1 : 3));
    }
    CHECK(optimizer.result().trials.size() == 4);
}

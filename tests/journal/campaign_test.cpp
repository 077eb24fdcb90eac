// Mends and changes of space in a journal. Release 0.1.0 wrote the fixture here, and it never changes.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sonde/journal.hpp>
#include <sstream>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"

namespace {

std::string released_journal() {
    const std::string here = __FILE__;
    return contents_of(here.substr(0, here.rfind('/') + 1) + "release_0_1_0.jsonl");
}

sonde::Space released_space() {
    using namespace sonde;
    return {real("heat", 30, 80, step(5)), real("time", 1, 10), categorical("solvent", {"water", "ethanol"})};
}

sonde::Space later_space() {
    using namespace sonde;
    return {real("stir", 0, 1).formerly(0.5), real("heat", 52, 120, step(2)), real("time", 1, 10),
            categorical("solvent", {"acetone", "water"})};
}

sonde::Optimizer reopened(const ScratchFile& file, const sonde::Space& space, sonde::Options options = {},
                          bool adapt = false) {
    options.seed = 3;
    options.journal = sonde::Journal{.path = file.path, .adapt = adapt};
    return {space, sonde::maximize, options};
}

double campaign_yield(const sonde::Point& x) { return 90 - std::pow(x["heat"] - 70, 2) / 100 - x["time"]; }

// Step `k` of a campaign with every kind of event. Each can be taken twice, as it is by a program that was killed.
constexpr int campaign_steps = 24;
void take_campaign_step(sonde::Optimizer& optimizer, int k) {
    using namespace sonde;
    const std::int64_t id = k / 2;
    if (k % 2 == 0) {
        if (std::ssize(optimizer.result().trials) == id) id % 4 == 3 ? optimizer.ask({{"time", 2}}) : optimizer.ask();
        if (id % 5 == 1) optimizer.amend(id, {{"heat", 62.5 + static_cast<double>(k)}});
        return;
    }
    const Trial trial = optimizer.result().trials.at(static_cast<std::size_t>(id));
    const auto outcome = [&](double value) {
        return Outcome{.value = value, .limits = {at_most("t", trial.point["time"], 8)}, .metrics = {{"k", k}}};
    };
    if (trial.pending()) optimizer.tell(id, outcome(id % 3 == 0 ? 815 : campaign_yield(trial.point)));
    if (id % 3 == 0) optimizer.correct(id, outcome(campaign_yield(trial.point)));
    if (id % 6 == 4 && !trial.retracted()) optimizer.retract(id);
}

// From step `first` on, with a new optimizer every `stint` steps. The space changes half way.
void run_campaign(
    const ScratchFile& file, const sonde::Options& options, int first, int stint,
    const std::function<void(int)>& after_step = [](int) {}) {
    std::optional<sonde::Optimizer> optimizer;
    for (int k = first; k < campaign_steps; ++k) {
        if (!optimizer || k % stint == 0) {
            optimizer.reset();
            optimizer.emplace(reopened(file, k < campaign_steps / 2 ? released_space() : later_space(), options, true));
        }
        take_campaign_step(*optimizer, k);
        after_step(k);
    }
}

}  // namespace

TEST_CASE("A journal of release 0.1.0 goes on as version 1, until it holds something new") {
    using namespace sonde;
    const std::string raise = "{\"event\":\"version\",\"version\":2}\n";
    const std::vector<std::function<void(Optimizer&)>> news{
        [](Optimizer& run) { run.correct(0, 81.5); },
        [](Optimizer& run) { run.amend(11, {{"heat", 65}}); },
        [](Optimizer& run) { run.retract_failed(); },
        [](Optimizer& run) { run.tell(11, Outcome{.value = 1, .deviation = 1}); },
        [](Optimizer& run) { run.tell(11, Outcome{.value = 1, .metrics = {{"colour", 1}}}); },
        [](Optimizer& run) { run.add(Settings::as_run(Point::as_run(released_space(), {62, 1, 0})), 1); }};
    for (const auto& something_new : news) {
        const ScratchFile file(released_journal());
        Optimizer optimizer = reopened(file, released_space(), {.earlier_results = {{{50, 2, 0}, 815}}});
        REQUIRE((optimizer.result().trials.size() == 13 && optimizer.pending().size() == 2));
        optimizer.tell(12, 80);
        optimizer.ask({{"time", 2}});
        const std::string plain = file.read();
        CHECK((plain.starts_with(released_journal()) && !plain.contains(raise)));
        something_new(optimizer);
        CHECK(file.read().starts_with(plain + raise));
        CHECK(same_trials(load_journal(file.path).trials, optimizer.result().trials));
    }
    const ScratchFile file;
    const Space layered{integer("n", 1, 3), boolean("b").only_if_at_least("n", 2)};
    reopened(file, layered);
    CHECK_THAT(file.read(), ContainsSubstring("\"version\":2"));
    CHECK(load_journal(file.path).task.space.matches(layered));
}

TEST_CASE("An earlier result that changes in the program is a conflict, until it is corrected") {
    using namespace sonde;
    const ScratchFile file(released_journal());
    const auto with = [&](double value) {
        return reopened(file, released_space(), {.earlier_results = {{{50, 2, 0}, value}}});
    };
    check_refused([&] { return with(81.5); }, {"is 81.5", "as 815", "correct(0, "});
    check_refused([&] { reopened(file, released_space()).add({50, 2, 0}, 81.5); }, {"correct(0, "});
    CHECK(file.read() == released_journal());
    reopened(file, released_space()).correct(0, 81.5);
    for (const double value : {815.0, 81.5}) {
        const Result result = with(value).result();
        CHECK((result.trials.size() == 13 && result.trials[0].value == 81.5));
    }
    with(81.5).add({50, 2, 0}, 82);
    CHECK(load_journal(file.path).trials.size() == 14);
}

TEST_CASE("A journal adapts to a changed space, and every trial keeps its id") {
    using namespace sonde;
    const ScratchFile file(released_journal());
    const Result before = load_journal(file.path);
    const Space space = later_space().where([](const Point& x) { return x["time"] > 2; });
    check_refused([&] { return reopened(file, space); }, {".adapt = true"});
    const auto refused = [&](const Space& other, const std::string& part) {
        check_refused([&] { return reopened(file, other, {}, true); }, {part});
    };
    refused({space[1], space[2], space[3], real("stir", 0, 1)}, ".formerly(value)");
    refused({space[1], space[3]}, "\"time\" is gone");
    refused({space[1], space[2], real("solvent", 0, 1)}, "numbers and labels");
    CHECK(file.read() == released_journal());

    const Result after = reopened(file, space, {}, true).result();
    const std::string adapted = file.read();
    for (const Result& result : {after, load_journal(file.path), reopened(file, space).result()}) {
        REQUIRE(result.trials.size() == before.trials.size());
        for (std::size_t id = 0; id < before.trials.size(); ++id) {
            const Trial &was = before.trials[id], &is = result.trials[id];
            CHECK((is.status == was.status && is.values == was.values && is.point["stir"] == 0.5));
            CHECK((is.point["heat"] == was.point["heat"] && is.point.label("solvent") == was.point.label("solvent")));
            CHECK(is.outside == (was.point["heat"] < 52 || was.point["time"] <= 2 || was.point["solvent"] == 1));
        }
    }
    CHECK(file.read() == adapted);
    refused({real("stir", 0, 1).formerly(0.6), space[1], space[2], space[3]}, "formerly 0.5");

    // The pending trials lie outside now, so the objective must not see them.
    const auto checked = [&](const Point& x) {
        return space.allows(x) && x.on_grid() ? campaign_yield(x) : throw UsageError("outside");
    };
    const Result more = optimize(checked, space, maximize, {.budget = 14, .seed = 3, .journal = Journal{file.path}});
    CHECK(more.count(Trial::Status::done) == 14);
    const Space back{space[0], released_space()[0], space[2], released_space()[2]};
    CHECK(reopened(file, back, {}, true).result().best().value == 815);
}

TEST_CASE("A campaign that is resumed at every step equals an unbroken one") {
    using namespace sonde;
    for (const Strategy& strategy : {Strategy(Auto{}), Strategy(Bayes{}), Strategy(RememberingSearch{})}) {
        const ScratchFile broken, unbroken;
        run_campaign(broken, {.strategy = strategy}, 0, 1);
        run_campaign(unbroken, {.strategy = strategy}, 0, campaign_steps / 2);
        CHECK(broken.read() == unbroken.read());
    }
}

TEST_CASE("SIGKILL at random moments of a campaign loses no event") {
    const sonde::Options options{.strategy = RememberingSearch{}};
    const ScratchFile unbroken, file;
    run_campaign(unbroken, options, 0, campaign_steps / 2);
    sonde::Random random(4);
    for (int kills = 0, next = 0; kills < 150 || next > 0; ++kills) {
        std::array<int, 2> ends{};
        REQUIRE(pipe(ends.data()) == 0);
        const pid_t child = fork();
        REQUIRE(child >= 0);
        const auto report = [&](int k) { return write(ends[1], &k, sizeof k); };
        if (child == 0) {
            report(next - 1);
            [&]() noexcept { run_campaign(file, options, next, campaign_steps / 2, report); }();
            _exit(0);
        }
        close(ends[1]);
        // A step that has returned is never taken again, so the files differ if it was lost.
        for (int k = 0, count = 0; read(ends[0], &k, sizeof k) > 0; next = k + 1) {
            if (count++ > 0) continue;
            std::this_thread::sleep_for(std::chrono::microseconds(std::llround(std::pow(3e4, random.uniform()))));
            kill(child, SIGKILL);
        }
        close(ends[0]);
        int status = 0;
        waitpid(child, &status, 0);
        REQUIRE((status == 0 || WTERMSIG(status) == SIGKILL));
        if (next < campaign_steps) continue;
        REQUIRE(file.read() == unbroken.read());
        file.write("");
        next = 0;
    }
}

TEST_CASE("A journal that is replaced or edited during a run is an error at the next write") {
    for (const bool in_place : {false, true}) {
        const ScratchFile file;
        sonde::Optimizer optimizer = reopened(file, released_space());
        optimizer.ask(2);
        const ScratchFile copy(file.read());
        in_place ? file.write(' ' + copy.read()) : void(std::rename(copy.path.c_str(), file.path.c_str()));
        check_refused<sonde::JournalError>([&] { optimizer.tell(0, 1); }, {"while this run had it open", "correct()"});
        CHECK(sonde::load_journal(file.path).trials.size() == 2);
    }
}

TEST_CASE("A run with a tolerance stops at the same trial when it is resumed") {
    using namespace sonde;
    const ScratchFile file;
    const Result unbroken = optimize(square_bowl, unit_square(), minimize, {.tolerance = 1e-3});
    Result resumed;
    Options options{.journal = Journal{file.path}, .tolerance = 1e-3};
    options.callback = [](const Trial& trial) { return trial.id % 7 == 6 ? Verdict::stop : Verdict::proceed; };
    for (int stint = 0; stint < 30; ++stint) resumed = optimize(square_bowl, unit_square(), minimize, options);
    CHECK(resumed.stop_reason == StopReason::converged);
    CHECK(same_trials(resumed.trials, unbroken.trials));
}

TEST_CASE("A value that a new condition hides is back when the condition goes") {
    using namespace sonde;
    const ScratchFile file;
    const Parameter layers = integer("layers", 1, 3), width = real("width", 0, 1);
    reopened(file, {layers, width}).add({1, 0.25}, 1.0);
    reopened(file, {layers, width.only_if_at_least("layers", 2)}, {}, true).correct(0, 2.0);
    reopened(file, {layers, width.only_if_at_least("layers", 3)}, {}, true);
    CHECK(reopened(file, {layers, width.formerly(0.5)}, {}, true).result().trials[0].point["width"] == 0.25);
    CHECK(load_journal(file.path).trials[0].point["width"] == 0.25);
}

TEST_CASE("A label can go together with its own parameters, and come back with them") {
    using namespace sonde;
    const ScratchFile file;
    const Parameter model = categorical("model", {"linear", "kernel", "tree"});
    const Space whole{model, integer("depth", 1, 9).only_if("model", {"tree"})};
    reopened(file, whole, {.starting_points = {{2, 7}}}).ask();
    reopened(file, Space{categorical("model", {"linear", "kernel"})}, {}, true).tell(0, 1.0);
    CHECK(load_journal(file.path).trials[0].outside);
    check_refused([&] { return reopened(file, Space{model}, {}, true); }, {"\"depth\" is gone"});
    CHECK(reopened(file, whole, {}, true).result().best().point["depth"] == 7);
    CHECK(load_journal(file.path).best().point["depth"] == 7);
}

TEST_CASE("A run that has converged goes on when its space grows, and so does one from earlier results") {
    using namespace sonde;
    const ScratchFile file;
    const auto wells = [](const Point& x) { return std::min(std::pow(x[0] - 3, 2), std::pow(x[0] - 13, 2) * 4 - 10); };
    const Options options{.budget = 400, .journal = Journal{.path = file.path, .adapt = true}, .tolerance = 0.1};
    const Result narrow = optimize(wells, {{0, 10}}, minimize, options);
    REQUIRE(narrow.stop_reason == StopReason::converged);
    const Space wide{{0, 14}};
    CHECK(optimize(wells, wide, minimize, options).best().value < -9.9);
    CHECK(
        optimize(wells, wide, minimize, {.earlier_results = warm_start(narrow, wide), .tolerance = 0.1}).best().value <
        -9.9);
}

TEST_CASE("A changed metric, a tightened limit and impossible conditions are each named") {
    using namespace sonde;
    const ScratchFile file;
    const auto open_with = [&](double area) {
        return Optimizer(unit_square(), minimize,
                         {.earlier_results = {{{0.5, 0.5}, Outcome{.value = 1, .metrics = {{"area", area}}}}},
                          .journal = Journal{file.path}});
    };
    open_with(70);
    check_refused([&] { open_with(7); }, {"area 7,", "area 70", "correct("});

    Optimizer optimizer(unit_square().at_most({{"x0", 1}, {"x1", 1}}, 0.5), minimize);
    CHECK_FALSE(optimizer.ask({{"x0", 0.9}}));
    optimizer.tell(*optimizer.ask(), Outcome{.value = 1, .limits = {at_least("gain", 6, 5)}});
    optimizer.tell(*optimizer.ask(), Outcome{.value = 2, .limits = {at_least("gain", 8, 7)}});
    CHECK(optimizer.result().best().value == 2);
    optimizer.tell(*optimizer.ask(), Outcome{.value = 3, .limits = {at_least("gain", 9, 7.5)}});
    CHECK_THAT((std::ostringstream() << optimizer.result()).str(), ContainsSubstring("needs gain at least 7.5"));
}

TEST_CASE("A reading with a huge deviation counts for nothing") {
    using namespace sonde;
    const auto objective = [](const Trial& trial) {
        return Outcome{.value = square_bowl(trial.point), .deviation = trial.id == 2 ? 1e160 : 1e-3};
    };
    CHECK(square_bowl(optimize(objective, unit_square(), minimize, {.budget = 25}).recommended().point) < 0.01);
}

// Reports, costs and fidelity in a journal.
#include <sonde/journal.hpp>
#include <sonde/journal/log.hpp>

#include "support/refusal.hpp"
#include "support/scratch_file.hpp"
#include "support/training.hpp"

namespace {

// A new optimizer takes each trial of the run.
template <class Evaluate>
void check_resumes_exactly(const sonde::Space& space, sonde::Options options, const Evaluate& evaluate) {
    sonde::Optimizer unbroken(space, sonde::minimize, options);
    while (const std::optional<sonde::Trial> trial = unbroken.ask()) evaluate(unbroken, *trial);
    const ScratchFile file;
    options.journal = sonde::Journal{file.path};
    while (true) {
        sonde::Optimizer optimizer(space, sonde::minimize, options);
        const std::optional<sonde::Trial> trial = optimizer.ask();
        if (!trial) break;
        evaluate(optimizer, *trial);
    }
    const sonde::Result loaded = sonde::load_journal(file.path);
    CHECK(loaded.trials.size() > 15);
    CHECK(same_trials(loaded.trials, unbroken.result().trials));
    CHECK(loaded.best().id == unbroken.result().best().id);
    CHECK(file.read().contains("\"version\":3"));
}

}  // namespace

TEST_CASE("A run with reports resumes exactly") {
    check_resumes_exactly(
        unit_square(), {.cost_limit = 12 * training_steps}, [](sonde::Optimizer& optimizer, const sonde::Trial& trial) {
            sonde::Verdict verdict = sonde::Verdict::proceed;
            const double value = train_on_bowl(trial.point, [&](double step, double reading) {
                return verdict = optimizer.report(trial, step, trial.id == 3 && step == 2 ? std::nan("") : reading);
            });
            if (verdict == sonde::Verdict::proceed) optimizer.tell(trial, value);
        });
}

TEST_CASE("A run with a fidelity and costs resumes exactly") {
    check_resumes_exactly(meshed_square(), {.cost_limit = 8},
                          [](sonde::Optimizer& optimizer, const sonde::Trial& trial) {
                              optimizer.tell(trial, meshed_bowl(trial.point));
                          });
}

TEST_CASE("A trial that was interrupted may go on from its last step, or begin again") {
    const ScratchFile file;
    sonde::Options options = random_options(5);
    options.journal = sonde::Journal{file.path};
    {
        sonde::Optimizer optimizer(unit_square(), sonde::minimize, options);
        for (const sonde::Trial& trial : optimizer.ask(2))
            for (int step = 1; step <= 3; ++step) optimizer.report(trial, step, 10 - step);
        optimizer.amend(1, {{"x0", 0.5}});
    }
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, options);
    optimizer.report(0, 4, 6);
    optimizer.report(1, 1, 20);
    check_refused([&] { return optimizer.report(1, 1, 20); }, {"steps must increase"});
    const sonde::Result loaded = sonde::load_journal(file.path);
    CHECK(loaded.trials[0].curve == std::vector<sonde::CurvePoint>{{1, 9}, {2, 8}, {3, 7}, {4, 6}});
    CHECK(loaded.trials[1].curve == std::vector<sonde::CurvePoint>{{1, 20}});
}

TEST_CASE("A version 3 journal opens") {
    const sonde::Result result =
        sonde::load_journal(std::filesystem::path(__FILE__).replace_filename("version3.jsonl").string());
    REQUIRE(result.trials.size() == 4);
    CHECK(result.best().id == 0);
    CHECK(result.best().curve == std::vector<sonde::CurvePoint>{{1, 0.9}, {2, 0.5}});
    CHECK((result.trials[1].done() && !result.trials[1].point.full_fidelity()));
    CHECK((result.trials[2].stopped() && std::isnan(result.trials[2].curve[1].value)));
    CHECK(result.trials[3].failed());
    CHECK(result.cost() == 12 + 1 + 2 + 4);
}

TEST_CASE("A journal stops handing out trials while it has room for those that are pending") {
    constexpr std::int64_t limit = 64'000;
    const ScratchFile file;
    sonde::Options options = random_options();
    options.journal = [&](const sonde::Task& task) {
        return std::make_unique<sonde::detail::JournalLog>(file.path, false, false, task, limit);
    };
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, options);
    const sonde::Outcome outcome{.residuals = std::vector<double>(100, 1.0 / 3)};
    const sonde::Trial slow = optimizer.ask().value();
    const auto fill = [&] {
        for (int i = 0; i < 100; ++i) optimizer.tell(optimizer.ask().value(), outcome);
    };
    check_refused<sonde::JournalError>(fill, {"has reached its limit"});
    optimizer.tell(slow, 0.5);
    CHECK(std::ssize(file.read()) <= limit);
    CHECK(same_trials(sonde::load_journal(file.path).trials, optimizer.result().trials));
}

TEST_CASE("The cost that a trial last reported is its cost, however it ends") {
    using namespace sonde;
    const ScratchFile file;
    const Options options{.journal = Journal{file.path}, .cost_limit = 1e6};
    {
        Optimizer optimizer(unit_square(), minimize, options);
        for (const Trial& trial : optimizer.ask(3)) optimizer.report(trial, 1, 5, 300);
    }
    Optimizer optimizer(unit_square(), minimize, options);
    optimizer.tell(0, 4);
    optimizer.fail(1);
    optimizer.tell(2, Outcome{.value = 4, .cost = 350});
    CHECK((optimizer.result().cost() == 950 && load_journal(file.path).cost() == 950));
}

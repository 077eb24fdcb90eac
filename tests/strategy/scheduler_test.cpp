// The choice among the kinds of step, and the record that it goes by.
#include <sonde/strategy/auto/scheduler.hpp>

#include "support/catch.hpp"

namespace scheduler_test {

using namespace sonde::detail;
using Step = sonde::Note::Step;

const Tuning tuning;

// The share of 2,000 trials that each kind gets, if nothing else changes.
ByStep<double> shares(Standings standings, const Outlook& outlook) {
    ByStep<double> all;
    for (int trial = 0; trial < 2000; ++trial) {
        const Step step = schedule(standings, outlook, tuning).at(0);
        all[step] += 1.0 / 2000;
        standings[step].waited = 0;
        for (Standing& standing : standings.all) ++standing.waited;
    }
    return all;
}

TEST_CASE("Blind steps have a share however well the others do, and it grows in a stall") {
    const Outlook outlook{.refinement = Step::local};
    const ByStep<double> thriving = shares({}, outlook), stalled = shares({{}, 200}, outlook);
    CHECK(thriving[Step::uniform] > 0.005);
    CHECK(thriving[Step::uniform] + thriving[Step::mutation] < 0.05);
    CHECK(stalled[Step::uniform] > 0.15);
    CHECK(stalled[Step::global] + stalled[Step::local] > 0.3);
}

TEST_CASE("Local steps lose their share as they miss or promise less, but never all of it") {
    const Outlook outlook{.refinement = Step::local};
    Standings missing, spent;
    missing[Step::local].misses = 100;
    spent[Step::local].promise = 1e-14;
    CHECK(shares({}, outlook)[Step::local] > 0.7);
    CHECK(shares(missing, outlook)[Step::local] < 0.5);
    CHECK(shares(spent, outlook)[Step::local] < 0.02);
    CHECK(shares(spent, outlook)[Step::local] > 0);
}

TEST_CASE("A kind of step that has nothing to do is not scheduled") {
    const ByStep<double> plain = shares({}, {});
    for (const Step step : {Step::local, Step::flank, Step::probe, Step::replicate}) CHECK(plain[step] == 0);
    const ByStep<double> busy = shares({}, {.refinement = Step::flank, .noise_odds = 1, .has_idle = true});
    for (const Step step : {Step::flank, Step::probe, Step::replicate}) CHECK(busy[step] > 0.005);
    CHECK(busy[Step::local] == 0);

    Standings waiting;
    waiting[Step::replicate].pending = true;
    CHECK(shares(waiting, {.noise_odds = 1, .noise_urgent = true})[Step::replicate] == 0);
}

TEST_CASE("The record counts misses and stalls, and is the same however often it is read") {
    const sonde::Task task{.space = {{0, 1}}, .directions = {sonde::maximize}};
    sonde::History history;
    TrackRecord often;
    const auto tell = [&](Step step, double value) {
        const sonde::Trial trial{.id = history.size(),
                                 .point = sonde::Point(task.space, {0.5}),
                                 .note = std::make_shared<const sonde::Note>(sonde::Note{.step = step})};
        history.record(trial);
        history.record(concluded(trial, {.value = value}));
        const Standings standings = often.read(history, task, tuning), once = TrackRecord().read(history, task, tuning);
        CHECK(standings.stall == once.stall);
        CHECK(standings[step].misses == once[step].misses);
        CHECK(standings[Step::local].promise == once[Step::local].promise);
        return standings;
    };
    for (const double value : {-3, -2, -1, 0, 1, 2, 3, 4}) tell(Step::design, value);
    CHECK(tell(Step::global, 2).stall == 1);
    CHECK(tell(Step::global, 4).stall == 2 + tuning.tie_stall);
    CHECK(tell(Step::local, 4 + 1e-9)[Step::local].misses == 0);
    CHECK(tell(Step::global, 4 + 2e-9)[Step::global].misses == 3);
    const Standings last = tell(Step::global, 5);
    CHECK(last[Step::global].misses == 0);
    CHECK(last.stall == 0);
    CHECK(last[Step::local].waited == 3);
}

}  // namespace scheduler_test

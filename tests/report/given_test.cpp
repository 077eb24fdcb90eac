#include <sonde/journal.hpp>

#include "support/refusal.hpp"
#include "support/reports.hpp"
#include "support/scratch_file.hpp"

TEST_CASE("The trial that had the easiest conditions is not offered as the answer") {
    using namespace sonde;
    const ScratchFile file;
    Optimizer optimizer({real("heat", 0, 100), real("air", 5, 35)}, maximize, {.journal = Journal{file.path}});
    const auto day = [&](double air) {
        for (const Trial& trial : optimizer.ask(5, {{"air", air}}))
            optimizer.tell(trial, 10 * air - std::pow((trial.point["heat"] - 80 + air) / 10, 2));
        return optimizer.result();
    };
    const auto summary = [](const Result& result) { return (std::ostringstream() << result).str(); };
    const Result first = day(35);
    CHECK_THAT(summary(first), StartsWith("best value"));
    CHECK(first.recommended().point["air"] == 35);

    day(20);
    const Result live = day(12), result = GENERATE(true, false) ? live : load_journal(file.path);
    CHECK(result.best().point["air"] == 35);
    CHECK_THAT(summary(result), StartsWith("conditions     air = 12 ") && ContainsSubstring("  air          12\n") &&
                                    ContainsSubstring("use recommended({{\"air\", 12}})") &&
                                    !ContainsSubstring("best value"));
    check_refused([&] { return result.recommended(); }, {"recommended({{\"air\", 12}})"});
    CHECK_THAT(report_of(result), ContainsSubstring("under the latest: air = 12.") &&
                                      ContainsSubstring("<th>air</th><td>35 (given)</td><td>12 (given)</td>") &&
                                      !ContainsSubstring("also the recommended one"));
}

TEST_CASE("A trial that was feasible under other conditions is no answer for the latest") {
    using namespace sonde;
    Optimizer optimizer({real("heat", 0, 100), real("air", 5, 35)}, {maximize, minimize});
    for (const double air : {35.0, 10.0})
        for (const Trial& trial : optimizer.ask(3, {{"air", air}}))
            optimizer.tell(trial, Outcome{.values = {trial.point[0], trial.point[0]}, .constraints = {20 - air}});
    CHECK_THAT((std::ostringstream() << optimizer.result()).str(),
               StartsWith("conditions     air = 10 ") && ContainsSubstring("no trial is feasible"));
    check_refused([&] { return optimizer.result().recommended_front(); }, {"different conditions"});
}

#include "support/refusal.hpp"
#include "support/reports.hpp"

TEST_CASE("The trial that had the easiest conditions is not offered as the answer") {
    using namespace sonde;
    Optimizer optimizer({real("heat", 0, 100), real("air", 5, 35)}, maximize);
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
    const Result result = day(12);
    CHECK(result.best().point["air"] == 35);
    CHECK_THAT(summary(result), StartsWith("conditions     air = 12 ") && ContainsSubstring("  air          12\n") &&
                                    ContainsSubstring("use recommended({{\"air\", 12}})") &&
                                    !ContainsSubstring("best value"));
    check_refused([&] { return result.recommended(); }, {"recommended({{\"air\", 12}})"});
    CHECK_THAT(report_of(result), ContainsSubstring("under the latest: air = 12.") &&
                                      ContainsSubstring("<th>air</th><td>35 (given)</td><td>12 (given)</td>") &&
                                      !ContainsSubstring("also the recommended one"));
}

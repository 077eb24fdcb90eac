#include <sonde/report/slices.hpp>

#include "support/catch.hpp"
#include "support/reports.hpp"

TEST_CASE("The report and the CSV give limits and metrics by name, what binds, and what sits on a bound") {
    using namespace sonde;
    const auto design = [](const Point& x) {
        return Outcome{.value = x[0] + x[1],
                       .limits = {at_least("gain", 100 * x[0], 75), at_most(hostile_text, x[1], 0.9)},
                       .metrics = {{"area", x[0] * x[0]}}};
    };
    const Result result = optimize(design, unit_square(), minimize, {.budget = 25});
    const std::string page = report_of(result);
    CHECK_THAT(page, ContainsSubstring("<td>at least 75</td><td><b>binds</b>"));
    CHECK_THAT(page, ContainsSubstring("<td>at most 0.9</td><td>0.9 to spare"));
    CHECK(occurrences(page, "on its lower bound") == 1);
    CHECK(occurrences(page, ">not feasible<") == 2);
    CHECK_THAT(page, ContainsSubstring("<b>area</b><div class=\"bars\"><span>x0</span>") && !ContainsSubstring("<img"));
    CHECK_THAT(csv_of(result),
               StartsWith("trial,status,value,gain,\"</svg>") && ContainsSubstring(",area,x0,x1,error"));

    const detail::report::Slice slice(detail::report::Study(result, 0), 0);
    REQUIRE(slice.infeasible.size() == 1);
    CHECK(slice.infeasible[0].first == 0);
    CHECK_THAT(slice.infeasible[0].second, WithinAbs(0.75, 0.011));
}

TEST_CASE("A slice's scale shows the region near the best, though the ends are far steeper") {
    using namespace sonde;
    const auto walled = [](const Point& x) { return std::pow(x[0] - 0.5, 2) + 1e3 * std::pow(x[0] - 0.5, 8) - 1; };
    const Result result = optimize(walled, {{0, 1}}, minimize, random_options(40));
    const detail::report::Study study(result, 0);
    const detail::report::Axis axis = slice_axis(study, {detail::report::Slice(study, 0)});
    CHECK(axis.place(walled(Point(result.task.space, {0.65}))) - axis.place(-1) > 0.1);
}

TEST_CASE("A run whose trials all lie outside its space, or are retracted, has a report") {
    using namespace sonde;
    const Result before = mixed_run();
    const Space& old = before.task.space;
    const Space space{real("rate", 1, 2), old[1], old[2], categorical("loss", {"l1", "l3"}), old[4]};
    Optimizer optimizer(space, minimize, {.earlier_results = warm_start(before, space)});
    optimizer.retract(0);
    const std::string page = report_of(optimizer.result());
    CHECK_THAT(page, ContainsSubstring("<dt>outside</dt>") && ContainsSubstring("<dt>retracted</dt><dd>1<"));
    CHECK_THAT(page, !ContainsSubstring("nan") && !ContainsSubstring("<img"));
}

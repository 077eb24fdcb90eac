#include <sstream>

#include "support/catch.hpp"
#include "support/runs.hpp"

TEST_CASE("A result prints as an aligned summary") {
    using namespace sonde;
    Optimizer optimizer(
        {real("größe", 0, 1), categorical("loss", {"l1", "l2"}), integer("depth", 1, 5).only_if("loss", {"l1"})},
        maximize, random_options(2));
    optimizer.add({0.25, 1, 1}, 2.0 / 3);
    optimizer.fail(*optimizer.ask(), "no licence\nsecond line");
    optimizer.tell(*optimizer.ask(), 0);
    CHECK((std::ostringstream() << optimizer.result()).str() ==
          "best value       0.66666667 (maximized, trial 0)\n"
          "  größe          0.25\n"
          "  loss           l2\n"
          "evaluations      2\n"
          "earlier results  1\n"
          "failures         1, the first with: no licence\n"
          "stopped          the budget is spent\n");
}

TEST_CASE("A front prints as the range of each objective") {
    sonde::Optimizer optimizer(unit_square(), {sonde::minimize, sonde::maximize}, random_options());
    optimizer.add({0, 0}, {1, 5});
    optimizer.add({1, 1}, {2, 7});
    CHECK((std::ostringstream() << optimizer.result())
              .str()
              .starts_with("Pareto front     2 trials\n"
                           "  objective 0    1 to 2 (minimized)\n"
                           "  objective 1    5 to 7 (maximized)\n"));
}

TEST_CASE("The time left follows this program's pace, or its time limit") {
    using Status = sonde::Trial::Status;
    sonde::detail::ProgressLine line(
        sonde::maximize, {.budget = 100, .time_limit = std::chrono::hours(2), .progress = sonde::Progress::never});
    CHECK(line.text(0) == "sonde: 0/100 done, no best yet, 0 failed, 2 h left");
    for (int i = 0; i < 48; ++i) line.inherit({.values = {1.5}, .status = Status::done});
    line.advance({.status = Status::failed});
    line.advance({.values = {2.5}, .status = Status::done});
    CHECK(line.text(2) == "sonde: 50/100 done, best 2.5, 1 failed, 50 s left");
    CHECK(line.text(6000) == "sonde: 50/100 done, best 2.5, 1 failed, 20 min left");
}

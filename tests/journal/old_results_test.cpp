// A file of old results that changes while a journal holds its rows.
#include <sonde/csv.hpp>
#include <sonde/journal.hpp>
#include <sonde/report.hpp>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"

TEST_CASE("An old result whose settings change in the file is a conflict, until it is amended") {
    using namespace sonde;
    const ScratchFile file;
    const Space space{real("heat", 0, 100), real("time", 0, 10)};
    const auto with = [&](const std::string& rows) {
        return Optimizer(space, maximize,
                         {.earlier_results = read_csv(ScratchFile("heat,time,value\n" + rows).path, space),
                          .journal = Journal{file.path}});
    };
    const auto count_with = [&](const std::string& rows) { return with(rows).result().trials.size(); };
    with("26,1,80\n50,2,70\n90,3,failed\n");
    CHECK(count_with("55,2,80\n90,3,failed\n50,2,70\n26,1,80\n") == 4);

    const std::string saved = file.read(), mended = "55,2,80\n90,3,failed\n50,2,70\n62,1,80\n";
    check_refused([&] { return with(mended); }, {"62", "26", "amend(0, "});
    check_refused([&] { return with("95,3,failed\n"); }, {"amend(2, "});
    CHECK(file.read() == saved);
    with("").amend(0, {{"heat", 62}});
    CHECK(count_with(mended) == 4);
    CHECK(load_journal(file.path).trials[0].point["heat"] == 62);

    // Another trial that happens to have the outcome of one that the file no longer lists.
    with("").add({40, 5}, 70);
    CHECK(count_with("40,5,70\n30,6,65\n") == 6);
}

TEST_CASE("Old results that are saved again with fewer digits are the same results") {
    using namespace sonde;
    const ScratchFile file;
    const auto count_with = [&](const std::string& rows) {
        const Options options{.earlier_results = read_csv(ScratchFile("x0,x1,value\n" + rows).path, unit_square()),
                              .journal = Journal{file.path}};
        return Optimizer(unit_square(), minimize, options).result().trials.size();
    };
    CHECK(count_with("0.12345678901234567,0.5,6.666666666666667\n0.25,0.00012345678901,1\n") == 2);
    CHECK(count_with("0.123456789012346,0.5,6.66666666666667\n0.25,0.00012345678901,1\n") == 2);
    CHECK(count_with("0.123456789012345,0.5,6.66666666666666\n0.25,0.00012345678901,1\n") == 2);  // cut, not rounded
    CHECK(count_with("0.123456789,0.5,6.666666667\n0.25,0.000123457,1\n0.9,0.9,3\n") == 3);
    check_refused([&] { return count_with("0.12345678901234567,0.5,6.666668\n"); }, {"correct(0, "});

    Optimizer(unit_square(), minimize, {.journal = Journal{file.path}}).retract(0);
    CHECK(count_with("0.123456789,0.5,6.666666667\n") == 3);
}

TEST_CASE("A run's own export, given back to its journal, adds no trial") {
    using namespace sonde;
    const ScratchFile file, table;
    const auto objective = [](const Point& x) {
        return Outcome{.value = x[0] > 0.6 ? std::nan("") : std::sin(5 * x[0]) + x[1], .metrics = {{"unread", x[1]}}};
    };
    Options options{.budget = 6, .earlier_results = {{{0.1, 0.2}, 3.0}}, .journal = Journal{file.path}};
    for (const std::int64_t budget : {6, 9, 12}) {
        options.budget = budget;
        const Result result = optimize(objective, unit_square(), minimize, options);
        CHECK(std::ssize(result.trials) == budget + 1);
        write_csv(result, table.path);
        options.earlier_results = read_csv(table.path, unit_square());
    }
    Optimizer(unit_square(), minimize, options).retract(2);
    CHECK(Optimizer(unit_square(), minimize, options).result().trials.size() == 13);
    options.earlier_results = warm_start(load_journal(file.path), unit_square());
    CHECK(Optimizer(unit_square(), minimize, options).result().trials.size() == 13);

    // With no id it is someone else's reading, though an equal one.
    options.earlier_results.back().trial.reset();
    CHECK(Optimizer(unit_square(), minimize, options).result().trials.size() == 14);
}

TEST_CASE("A row with another separator is refused, and one that was withdrawn is no result") {
    using namespace sonde;
    const auto read = [](const std::string& text) { return read_csv(ScratchFile(text).path, unit_square()).size(); };
    for (const char* text :
         {"x0,x1,value\n1,1,2\n0;1;4\n", "x0,x1,value\n1,1,2\n0\t1\t4\n", "x0;x1;value\n1;1;2\n0,1,4\n"})
        check_refused([&] { return read(text); }, {"row 3", "another separator"});
    CHECK(read("x0;x1;value\n1;1;2\n0,5;1;\nmore on Monday, Tuesday, or later\n") == 1);
    CHECK(read("x0,x1,value,status\n1,1,2,done\n0,1,4,retracted\n0,0,4,abandoned\n") == 1);
}

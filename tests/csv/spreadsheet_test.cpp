// LibreOffice Calc 7.4 saved the fixture here, in a German locale, from a sheet that this test's run wrote.
#include <sonde/csv.hpp>

#include "support/refusal.hpp"
#include "support/reports.hpp"

namespace {

using Ids = std::vector<std::int64_t>;

sonde::Space lab_space() {
    using namespace sonde;
    return {real("heat", 30, 80, step(5)), real("time", 0.1, 10), categorical("solvent", {"water", "-OH; dry"}),
            boolean("stirred")};
}

std::vector<sonde::Trial> trials_of_csv(const std::string& text,
                                        const sonde::Columns& columns = {.values = {"yield"}}) {
    const std::vector<sonde::EarlierResult> results = sonde::read_csv(ScratchFile(text).path, lab_space(), columns);
    return sonde::Optimizer(lab_space(), sonde::maximize, {.earlier_results = results}).result().trials;
}

sonde::Optimizer lab_run() {
    sonde::Optimizer optimizer(
        lab_space(), sonde::maximize,
        {.starting_points = {{60, 1.0 / 3, 0, 1}, {65, 2.125, 1, 0}, {70, 0.1 + 0.2, 0, 0}, {75, 4, 1, 1}}});
    optimizer.ask(4);
    return optimizer;
}

}  // namespace

TEST_CASE("Old results read the same however a spreadsheet saved them") {
    const std::vector<sonde::Trial> clean = trials_of_csv(
        "heat,time,solvent,stirred,yield\n62,1.25,water,true,-81.5\n95,2.125,-OH; "
        "dry,false,1200\n50,3,water,true,failed\n55,3,water,true,\n");
    REQUIRE(clean.size() == 3);
    CHECK((clean[0].point["heat"] == 62 && clean[0].value == -81.5 && clean[1].outside && clean[2].failed()));
    for (const char* text :
         {"\uFEFFOld runs; 2025\r\n;;;;\r\n YIELD ;Notes;Solvent;Time;heat;Stirred\r\n\u221281,5;\"two\r\nlines, "
          "\"\"x\"\"\";Water ;1,25;62;TRUE\r\n"
          "\r\n1.200,0;;\"'-OH; dry\";2,125;95;no\r\n;a remark\r\nFailed;;water;3;50;1",
          "heat\ttime\tsolvent\tstirred\tyield\t\r6.2E+1\t1.25\twater\tyes\t-81.5\t\r95\t2.125\t-oh; "
          "DRY\t0\t1,200.00\r50\t3\twater\t1\tNaN",
          "heat, time, solvent, stirred, yield\n62, \"1,25\", water, true, \"-81,5\"\n95, \"2,125\", -OH; dry, false, "
          "1200\n50,3,water,true,failed"}) {
        CAPTURE(text);
        CHECK(same_trials(trials_of_csv(text), clean));
    }
}

TEST_CASE("What is ambiguous or wrong in a file is refused with its row, column and cause") {
    const std::string head = "heat;time;solvent;stirred;yield\n50;2;water;1;80\n";
    const auto refused = [](const std::string& text, std::initializer_list<std::string> parts) {
        check_refused([&] { return trials_of_csv(text); }, parts);
    };
    refused(head + "50;2;water;1;1.250", {"row 3", "\"yield\"", "decimal_mark"});
    refused(head + "50;2.5;water;1;1,250", {"row 3", "\"yield\"", "decimal_mark"});
    CHECK(trials_of_csv(head + "50;2;water;1;1.250", {.values = {"yield"}, .decimal_mark = ','})[1].value == 1250);
    for (const std::string bad : {"81%", "n/a", "8 1", "1e999", "1.2.3", "12,34,5", "-"})
        refused(head + "\n50;2;water;1;" + bad, {"row 4", "\"yield\"", "is not a number"});
    refused(head + "50;2;watr;1;8", {"row 3", "\"solvent\"", "\"watr\"", "other_labels"});
    CHECK(trials_of_csv(head + "50;2;oil;1;8", {.values = {"yield"}, .other_labels = true})[1].point.label(2) == "oil");
    refused(head + "50;;water;1;8", {"row 3", "\"time\" is missing"});
    refused(head + "50;2;\"water;1;8\n", {"row 3", "quote"});
    refused("heat,time,solvent,stirred,yield\n50,2,water,1,81,5", {"row 2", "6 cells"});
    refused("heat,tim,solvent,stirred,yield\n", {"no column \"time\"", "\"tim\""});
    refused("heat,time,solvent,stirred,Yield,YIELD\n", {"two columns", "5 and 6"});
    refused("\n\n", {"empty"});
    refused(std::string("h\0e\0", 4), {"UTF-8"});
    check_refused([] { return sonde::read_csv("/no/such/file.csv", lab_space(), "yield"); }, {"can't be read"});
}

TEST_CASE("A note in quotes may hold line breaks, separators and quotes") {
    const std::string head = "heat,by,time,solvent,stirred,yield,notes\n";
    const std::vector<sonde::Trial> clean = trials_of_csv(head + "50,,2,water,1,80\n55,,3,water,1,70\n");
    for (const char* rows : {
             "50,\"\na, b\",2,water,1,80,\n55,,3,water,1,70",
             "50,\"\"\"\",2,water,1,80,\"\nlate\n\"\r\n55,\"\nlate\n\",3,water,1,70,\"\nlate\n\"",
             "50,\",\",2,water,1,80,\", and so on\"\n55,,3,water,1,70,\"dull, wet, cold\nlate, slow, thin\"",
             "50,pipe 2\",2,water,1,80,\"x\" y\n55,\"a, b\",3,water,1,70",
         }) {
        CAPTURE(rows);
        CHECK(same_trials(trials_of_csv(head + rows), clean));
    }
}

TEST_CASE("A stray quote swallows no row and no cell") {
    const std::string head = "day,by,heat,time,solvent,stirred,yield,notes\n";
    const auto refused = [](const std::string& text, std::initializer_list<std::string> parts) {
        check_refused([&] { return trials_of_csv(text, {.values = {"yield"}, .other_labels = true}); }, parts);
    };
    for (const char* rows : {
             ",,50,2,water,1,80,\" again\n,,55,3,water,1,70,ok\n,,60,4,water,0,60,\"",
             ",,50,2,water,1,80,\"cloudy\n,,55,3,water,1,70,pipe 2\"\n,,60,4,water,0,60",
             "\",,50,2,water,1,80\r\n\",,55,3,water,1,70\r\n",
             ",,50,2,water,1,80,\"dull\n,,55,3,water,1,70,\"wet\"",
             ",,50,2,water,1,80,\"\n,,55,3,water,1,70",
             "\",\",50,2,water,1,80,",
         }) {
        CAPTURE(rows);
        refused(head + rows, {"row 2", "Remove a quote"});
    }
    refused("heat,time,solvent,stirred,yield,\"notes\n50,2,water,1,80,pipe 2\"", {"row 1", "Remove a quote"});
    refused(head + ",,50,2,water,1,80\n,,55,3,\"\"\"\",1,70", {"row 3", "\"solvent\"", "is a ditto mark"});
}

TEST_CASE("Two stray quotes swallow no row that ends early, and a note among the columns still reads") {
    using namespace sonde;
    const Columns columns{.values = {"yield"}, .metrics = {"pH", "mass"}};
    const std::string head = "heat,notes,time,solvent,stirred,yield,pH,mass\n";
    for (const char* rows : {
             "50,\" again,2,water,1,80\n55,2\",3,water,1,70",
             "50,\"dull,2,water,1,80\n55,,3,water,1,failed\n60,pipe 2\",4,water,0,60",
             "50,\"\n55,2\",3,water,1,70",
         }) {
        CAPTURE(rows);
        check_refused([&] { return trials_of_csv(head + rows, columns); }, {"row 2", "Remove a quote"});
    }
    for (const char* note :
         {"dull, wet\nlate, thin", "left for\n10\nminutes", "\n3, or 4 times\n\"\"thin\"\", 2 mm\n"}) {
        CAPTURE(note);
        const std::vector<Trial> trials =
            trials_of_csv(head + "50,\"" + note + "\",2,water,1,80\n55,,3,water,1,70", columns);
        CHECK((trials.size() == 2 && trials[0].value == 80));
    }

    Optimizer optimizer = lab_run();
    const ScratchFile sheet("trial,value,notes,heat,time,solvent,stirred\n0,80,\"\n1,70\n2,60,pipe 2\"\n");
    check_refused([&] { return read_sheet(optimizer, sheet.path); }, {"row 2", "Remove a quote"});
}

TEST_CASE("A sheet with notes in it is kept when the next takes its place") {
    using namespace sonde;
    Optimizer optimizer = lab_run();
    const std::string text = "trial,heat,time,solvent,stirred,value,notes\n0,,,,,81,cloudy\n";
    const ScratchFile sheet(text, ".csv");
    const auto copy = [&](const char* ending) { return sheet.path.substr(0, sheet.path.size() - 4) + ending; };
    read_sheet(optimizer, sheet.path);
    write_sheet(optimizer, sheet.path);
    write_sheet(optimizer, sheet.path);
    CHECK(contents_of(copy(".2.csv")).empty());
    sheet.write(text + "1,,,,,,late\n");
    write_sheet(optimizer, sheet.path);
    CHECK(contents_of(copy(".1.csv")) == text);
    CHECK(contents_of(copy(".2.csv")) == text + "1,,,,,,late\n");
    for (const char* ending : {".1.csv", ".2.csv"}) std::filesystem::remove(from_utf8(copy(ending)));
}

TEST_CASE("What write_csv writes, read_csv reads back exactly") {
    using namespace sonde;
    const Result result = mixed_run();
    const Space& space = result.task.space;
    const Result again =
        Optimizer(space, minimize, {.earlier_results = read_csv(ScratchFile(csv_of(result)).path, space)}).result();
    CHECK(std::ranges::equal(result.trials, again.trials, [](const Trial& a, const Trial& b) {
        return a.point == b.point && detail::same_outcome(a, b);
    }));
}

TEST_CASE("A sheet comes back from LibreOffice with results typed in, and reading it twice changes nothing") {
    using namespace sonde;
    const Columns columns{.values = {"yield"}, .limits = {{.name = "purity", .at_least = 98}}, .metrics = {"cost"}};
    Optimizer optimizer = lab_run();
    const ScratchFile sheet;
    write_sheet(optimizer, sheet.path, columns);
    CHECK_THAT(sheet.read(), StartsWith("trial,heat,time,solvent,stirred,yield,purity,cost\r\n"
                                        "0,60,0.3333333333333333,water,yes,,,\r\n1,65,2.125,\"'-OH; dry\",no,,,\r\n"));
    const std::string here = __FILE__;
    sheet.write(contents_of(here.substr(0, here.rfind('/') + 1) + "libreoffice.csv"));
    check_refused([&] { write_sheet(optimizer, sheet.path, columns); }, {"never read"});

    const SheetChanges changes = read_sheet(optimizer, sheet.path, columns);
    CHECK((changes.told == Ids{0, 1, 3} && changes.amended == Ids{1} && changes.waiting == Ids{2} &&
           changes.added == Ids{4}));
    const std::vector<Trial> trials = optimizer.result().trials;
    CHECK((trials[0].point["time"] == 1.0 / 3 && trials[0].value == 815 && trials[0].reading("cost") == 1250.5));
    CHECK((trials[1].point["heat"] == 62 && trials[1].value == 77.25 && !trials[1].feasible() && trials[3].failed()));
    read_sheet(optimizer, sheet.path, columns);
    CHECK(same_trials(optimizer.result().trials, trials));

    // Nor does an old copy undo what was mended since.
    optimizer.correct(0, Outcome{.value = 81.5, .limits = trials[0].limits});
    optimizer.amend(2, {{"heat", 71}});
    optimizer.retract(4);
    const std::vector<Trial> mended = optimizer.result().trials;
    CHECK(read_sheet(optimizer, sheet.path, columns).outdated == Ids{0, 2});
    CHECK(same_trials(optimizer.result().trials, mended));
    write_sheet(optimizer, sheet.path, columns);
    CHECK(occurrences(sheet.read(), "\n") == 2);
}

TEST_CASE("A sheet with a mistake in any row changes nothing, and one with a new value corrects its trial") {
    using namespace sonde;
    Optimizer optimizer = lab_run();
    const std::string head = "trial,heat,time,solvent,stirred,value\n0,,,,,815\n";
    const auto read = [&](const std::string& text) { return read_sheet(optimizer, ScratchFile(text).path); };
    check_refused([&] { return read(head + "9,,,,,1"); }, {"row 3", "no trial 9"});
    check_refused([&] { return read(head + "0,,,,,1"); }, {"row 3", "in row 2 too"});
    check_refused([&] { return read(head + ",50,,water,true,1"); }, {"row 3", "\"time\""});
    CHECK(optimizer.pending().size() == 4);
    CHECK(read(head).told == Ids{0});
    CHECK(read("trial,heat,time,solvent,stirred,value\n0,,,,,81.5\n").corrected == Ids{0});
    CHECK(optimizer.result().best().value == 81.5);
}

TEST_CASE("A row whose status is failed is a failed trial, whatever stands in for its value") {
    CHECK(trials_of_csv("heat,time,solvent,stirred,yield,status\n50,2,water,1,0,Failed\n")[0].failed());
}

TEST_CASE("Names that write_csv gave an underscore are read from their own columns") {
    using namespace sonde;
    const Space space{real("deviation", 0, 1), real("heat", 0, 100), real("error", 0, 1)};
    Optimizer optimizer(space, minimize);
    optimizer.add({0.25, 60, 0.75}, Outcome{.value = 1, .deviation = 0.5, .metrics = {{"heat", 58}, {"error", 3}}});
    const ScratchFile file(csv_of(optimizer.result()));
    const std::vector<Trial> trials = optimizer.result().trials;
    CHECK(read_csv(file.path, space)[0].settings.in(space) == trials[0].point);
    const EarlierResult all = read_csv(file.path, space, {.deviation = "deviation", .metrics = {"heat", "error"}})[0];
    CHECK((all.settings.in(space) == trials[0].point && all.outcome.metrics == trials[0].metrics));
    CHECK(all.outcome.deviation == 0.5);
}

TEST_CASE("A new sheet keeps the readings that came before their trial's value") {
    using namespace sonde;
    const Columns columns{.limits = {{.name = "purity", .at_least = 98}}};
    Optimizer optimizer = lab_run();
    const std::string head = "trial;heat;time;solvent;stirred;purity;value\n";
    const ScratchFile sheet(head + "3;;;;;98,5\n");
    write_sheet(optimizer, sheet.path, columns);
    CHECK(occurrences(sheet.read(), "yes,,98.5\r\n") == 1);
    sheet.write(head + ";50;2;water;no;98,5\n");
    check_refused([&] { write_sheet(optimizer, sheet.path, columns); }, {"not replaced", "row 2"});
}

TEST_CASE("A new cell in an old copy of a sheet doesn't bring back what was mended") {
    using namespace sonde;
    Optimizer optimizer = lab_run();
    const auto read = [&](const std::string& row) {
        return read_sheet(optimizer, ScratchFile("trial,heat,time,solvent,stirred,value,cost\n" + row).path,
                          {.metrics = {"cost"}});
    };
    read("0,60,,,,715,");
    optimizer.correct(0, 71.5);
    optimizer.amend(0, {{"heat", 57}});
    check_refused([&] { return read("0,60,,,,715,9"); }, {"row 2", "715", "71.5"});
    check_refused([&] { return read("0,60,2,,,715,"); }, {"row 2", "heat = 60", "57"});
    CHECK(read("0,57,2,,,71.5,9").corrected == Ids{0});

    read(",50,2,water,no,5,");
    check_refused([&] { return read(",50,2,water,no,6,"); }, {"row 2", "type 4", "Noise::present()"});
    CHECK(read("4,50,2,water,no,6,").corrected == Ids{4});
}

TEST_CASE("A result that a spreadsheet has rounded is no correction, and undoes none") {
    using namespace sonde;
    Optimizer optimizer = lab_run();
    const auto read = [&](const std::string& row) {
        return read_sheet(optimizer, ScratchFile("trial,heat,time,solvent,stirred,value,mass\n" + row).path,
                          {.metrics = {"mass"}});
    };
    read("0,,,,,1.23456789012,0.66666666667");
    CHECK(read("0,,,,,1.23457,0.666666").corrected.empty());
    optimizer.correct(0, 7.0);
    CHECK(read("0,,,,,1.23457,0.666667").outdated == Ids{0});
    check_refused([&] { return read("0,,,,,1.23457,5"); }, {"row 2", "correct()"});
    CHECK(optimizer.result().trials[0].value == 7);
    CHECK(read("0,,,,,7.00001,").corrected == Ids{0});
}

TEST_CASE("A row with no number whose settings are edited is no second trial") {
    using namespace sonde;
    Optimizer optimizer = lab_run();
    const auto read = [&](const std::string& rows) {
        return read_sheet(optimizer, ScratchFile("trial,heat,time,solvent,stirred,value\n" + rows).path);
    };
    read(",35,2,water,no,5");
    check_refused([&] { return read(",53,2,water,no,5"); }, {"row 2", "type 4"});
    CHECK(read("4,53,2,water,no,5").amended == Ids{4});
    CHECK(read("4\n,60,2,water,no,5").added == Ids{5});
    optimizer.ask();
    CHECK(read(",65,2,water,no,5").added == Ids{7});
}

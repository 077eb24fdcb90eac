// Runs the manual's own line of Python on a CSV.
#include "support/catch.hpp"
#include "support/reports.hpp"

TEST_CASE("The manual's pandas line keeps labels such as None and NA, and reads numbers exactly") {
    using namespace sonde;
    if (std::system("/usr/bin/python3 -c 'import pandas' 2>/dev/null") != 0) {
        WARN("The system's Python has no pandas, so no CSV was read with it");
        SUCCEED();
        return;
    }
    const Space space{boolean("on"), categorical("fill", {"None", "NA", "nan"}).only_if("on", {"true"})};
    Optimizer optimizer(space, minimize);
    for (const double label : {0, 1, 2}) optimizer.add({1, label}, 0.1 + 0.2);
    optimizer.add({0, 0}, 1);
    const ScratchFile csv(csv_of(optimizer.result()));

    const std::string here = __FILE__, manual = contents_of(here.substr(0, here.rfind('/')) + "/../../docs/report.md");
    const std::size_t start = manual.find("table = pandas.read_csv(");
    REQUIRE(start != std::string::npos);
    std::string line = manual.substr(start, manual.find('\n', start) - start);
    line.replace(line.find("trials.csv"), 10, csv.path);
    const ScratchFile script("import pandas\n" + line +
                             "\nassert list(table.fill[:3]) == ['None', 'NA', 'nan'] and pandas.isna(table.fill[3])"
                             "\nassert table.value[0] == 0.1 + 0.2\n");
    CHECK(std::system(("/usr/bin/python3 " + script.path).c_str()) == 0);
}

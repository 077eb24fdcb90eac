// A file of old results that changes while a journal holds its rows.
#include <sonde/csv.hpp>
#include <sonde/journal.hpp>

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

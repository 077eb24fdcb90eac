// A run from its search to its files, which every platform and compiler in CI must get right.
#include <sonde/csv.hpp>
#include <sonde/journal.hpp>

#include "support/refusal.hpp"
#include "support/reports.hpp"

namespace {

// Letters that no one code page of Windows holds, and one beyond 16 bits: "-ü日🔬".
const std::string foreign_name = "-\xC3\xBC\xE6\x97\xA5\xF0\x9F\x94\xAC";

sonde::Space whole_run_space() {
    return {sonde::real("rate", 1e-4, 1, sonde::log_scale), sonde::integer("depth", 1, 20),
            sonde::categorical("loss", {"l1", foreign_name})};
}

// The least that meets the limit is 0.25, at a rate of 10^-2.5 and a depth of 7, with the second label.
sonde::Outcome whole_run_cost(const sonde::Point& x) {
    const double decades = std::log10(x["rate"]);
    if (x["depth"] > 18) throw std::runtime_error("too deep\n\x1A");  // text mode would change both characters
    return {.value = std::pow(decades + 3, 2) + std::pow((x["depth"] - 7) / 5, 2) + (x.label("loss") == "l1" ? 1 : 0),
            .limits = {sonde::at_least("decades", decades, -2.5)}};
}

}  // namespace

TEST_CASE("A run finds its optimum, resumes and is exported, under paths that are not ASCII") {
    using namespace sonde;
    const ScratchFile journal("", foreign_name), csv("", foreign_name), page("", foreign_name);
    const Space space = whole_run_space();
    optimize(whole_run_cost, space, minimize, {.budget = 12, .journal = Journal{journal.path}});
    const Result result = optimize(whole_run_cost, space, minimize, {.budget = 40, .journal = Journal{journal.path}});
    REQUIRE(result.trials.size() == 40);
    CHECK_THAT(result.best().value, WithinAbs(0.25, 0.1));
    CHECK(result.recommended().point.label("loss") == foreign_name);
    CHECK(same_trials(load_journal(journal.path).trials, result.trials));
    CHECK(occurrences(journal.read(), "\n") == 82);
    CHECK(occurrences(journal.read(), "\r") == 0);

    write_csv(result, csv.path);
    CHECK(occurrences(csv.read(), "\r\n") == 41);
    CHECK(read_csv(csv.path, space, {.limits = {{.name = "decades", .at_least = -2.5}}}).size() == 40);
    write_report(result, page.path);
    CHECK_THAT(page.read(), ContainsSubstring(foreign_name) && EndsWith("</html>\n"));
}

TEST_CASE(
    "A journal is made where there is none, takes the results of workers, and can be read while its run holds it") {
    using namespace sonde;
    const ScratchFile file("", foreign_name);
    std::filesystem::remove(from_utf8(file.path));
    optimize(square_bowl, unit_square(), minimize, {.budget = 9, .workers = 3, .journal = Journal{file.path}});
    Optimizer optimizer(unit_square(), minimize, {.journal = Journal{file.path}});
    optimizer.tell(*optimizer.ask(), -3);
    CHECK(load_journal(file.path).best().value == -3);
    CHECK_THAT(file.read(), ContainsSubstring("\"value\":-3"));
#ifdef _WIN32
    // What POSIX can only detect afterwards, Windows prevents.
    std::error_code refusal;
    CHECK_FALSE(std::filesystem::remove(from_utf8(file.path), refusal));
    file.write("an editor's text");
    optimizer.tell(*optimizer.ask(), 2);
    CHECK(load_journal(file.path).trials.size() == 11);
    check_refused([&] { return load_journal("K\xF6ln.jsonl"); }, {"not UTF-8"});
#endif
}

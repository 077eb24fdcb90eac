#include <clocale>
#include <locale>
#include <sonde/journal.hpp>
#include <sonde/report/text.hpp>

#include "support/refusal.hpp"
#include "support/reports.hpp"

namespace {

std::string headings(const std::string& page) {
    std::string all;
    for (std::size_t at = page.find("<h2>"); at != std::string::npos; at = page.find("<h2>", at + 1))
        all += page.substr(at + 4, page.find('<', at + 1) - at - 4) + '|';
    return all;
}

std::int64_t table_rows(const std::string& page) { return occurrences(page, "\n<tr"); }

}  // namespace

TEST_CASE("A report has every section that applies, and marks each kind of trial") {
    const sonde::Result result = mixed_run();
    const std::string page = report_of(result);
    CHECK_THAT(headings(page), ContainsSubstring("point|Limits at trial ") &&
                                   EndsWith("|Convergence|Which parameters matter|One parameter at a time|"
                                            "The two that matter most|Can the model be trusted?|Trials|"));
    CHECK(table_rows(page) == 50);
    CHECK(occurrences(page, "<td>best<td>" + sonde::detail::report::number(result.best().value, 10)) == 1);
    CHECK_THAT(page, ContainsSubstring("rate (log scale)") && ContainsSubstring("<b>Yes"));
    CHECK_THAT(page,
               ContainsSubstring("\"bars\"><span>" + sonde::detail::report::escaped(result.importances()[0].name, 40)));

    const std::size_t start = page.find("<h2>Convergence");
    const std::string convergence = page.substr(start, page.find("</section>", start) - start);
    const std::int64_t failed = result.count(sonde::Trial::Status::failed),
                       infeasible = occurrences(page, "<td>infeasible");
    REQUIRE((failed > 0 && infeasible > 0));
    // One more of each is in the legend.
    CHECK(occurrences(convergence, "hollow red") == failed + 1);
    CHECK(occurrences(convergence, "hollow violet") == infeasible + 1);
    CHECK(occurrences(convergence, "dot blue") == 50 - failed - infeasible + 1);
}

TEST_CASE("A report recommends under noise, and doesn't trust a model of noise alone") {
    sonde::Random random(1);
    sonde::Options options = random_options(60);
    options.noise = sonde::Noise::present();
    const auto noisy = [&](const sonde::Point& x) { return square_bowl(x) + 0.05 * random.normal(); };
    const sonde::Result result = sonde::optimize(noisy, unit_square(), sonde::minimize, options);
    CHECK_THAT(report_of(result),
               ContainsSubstring("<th>trial</th><td>" + std::to_string(result.best().id) + "</td><td>" +
                                 std::to_string(result.recommended().trial) + "</td>"));
    const auto senseless = [&](const sonde::Point&) { return random.normal(); };
    CHECK_THAT(report_of(sonde::optimize(senseless, unit_square(), sonde::minimize, options)),
               !ContainsSubstring("<b>Yes") && !ContainsSubstring("<b>Roughly"));
}

TEST_CASE("A report has the front of several objectives, and the embeddings of a billion dimensions") {
    const sonde::Result result = front_run();
    const std::string page = report_of(result), huge = report_of(billion_run());
    CHECK_THAT(headings(page), StartsWith("Pareto front|") && ContainsSubstring("trusted? (objective 1)"));
    CHECK_THAT(page, ContainsSubstring("Better is up and to the left"));
    CHECK(occurrences(page, "<td>front") == std::ssize(result.pareto_front()));
    CHECK_THAT(headings(huge), ContainsSubstring("Random embeddings|Inside embedding"));
    CHECK_THAT(huge, ContainsSubstring("1,000,000,000") && ContainsSubstring("Embedding 1: "));
}

TEST_CASE("A report is right for no trial, one trial and no success") {
    const auto run = [](double value, std::int64_t budget) {
        const auto constant = [&](const sonde::Point&) { return value; };
        return report_of(sonde::optimize(constant, unit_square(), sonde::minimize, random_options(budget)));
    };
    CHECK(headings(run(1, 0)).empty());
    CHECK(headings(run(1, 1)) == "The best point|Convergence|Which parameters matter|Trials|");
    CHECK(headings(run(std::nan(""), 5)) == "Convergence|Trials|");
    CHECK_THAT(run(std::nan(""), 5), ContainsSubstring("<dd>none</dd>") && ContainsSubstring("returned NaN"));
}

TEST_CASE("No scale of values puts a NaN or an infinity in a report") {
    const double scale = GENERATE(0.0, 1e-320, 1e-150, 1e150, 1e308, -1e308), offset = GENERATE(0.0, -0.2, 1e15);
    const auto scaled = [&](const sonde::Point& x) {
        return scale * square_bowl(x) + offset * (offset > 0 ? 1 : scale);
    };
    const std::string page = report_of(sonde::optimize(scaled, unit_square(), sonde::minimize, random_options(8)));
    CAPTURE(scale, offset);
    CHECK(occurrences(page, "nan") + occurrences(page, "inf") == 0);
}

TEST_CASE("Ten thousand trials fit in 5 MB") {
    // Most fail, which keeps the model small and the test quick.
    const auto rarely = [](const sonde::Point& x) { return x[2] < 0.005 ? square_bowl(x) : std::nan(""); };
    sonde::Result result =
        sonde::optimize(rarely, sonde::Space::box(24, 0, 1), sonde::minimize, random_options(10'000));
    const std::string page = report_of(result);
    CHECK(page.size() < 5'000'000);
    CHECK(table_rows(page) == 10'000);
    for (sonde::Trial& trial : result.trials) trial.error.assign(1000, '<');
    const std::string wordy = report_of(result);
    CHECK(wordy.size() < 5'000'000);
    CHECK(occurrences(wordy, "Only the first " + std::to_string(table_rows(wordy)) + " trials") == 1);
}

TEST_CASE("A loaded journal gives the run's own report") {
    const ScratchFile journal;
    sonde::Options options = random_options(15);
    options.journal = sonde::Journal{journal.path};
    sonde::Result result = sonde::optimize(square_bowl, unit_square(), sonde::minimize, options);
    result.stop_reason = sonde::StopReason::unknown;
    CHECK(report_of(sonde::load_journal(journal.path)) == report_of(result));
}

TEST_CASE("A locale with decimal commas changes neither the report nor the CSV") {
    struct Commas : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const sonde::Result result = mixed_run();
    const std::string plain = report_of(result) + csv_of(result);
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
    std::setlocale(LC_NUMERIC, "de_DE.UTF-8");  // the C library's too, where it is installed
    const std::string local = report_of(result) + csv_of(result);
    std::locale::global(before);
    CHECK(local == plain);
}

TEST_CASE("A file that can't be written is named in the error") {
    const ScratchFile file;
    const sonde::Result result = front_run();
    check_refused([&] { sonde::write_report(result, file.path + "/report.html"); }, {file.path, "Not a directory"});
    check_refused([&] { sonde::write_csv(result, file.path + "/trials.csv"); }, {"trials.csv"});
    check_refused([&] { sonde::write_report({}, file.path); }, {"no objective"});
}

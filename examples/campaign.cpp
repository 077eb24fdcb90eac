// A week of experiments on a baked coating, one process a day, through a spreadsheet. docs/campaign.md tells the story.
//
//     campaign                      the whole week, in a new folder
//     campaign day AIR MOST_HEAT    reads the last sheet, and writes the next for this weather and range of heat
//     campaign bench [typo]         stands in for the lab: types results into the sheet
//     campaign correct ID HARDNESS  mends a result
//     campaign advise AIR           reads the last sheet, and recommends settings for this weather
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sonde/csv.hpp>
#include <sonde/journal.hpp>
#include <sonde/report.hpp>

namespace {

using Words = std::vector<std::string>;

const sonde::Columns columns{
    .values = {"hardness"}, .limits = {{.name = "yellowing", .at_most = 3}}, .metrics = {"energy"}};

sonde::Optimizer open_campaign(const sonde::Space& space) {
    return {space,
            sonde::maximize,
            {.noise = sonde::Noise::known(0.3),
             .earlier_results = sonde::read_csv("old.csv", space, columns),
             .journal = sonde::Journal{.path = "coating.jsonl", .adapt = true}}};
}

sonde::Optimizer reopen_campaign() { return open_campaign(sonde::load_journal("coating.jsonl").task.space); }

void take_results(sonde::Optimizer& optimizer) {
    if (!std::filesystem::exists("sheet.csv")) return;
    const sonde::SheetChanges changes = sonde::read_sheet(optimizer, "sheet.csv", columns);
    std::cout << changes.told.size() << " results read, " << changes.amended.size() << " at other settings, "
              << changes.waiting.size() << " still to come\n";
}

void day(double air, double most_heat) {
    sonde::Optimizer optimizer = open_campaign({sonde::real("heat", 100, most_heat, sonde::step(5)),
                                                sonde::integer("minutes", 10, 60), sonde::real("air", 5, 35)});
    take_results(optimizer);
    const sonde::Trial best = optimizer.result().best();
    std::cout << "best so far: " << best.value << " in trial " << best.id << ", at " << best.point << '\n';
    optimizer.ask(4, {{"air", air}});
    sonde::write_sheet(optimizer, "sheet.csv", columns);
}

void correct(std::size_t id, double hardness) {
    sonde::Optimizer optimizer = reopen_campaign();
    const sonde::Trial trial = optimizer.result().trials.at(id);
    optimizer.correct(trial, sonde::Outcome{.value = hardness, .limits = trial.limits, .metrics = trial.metrics});
}

void advise(double air) {
    sonde::Optimizer optimizer = reopen_campaign();
    take_results(optimizer);
    const sonde::Result result = optimizer.result();
    const sonde::Recommendation choice = result.recommended({{"air", air}});
    std::cout << result << "use " << choice.point << ", and expect " << choice.value << " ± " << choice.deviation
              << '\n';
    sonde::write_report(result, "report.html", "A baked coating");
}

// What a lab would measure, as a spreadsheet with decimal commas saves it. On a cold day the panels need more heat.
std::string measured(double heat, double minutes, double air, double typo = 1) {
    const double cure = heat + 0.8 * (air - 20);
    const double noise = 0.3 * sonde::Random(std::llround(1e4 * heat + 100 * minutes + air)).normal();
    const double hardness = 88 - std::pow((cure - 165) / 14, 2) - std::pow((minutes - 42) / 9, 2) + noise;
    const double yellowing = std::exp((cure - 150) / 30) * minutes / 17;
    std::ostringstream row;
    row << heat << ';' << minutes << ';' << air << ';' << typo * std::round(10 * hardness) / 10 << ';'
        << std::round(100 * yellowing) / 100 << ';' << std::round((heat - air) * minutes / 60) / 10 << '\n';
    std::string text = row.str();
    std::ranges::replace(text, '.', ',');
    return text;
}

// On a bad day a decimal comma is lost, the oven runs cool, and there is no time for the last panel.
void bench(bool bad_day) {
    std::ofstream sheet("sheet.csv");
    sheet << "Coating trials\n\nTrial;Heat;Minutes;Air;Hardness;Yellowing;Energy\n";
    for (int row = 0; const sonde::Trial& trial : sonde::load_journal("coating.jsonl").trials) {
        if (!trial.pending()) continue;
        const sonde::Point& x = trial.point;
        const int mishap = bad_day ? ++row : 0;
        sheet << trial.id << ';'
              << (mishap == 4
                      ? "\n"
                      : measured(x["heat"] - (mishap == 2 ? 3 : 0), x["minutes"], x["air"], mishap == 1 ? 10 : 1));
    }
}

void week(const std::string& program) {
    std::string folder = "campaign-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("can't make a folder here");
    std::filesystem::current_path(folder);
    std::ofstream("old.csv") << "heat;minutes;air;hardness;yellowing;energy\n"
                             << measured(120, 30, 18) << measured(132, 20, 25) << measured(90, 45, 12);
    const auto run = [&](Words words) {
        std::cout << "$ campaign";
        for (const std::string& word : words) std::cout << ' ' << word;
        std::cout << '\n' << std::flush;
        words.insert(words.begin(), program);
        std::vector<char*> arguments;
        for (std::string& word : words) arguments.push_back(word.data());
        arguments.push_back(nullptr);
        const pid_t child = fork();
        if (child == 0) _exit(execv(program.c_str(), arguments.data()));
        int status = 1;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) throw std::runtime_error("that step failed");
    };
    run({"day", "14", "140"});
    run({"bench"});
    run({"day", "22", "140"});
    run({"bench", "typo"});
    run({"day", "27", "140"});
    const sonde::Trial typo = sonde::load_journal("coating.jsonl").trials.at(7);
    run({"correct", "7", (std::ostringstream() << typo.value / 10).str()});
    run({"bench"});
    for (const char* air : {"18", "9", "30"}) {
        run({"day", air, "190"});
        run({"bench"});
    }
    run({"advise", "12"});
    std::cout << "The journal, the last sheet and the report are in " << folder << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
    const Words words(argv + 1, argv + argc);
    if (words.empty()) {
        week(std::filesystem::absolute(argv[0]));
    } else if (words[0] == "day" && words.size() == 3) {
        day(std::stod(words[1]), std::stod(words[2]));
    } else if (words[0] == "bench") {
        bench(words.size() > 1);
    } else if (words[0] == "correct" && words.size() == 3) {
        correct(std::stoul(words[1]), std::stod(words[2]));
    } else if (words[0] == "advise" && words.size() == 2) {
        advise(std::stod(words[1]));
    } else {
        throw std::runtime_error(
            "usage: campaign [day AIR MOST_HEAT | bench [typo] | correct ID HARDNESS | advise AIR]");
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

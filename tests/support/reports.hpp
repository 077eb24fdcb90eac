// Runs for the tests of the report, and the files that they give.
#pragma once

#include <sonde/report.hpp>

#include "support/runs.hpp"
#include "support/scratch_file.hpp"

inline std::string report_of(const sonde::Result& result, const std::string& title = "A run") {
    const ScratchFile file;
    sonde::write_report(result, file.path, title);
    return file.read();
}

inline std::string csv_of(const sonde::Result& result, const std::vector<std::string>& parameters = {}) {
    const ScratchFile file;
    sonde::write_csv(result, file.path, parameters);
    return file.read();
}

inline std::int64_t occurrences(const std::string& text, const std::string& part) {
    std::int64_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

inline const std::string hostile_text = "</svg><script>window.attacked=1</script><img src=x> \"q\" &amp; =1+1";

// Every kind of parameter and of trial, with markup for a name, a label and an error.
inline sonde::Result mixed_run() {
    using namespace sonde;
    const Space space{real("rate", 1e-5, 0.1, log_scale), real(hostile_text, -1, 1), integer("depth", 1, 40),
                      categorical("loss", {"l1", hostile_text}), ordinal("tile", {8, 16}).only_if("loss", {"l1"})};
    const auto cost = [](const Point& x) {
        if (x["depth"] > 35) throw std::runtime_error(hostile_text);
        return Outcome{.value = std::pow(std::log10(x[0]) + 3, 2) + 3 * x[1] + x["loss"], .constraints = {x[1] - 0.6}};
    };
    return optimize(cost, space, minimize, random_options(50));
}

inline sonde::Result billion_run() {
    const auto bowl = [](const sonde::Point& x) { return std::pow(x[17] - 0.2, 2) + std::pow(x[987'654'321], 2); };
    return sonde::optimize(bowl, sonde::Space::box(1'000'000'000, -1, 1), sonde::minimize,
                           {.budget = 30, .strategy = sonde::Rembo{.dimension = 2, .embeddings = 2}});
}

inline sonde::Result front_run() {
    const auto both = [](const sonde::Point& x) { return std::array{square_bowl(x), x[0] + x[1]}; };
    return sonde::optimize(both, unit_square(), {sonde::minimize, sonde::maximize}, random_options(30));
}

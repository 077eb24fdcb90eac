// Prints the table of docs/report.md: the CPU time and the size of a report of 10,000 trials.
#include <ctime>
#include <filesystem>
#include <print>
#include <sonde/report.hpp>
#include <sonde/sonde.hpp>

int main() {
    const auto ripple = [](const sonde::Point& x) { return std::sin(6 * x[0]) * std::cos(4 * x[1]) + x[2] * x[2]; };
    const std::filesystem::path page = std::filesystem::temp_directory_path() / "sonde_report_time.html";
    std::println("| Parameters | CPU seconds | MB |\n| --- | --- | --- |");
    for (const std::int64_t size : {10, 128, 512, 1'000'000'000}) {
        const sonde::Result result = sonde::optimize(ripple, sonde::Space::box(size, 0, 1), sonde::minimize,
                                                     {.budget = 10'000, .strategy = sonde::RandomSearch{}});
        const std::clock_t start = std::clock();
        sonde::write_report(result, page.string());
        std::println("| {} | {:.1f} | {:.1f} |", size, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
                     static_cast<double>(std::filesystem::file_size(page)) / 1e6);
    }
    std::filesystem::remove(page);
}

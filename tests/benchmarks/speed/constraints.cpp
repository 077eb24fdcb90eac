// The time of a suggestion under constraints that make it dear. It prints one JSON line a problem.
#include <ctime>
#include <print>
#include <sonde/sonde.hpp>

namespace {

using Numbers = std::vector<double>;

double bowl(const Numbers& x, double first, double step) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += std::pow(x[i] - first - step * static_cast<double>(i), 2);
    return sum;
}

sonde::Outcome limited(const Numbers& x) {
    return {.value = bowl(x, 0.9, -0.05),
            .constraints = {bowl(x, 0.4, 0) - 0.8, x[0] * x[1] + std::sin(3 * x[2]) - 1.1, x[3] + x[4] * x[5] - 0.9,
                            std::exp(x[6] - x[7]) + x[8] * x[9] - 1.2 - x[10]}};
}

sonde::Space ascending(bool linear) {
    std::vector<sonde::Parameter> parameters;
    for (int i = 0; i < 20; ++i) parameters.push_back(sonde::integer("x" + std::to_string(i), 0, 100));
    sonde::Space space(parameters);
    for (int i = 1; i < 20 && linear; ++i) space = space.at_most({{space.name(i - 1), 1}, {space.name(i), -1}}, -1);
    return linear ? space : space.where([](const sonde::Point& x) {
        for (int i = 1; i < 20; ++i)
            if (x[i - 1] >= x[i]) return false;
        return true;
    });
}

void time(const char* name, const sonde::Space& space, const std::function<sonde::Outcome(const Numbers&)>& objective) {
    constexpr int budget = 150;
    const std::clock_t start = std::clock();
    const sonde::Result result = sonde::optimize(objective, space, sonde::minimize, {.budget = budget});
    std::println(R"({{"problem": "{}", "seconds": {:g}, "best": {:g}}})", name,
                 static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / budget, result.best().value);
}

}  // namespace

int main() {
    const auto spacing = [](const Numbers& x) { return sonde::Outcome{.value = bowl(x, 20, 3)}; };
    time("11 reals, four measured constraints", sonde::Space::box(11, 0, 1), limited);
    time("20 ascending integers, by linear constraints", ascending(true), spacing);
    time("20 ascending integers, by a rule", ascending(false), spacing);
}

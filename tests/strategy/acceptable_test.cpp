// The part of a front that the user cares for.
#include "support/refusal.hpp"
#include "support/searches.hpp"

namespace acceptable_test {

using namespace sonde;

// The front is the line second = first - 0.5, where the last two parameters are 0.3.
std::array<double, 2> trade(const Point& x) {
    return {x[0], x[0] - 0.5 - 3 * (std::pow(x[1] - 0.3, 2) + std::pow(x[2] - 0.3, 2))};
}

Result searched(std::vector<double> worst, std::int64_t seed) {
    return searches::run(trade, Space::box(3, 0, 1), {minimize, maximize},
                         {.budget = 35, .seed = seed, .worst_acceptable = std::move(worst)});
}

TEST_CASE("Worst acceptable values put the trials on their part of the front") {
    const std::int64_t seed = GENERATE(range(0, 4));
    const std::vector<double> worst{0.8, 0.2};  // a triangle of area 0.005 lies under that part
    const Result focused = searched(worst, seed);
    CHECK(focused.hypervolume(worst) > 0.0044);
    CHECK(focused.hypervolume(worst) > 1.1 * searched({}, seed).hypervolume(worst));
}

TEST_CASE("One objective may take any value, and a part that doesn't exist is no error") {
    const std::vector<Trial> front = searched({0.2, -HUGE_VAL}, 0).pareto_front();
    CHECK(std::ranges::count_if(front, [](const Trial& trial) { return trial.value < 0.2; }) >= 15);
    CHECK(searched({0.2, 5}, 0).hypervolume({1, -0.5}) > 0.9 * searched({}, 0).hypervolume({1, -0.5}));
}

TEST_CASE("A reading that equals the worst acceptable value is acceptable") {
    const auto errors_and_cost = [](const Point& x) { return std::array{std::floor(10 * x[0]), 1 - x[0] + x[1]}; };
    const Result result = searches::run(errors_and_cost, Space::box(2, 0, 1), {minimize, minimize},
                                        {.budget = 40, .seed = GENERATE(range(0, 4)), .worst_acceptable = {0, 3}});
    const Trial flawless = result.pareto_front().front();
    CHECK((flawless.values[0] == 0 && flawless.values[1] < 0.95));  // 0.9 at best
}

TEST_CASE("Worst acceptable values that make no sense are refused") {
    check_refused([] { searched({1}, 0); }, {"worst_acceptable has 1 values", "needs 2"});
    check_refused([] { searched({1, std::nan("")}, 0); }, {"worst_acceptable", "must be a number"});
    check_refused([] { searched({1, HUGE_VAL}, 0); }, {"bad direction"});
    check_refused([] { Optimizer({{0, 1}}, minimize, {.worst_acceptable = {1}}); }, {"several objectives"});
}

}  // namespace acceptable_test

#include <algorithm>
#include <ranges>
#include <sonde/space/unit_cube.hpp>

#include "support/refusal.hpp"

namespace {

std::vector<double> random_unit(sonde::Random& random, std::int64_t size) {
    std::vector<double> unit(static_cast<std::size_t>(size));
    for (double& u : unit) u = random.uniform();
    return unit;
}

}  // namespace

TEST_CASE("Fractions that total 1 are projected as the closed form for the simplex says") {
    // A parameter may be named twice.
    const sonde::Space space =
        sonde::Space::box(4, 0, 1).exactly({{"x0", 3}, {"x1", 1}, {"x2", 1}, {"x3", 1}, {"x0", -2}}, 1);
    sonde::Random random(2);
    for (int draw = 0; draw < 200; ++draw) {
        const std::vector<double> unit = random_unit(random, 4);
        std::vector<double> sorted = unit;
        std::ranges::sort(std::views::reverse(sorted));
        double shift = -1;
        double sum = 0;
        for (std::size_t k = 0; k < 4; ++k)
            shift = (std::max)(shift, ((sum += sorted[k]) - 1) / static_cast<double>(k + 1));
        const sonde::Point point = sonde::point_at(space, unit).value();
        for (std::size_t i = 0; i < 4; ++i) REQUIRE(point[i] == Approx((std::max)(0.0, unit[i] - shift)).margin(1e-12));
    }
}

TEST_CASE("Any system of linear constraints that has room is met, in any units") {
    sonde::Random random(3);
    for (int system = 0; system < 150; ++system) {
        const std::int64_t size = 2 + random.below(7);
        const double scale = std::pow(10.0, static_cast<double>(random.below(17) - 8));
        sonde::Space space = sonde::Space::box(size, -scale, 3 * scale);
        const sonde::Point witness = sonde::point_at(space, random_unit(random, size)).value();
        for (std::int64_t row = random.below(6); row >= 0; --row) {
            std::vector<sonde::Term> terms;
            double total = 0;
            for (std::int64_t i = 0; i < size; ++i) {
                terms.emplace_back(space.name(i), system % 2 == 0 ? random.normal() : 1 + random.uniform());
                total += terms.back().weight * witness[i];
            }
            space = random.below(3) == 0 ? space.exactly(terms, total) : space.at_least(terms, total - 0.01 * scale);
        }
        for (int draw = 0; draw < 4; ++draw) {
            CAPTURE(system, draw);
            const std::optional<sonde::Point> point = sonde::point_at(space, random_unit(random, size));
            REQUIRE(point);
            for (const sonde::LinearConstraint& constraint : space.linear_constraints()) {
                double sum = 0;
                for (const auto& [i, weight] : constraint.weights) sum += weight * (*point)[i];
                REQUIRE(
                    (constraint.equality ? std::abs(sum - constraint.total) < 1e-10 * scale : sum <= constraint.total));
            }
        }
    }
}

TEST_CASE("Integers, booleans and log-scaled values are moved onto linear constraints too") {
    using namespace sonde;
    const Space space =
        Space{integer("a", 0, 1000), integer("b", 0, 1000),         integer("c", 0, 1000),        boolean("p"),
              boolean("q"),          real("u", 1e-3, 1, log_scale), real("v", 1e-3, 1, log_scale)}
            .exactly({{"a", 1}, {"b", 1}, {"c", 1}}, 1000)
            .exactly({{"p", 1}, {"q", 1}}, 1)
            .exactly({{"u", 1}, {"v", 1}}, 1);
    Random random(4);
    for (int draw = 0; draw < 50; ++draw) {
        const Point x = point_at(space, random_unit(random, 7)).value();
        REQUIRE(x["a"] + x["b"] + x["c"] == 1000);
        REQUIRE(x["p"] != x["q"]);
        REQUIRE(std::abs(x["u"] + x["v"] - 1) < 1e-9);
    }
}

TEST_CASE("An allowed point stays where it is, and a forbidden one is empty") {
    using namespace sonde;
    const Space space =
        Space{boolean("on"), real("a", 0, 1), real("b", 0, 1).only_if("on", true)}.at_most({{"a", 1}, {"b", 1}}, 1);
    CHECK(point_at(space, std::array{1.0, 0.25, 0.5})->values() == std::vector{1.0, 0.25, 0.5});
    CHECK((*point_at(space, std::array{0.0, 0.9, 0.9}))["a"] == 0.9);  // the inactive term counts for nothing
    CHECK_FALSE(point_at(space.at_least({{"a", 1}}, 2), std::array{1.0, 0.5, 0.5}));
    CHECK_FALSE(point_at(space.where([](const Point& x) { return x["a"] < 0.1; }), std::array{1.0, 0.25, 0.5}));
    check_refused([&] { return space.at_most({{"c", 1}}, 1); }, {"\"c\""});
    check_refused([&] { return space.exactly({{"a", std::nan("")}}, 1); }, {"\"a\"", "finite"});
}

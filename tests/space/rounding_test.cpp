#include <sonde/space/unit_cube.hpp>

#include "support/catch.hpp"

namespace rounding_test {

std::vector<double> random_unit(sonde::Random& random, std::int64_t size) {
    std::vector<double> unit(static_cast<std::size_t>(size));
    for (double& u : unit) u = random.uniform();
    return unit;
}

TEST_CASE("An equality over integers is met nearly as close by as brute force can") {
    using namespace sonde;
    const Space space = Space{integer("a", 0, 1000), integer("b", 0, 1000), integer("c", 0, 1000)}.exactly(
        {{"a", 137}, {"b", 251}, {"c", 389}}, 129'150);
    std::vector<Eigen::Vector3d> solutions;
    for (int a = 0; a <= 1000; ++a) {
        for (int b = 0, rest = 129'150 - 137 * a; rest >= 0; ++b, rest -= 251) {
            if (rest % 389 == 0) solutions.emplace_back(a, b, rest / 389);
        }
    }
    REQUIRE(solutions.size() == 626);
    Random random(1);
    for (int draw = 0; draw < 200; ++draw) {
        const std::vector<double> unit = random_unit(random, 3);
        const Eigen::Vector3d given = 1000 * Eigen::Vector3d(unit[0], unit[1], unit[2]);
        const Eigen::Vector3d found = point_at(space, unit).value().vector();
        double least = 1e9;
        for (const Eigen::Vector3d& solution : solutions) least = (std::min)(least, (solution - given).norm());
        REQUIRE(std::ranges::count(solutions, found) == 1);
        REQUIRE((found - given).norm() < least + 50);
    }
}

TEST_CASE("One or two equalities over integers or stepped reals are met") {
    using namespace sonde;
    const std::int64_t size = GENERATE(2, 3, 5, 10, 100);
    const double step_size = GENERATE(1.0, 0.01);
    Random random(size);
    for (int system = 0; system < 8; ++system) {
        std::vector<Parameter> parameters;
        for (std::int64_t i = 0; i < size; ++i) {
            parameters.push_back(real("x" + std::to_string(i), -100 * step_size, 500 * step_size, step(step_size)));
        }
        Space space(parameters);
        const Point witness = point_at(space, random_unit(random, size)).value();
        for (int row = 0; row <= system % 2; ++row) {
            std::vector<Term> terms;
            double total = 0;
            for (std::int64_t i = 0; i < size; ++i) {
                terms.emplace_back(space.name(i), random.below(500) - 100);
                total += terms.back().weight * witness[i];
            }
            space = space.exactly(terms, total);
        }
        CAPTURE(size, step_size, system);
        const std::optional<Point> point = point_at(space, random_unit(random, size));
        REQUIRE(point);
        for (const LinearConstraint& constraint : space.linear_constraints()) {
            double sum = 0;
            for (const auto& [i, weight] : constraint.weights) sum += weight * (*point)[i];
            REQUIRE(sum == Approx(constraint.total).epsilon(0).margin(1e-6));
        }
    }
}

TEST_CASE("Integers leave a narrow real what it can make up, and keep an inequality") {
    using namespace sonde;
    const Space space = Space{integer("a", 0, 1000), integer("b", 0, 1000), integer("c", 0, 1000), real("r", 0, 0.5)}
                            .exactly({{"a", 137}, {"b", 251}, {"c", 389}, {"r", 1}}, 129'150.25)
                            .at_most({{"a", 1}, {"b", -1}}, 0);
    Random random(2);
    for (int draw = 0; draw < 50; ++draw) {
        const Point x = point_at(space, random_unit(random, 4)).value();
        REQUIRE(137 * x["a"] + 251 * x["b"] + 389 * x["c"] == 129'150);
        REQUIRE(x["a"] <= x["b"]);
    }
}

TEST_CASE("An equality with no whole solution gives no point") {
    using namespace sonde;
    const Space space = Space{integer("a", 0, 1000), integer("b", 0, 1000)}.exactly({{"a", 6}, {"b", 10}}, 5001);
    CHECK_FALSE(point_at(space, std::array{0.5, 0.5}));
}

}  // namespace rounding_test

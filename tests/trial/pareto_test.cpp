#include <bit>
#include <sonde/numerics/random.hpp>
#include <sonde/trial/pareto.hpp>

#include "support/catch.hpp"

namespace {

using ObjectiveVectors = std::vector<std::vector<double>>;

// On a coarse grid there are many ties; some points lie beyond the reference.
ObjectiveVectors random_objectives(sonde::Random& random, std::size_t objectives, bool coarse) {
    ObjectiveVectors points(static_cast<std::size_t>(random.below(9)), std::vector<double>(objectives));
    for (std::vector<double>& point : points) {
        for (double& value : point) value = coarse ? static_cast<double>(random.below(6)) / 4 : 1.1 * random.uniform();
    }
    return points;
}

double inclusion_exclusion_volume(const ObjectiveVectors& points, const std::vector<double>& reference) {
    double volume = 0;
    for (unsigned subset = 1; subset < 1U << points.size(); ++subset) {
        double shared = std::popcount(subset) % 2 == 1 ? 1 : -1;
        for (std::size_t k = 0; k < reference.size(); ++k) {
            double side = reference[k];
            for (std::size_t i = 0; i < points.size(); ++i) {
                if ((subset >> i & 1U) != 0) side = std::clamp(reference[k] - points[i][k], 0.0, side);
            }
            shared *= side;
        }
        volume += shared;
    }
    return volume;
}

}  // namespace

TEST_CASE("The hypervolume agrees with inclusion and exclusion") {
    sonde::Random random(5);
    for (std::size_t draw = 0; draw < 300; ++draw) {
        const std::vector<double> reference(2 + draw % 3, 1.0);
        const ObjectiveVectors points = random_objectives(random, reference.size(), draw % 2 == 0);
        REQUIRE(std::abs(sonde::hypervolume(points, reference) - inclusion_exclusion_volume(points, reference)) <
                1e-13);
    }
    CHECK_THROWS_AS(sonde::hypervolume({{1, 2, 3}}, {4, 4}), sonde::UsageError);
}

TEST_CASE("The front is exactly the points that nothing dominates") {
    CHECK(sonde::pareto_indices({{2, 1}, {1, 2}, {2, 2}, {1, 2}, {1, 3}}) == std::vector<std::size_t>{1, 3, 0});
    sonde::Random random(6);
    for (std::size_t draw = 0; draw < 200; ++draw) {
        const ObjectiveVectors points = random_objectives(random, 2 + draw % 3, draw % 2 == 0);
        const std::vector<std::size_t> front = sonde::pareto_indices(points);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const auto beats = [&](const std::vector<double>& other) { return sonde::dominates(other, points[i]); };
            REQUIRE(std::ranges::count(front, i) == (std::ranges::none_of(points, beats) ? 1 : 0));
        }
    }
}

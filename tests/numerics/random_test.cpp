#include <set>
#include <sonde/numerics/design.hpp>
#include <sonde/numerics/random.hpp>

#include "support/catch.hpp"

TEST_CASE("random streams never change, since journals replay them") {
    // The first three are the published outputs of SplitMix64 from a state of 0.
    sonde::Random random(0);
    CHECK(random.bits() == 0xe220a8397b1dcdafULL);
    CHECK(random.bits() == 0x6e789e6aa1b965f4ULL);
    CHECK(random.bits() == 0x06c45d188009454fULL);
    CHECK(random.uniform() == 0.9708819781538285);
    CHECK(random.below(1000) == 747);
    CHECK_THAT(random.normal(), WithinRel(0.4099118134345998, 1e-14));
    CHECK(sonde::Random(-7).stream(3).bits() == 0x64d7e97eaa4913feULL);
}

TEST_CASE("streams differ by seed and key, and leave their parent alone") {
    std::set<std::uint64_t> firsts;
    for (int seed = 0; seed < 30; ++seed) {
        sonde::Random parent(seed);
        for (int key = 0; key < 30; ++key) firsts.insert(parent.stream(key).bits());
        REQUIRE(parent.bits() == sonde::Random(seed).bits());
    }
    CHECK(firsts.size() == 900);
}

TEST_CASE("random numbers have their distributions' moments") {
    constexpr int count = 100'000;
    sonde::Random random(1);
    double uniform = 0, below = 0, first = 0, second = 0, fourth = 0;
    for (int i = 0; i < count; ++i) {
        const double z = random.normal();
        first += z / count;
        second += z * z / count;
        fourth += z * z * z * z / count;
        uniform += random.uniform() / count;
        below += static_cast<double>(random.below(5)) / count;
    }
    CHECK_THAT(uniform, WithinAbs(0.5, 0.004));
    CHECK_THAT(below, WithinAbs(2, 0.02));
    CHECK_THAT(first, WithinAbs(0, 0.013));
    CHECK_THAT(second, WithinAbs(1, 0.02));
    CHECK_THAT(fourth, WithinAbs(3, 0.13));
}

TEST_CASE("a Latin hypercube has one point in each slice of every axis") {
    const sonde::Index count = GENERATE(0, 1, 2, 17);
    sonde::Random random(count);
    const sonde::Matrix points = sonde::latin_hypercube(count, 3, random);
    REQUIRE(points.rows() == count);
    for (sonde::Index d = 0; d < 3; ++d) {
        std::multiset<double> slices;
        for (const double x : points.col(d)) slices.insert(std::floor(x * static_cast<double>(count)));
        for (double expected = 0; const double slice : slices) CHECK(slice == expected++);
    }
}

TEST_CASE("a Latin hypercube pairs its axes' slices at random") {
    sonde::Random random(2);
    sonde::Matrix visits = sonde::Matrix::Zero(3, 3);
    for (int repeat = 0; repeat < 3000; ++repeat) {
        const sonde::Matrix points = 3 * sonde::latin_hypercube(3, 2, random);
        visits(static_cast<int>(points(0, 0)), static_cast<int>(points(0, 1))) += 1;
    }
    CHECK(visits.minCoeff() > 265);
    CHECK(visits.maxCoeff() < 400);
}

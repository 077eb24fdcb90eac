#include <algorithm>
#include <array>
#include <sonde/embedding/restore.hpp>

#include "support/refusal.hpp"

TEST_CASE("An embedding's rows never change, since journals keep only y") {
    const sonde::Vector first = sonde::Embedding(2).row(0), last = sonde::Embedding(2, 7, 3).row(999'999'999);
    CHECK_THAT(first[0], WithinAbs(0.14257230316977063, 1e-14));
    CHECK_THAT(first[1], WithinAbs(-1.4007543981447872, 1e-14));
    CHECK_THAT(last[0], WithinAbs(-0.05892434664960225, 1e-14));
    CHECK_THAT(last[1], WithinAbs(-0.8042871891629287, 1e-14));
}

TEST_CASE("An embedding's entries are independent standard normals") {
    constexpr int count = 4000;
    const std::int64_t first = GENERATE(0, 999'000'000);
    const sonde::Embedding embedding(2, 5), other_seed(2, 6), other_index(2, 5, 1);
    std::vector<double> entries;
    std::array<double, 4> correlations{};
    for (std::int64_t i = first; i < first + count; ++i) {
        const sonde::Vector row = embedding.row(i);
        entries.insert(entries.end(), {row[0], row[1]});
        const std::array partners{row[1], embedding.row(i + 1)[0], other_seed.row(i)[0], other_index.row(i)[0]};
        for (std::size_t k = 0; k < partners.size(); ++k) correlations[k] += row[0] * partners[k] / count;
    }
    for (const double correlation : correlations) CHECK(std::abs(correlation) < 3.5 / std::sqrt(count));

    // Kolmogorov and Smirnov's test, at the level 0.001.
    std::ranges::sort(entries);
    double distance = 0;
    for (double below = 0; const double entry : entries)
        distance = std::max<double>(distance, std::abs(++below / (2 * count) - std::erfc(-entry / std::sqrt(2)) / 2));
    CHECK(distance < 1.95 / std::sqrt(2 * count));
}

TEST_CASE("A point is Ay, clipped, and scaled to each kind of parameter") {
    using namespace sonde;
    const Space space{real("plain", -0.1, 0.2), real("rate", 1e-5, 0.1, log_scale), integer("depth", 1, 4),
                      categorical("loss", {"a", "b", "c"}), real("fixed", 2.5, 2.5)};
    Random random(2);
    int clipped = 0;
    for (std::int64_t seed = 0; seed < 100; ++seed) {
        const Embedding embedding(2, seed);
        const double a = random.normal(), b = random.normal();
        const Point x = embedding.point(space, {a, b});
        const auto unit = [&](std::int64_t i) {
            return (std::clamp(embedding.row(i)[0] * a + embedding.row(i)[1] * b, -1.0, 1.0) + 1) / 2;
        };
        CHECK_THAT(x[0], WithinAbs(-0.1 + 0.3 * unit(0), 1e-14));
        CHECK_THAT(x[1], WithinRel(1e-5 * std::pow(1e4, unit(1)), 1e-12));
        CHECK(x[2] == std::min<double>(1 + std::floor(4 * unit(2)), 4));
        CHECK(x[3] == std::min<double>(std::floor(3 * unit(3)), 2));
        CHECK(x[4] == 2.5);
        CHECK(Point(space, x.values()) == x);
        clipped += x[0] == -0.1 || x[0] == 0.2 ? 1 : 0;
    }
    CHECK(clipped > 20);
}

TEST_CASE("A point keeps its embedding and its y, and is rebuilt from them") {
    const sonde::Space space = sonde::Space::box(1'000'000'000, 0, 1);
    const sonde::Embedding embedding(3, 7, 2);
    const sonde::Point x = embedding.point(space, {0.1, -0.2, 0.05});
    const sonde::EmbeddedCoordinates* source = sonde::EmbeddedCoordinates::of(x);
    REQUIRE(source != nullptr);
    CHECK(source->embedding == embedding);
    CHECK(source->y[1] == -0.2);
    CHECK(embedding.radius() == std::sqrt(3));
    CHECK(sonde::Point(space, sonde::restore_coordinates(source->recipe()))[999'999'999] == x[999'999'999]);
    CHECK(sonde::EmbeddedCoordinates::of(sonde::Point({{0, 1}}, {0.5})) == nullptr);
}

TEST_CASE("An embedding refuses a bad dimension or y") {
    const sonde::Space space = sonde::Space::box(5, 0, 1);
    check_refused([] { return sonde::Embedding(0); }, {"dimension is 0", "from 1 to 1000"});
    check_refused([] { return sonde::Embedding(1001); }, {"dimension is 1001"});
    check_refused([&] { return sonde::Embedding(2).point(space, {1, 2, 3}); }, {"3 coordinates", "has 2"});
    check_refused([&] { return sonde::Embedding(2).point(space, {1, std::nan("")}); }, {"finite"});
}

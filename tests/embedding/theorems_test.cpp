// Theorems 2 and 3 of Wang et al., IJCAI 2013, for a function of two tilted directions among 25.
#include <array>
#include <sonde/embedding/embedding.hpp>

#include "support/catch.hpp"

namespace {

constexpr std::int64_t ambient = 25;

// Two orthonormal directions, neither along an axis.
double tilted_basis(std::size_t k, std::int64_t i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / ambient;
    return std::sqrt(2.0 / ambient) * (k == 0 ? std::cos(angle) : std::sin(3 * angle));
}

template <class Coordinate>
std::array<double, 2> effective_part(const Coordinate& x) {
    std::array<double, 2> part{};
    for (std::int64_t i = 0; i < ambient; ++i)
        for (std::size_t k = 0; k < 2; ++k) part[k] += tilted_basis(k, i) * x(i);
    return part;
}

// The shortest y that the rows a and b take to `target`.
sonde::Vector shortest_solution(const sonde::Vector& a, const sonde::Vector& b, const std::array<double, 2>& target) {
    const double aa = a.dot(a), ab = a.dot(b), bb = b.dot(b);
    return (a * (bb * target[0] - ab * target[1]) + b * (aa * target[1] - ab * target[0])) / (aa * bb - ab * ab);
}

sonde::Vector preimage(const sonde::Embedding& embedding, const std::array<double, 2>& part) {
    sonde::Vector a = sonde::Vector::Zero(embedding.dimension()), b = a;
    for (std::int64_t i = 0; i < ambient; ++i) {
        a += tilted_basis(0, i) * embedding.row(i);
        b += tilted_basis(1, i) * embedding.row(i);
    }
    return shortest_solution(a, b, part);
}

}  // namespace

TEST_CASE("Theorem 2: every x has a y of the same value, once d reaches the effective dimension") {
    const auto f = [](const std::array<double, 2>& part) { return std::sin(part[0]) + part[0] * part[1]; };
    sonde::Random random(1);
    for (std::int64_t seed = 0; seed < 150; ++seed) {
        std::array<double, ambient> x{};
        for (double& coordinate : x) coordinate = 2 * random.uniform() - 1;
        const auto part = effective_part([&](std::int64_t i) { return x[static_cast<std::size_t>(i)]; });
        const sonde::Embedding embedding(2 + seed % 3, seed);
        const sonde::Vector y = preimage(embedding, part);
        CHECK_THAT(f(effective_part([&](std::int64_t i) { return embedding.project(y, i); })),
                   WithinAbs(f(part), 1e-8));
    }
}

TEST_CASE("Theorem 3: with probability 1 - epsilon, an optimal y is within sqrt(d_e) |x| / epsilon") {
    constexpr int count = 1000;
    const std::int64_t dimension = GENERATE(2, 4);
    std::vector<double> norms;
    for (std::int64_t seed = 0; seed < count; ++seed)
        norms.push_back(preimage(sonde::Embedding(dimension, seed), {0.6, -0.8}).norm());
    for (const double epsilon : {0.05, 0.2, 0.5, 0.9}) {
        const double bound = std::sqrt(2) / epsilon;
        const auto within = std::ranges::count_if(norms, [&](double norm) { return norm <= bound; });
        const double share = static_cast<double>(within) / count;
        CHECK(share >= 1 - epsilon);
        // The exact law: 1 / |y|² is chi-squared, with d - 1 degrees of freedom.
        const double z = 1 / bound;
        const double exact = std::erfc(z / std::sqrt(2)) +
                             (dimension == 4 ? std::sqrt(2 / std::numbers::pi) * z * std::exp(-z * z / 2) : 0);
        CHECK_THAT(share, WithinAbs(exact, 0.05));
    }
}

TEST_CASE("Along the axes, an optimum inside the box survives clipping") {
    const sonde::Space space = sonde::Space::box(1'000'000'000, -1, 1);
    for (std::int64_t seed = 0; seed < 50; ++seed) {
        const sonde::Embedding embedding(2, seed);
        const sonde::Point x =
            embedding.point(space, shortest_solution(embedding.row(17), embedding.row(987'654'321), {0.3, -0.9}));
        CHECK_THAT(x[17], WithinAbs(0.3, 1e-8));
        CHECK_THAT(x[987'654'321], WithinAbs(-0.9, 1e-8));
    }
}

#include <sonde/numerics/quasi_newton.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace {

sonde::Box centred_box(sonde::Index size, double radius) {
    return {sonde::Vector::Constant(size, -radius), sonde::Vector::Constant(size, radius)};
}

double negated_rosenbrock(const sonde::Vector& x, sonde::Vector& gradient) {
    const double valley = x[1] - x[0] * x[0];
    gradient << 400 * x[0] * valley + 2 * (1 - x[0]), -200 * valley;
    return -100 * valley * valley - (1 - x[0]) * (1 - x[0]);
}

}  // namespace

TEST_CASE("a climb follows Rosenbrock's valley to its end") {
    sonde::Vector x{{-1.2, 1.0}};
    CHECK(sonde::climb(negated_rosenbrock, centred_box(2, 5), x, {.evaluations = 150, .tolerance = 1e-14}) > -1e-10);
    CHECK(matrices::gap(x, sonde::Vector::Ones(2)) < 1e-4);
}

TEST_CASE("a climb on a random bowl stays in its box, and ends where no free slope is left") {
    const int seed = GENERATE(range(0, 20));
    const sonde::Index size = 1 + seed % 9;
    CAPTURE(seed);
    const sonde::Matrix root = matrices::uniform(size + 2, size, seed), bend = root.transpose() * root;
    const sonde::Vector top = 2 * matrices::uniform(size, 1, seed + 100);
    double farthest = 0;
    const auto bowl = [&](const sonde::Vector& at, sonde::Vector& gradient) {
        farthest = std::max<double>(farthest, at.cwiseAbs().maxCoeff());
        gradient = bend * (top - at);
        return -gradient.dot(top - at) / 2;
    };
    sonde::Vector x = 3 * matrices::uniform(size, 1, seed + 200), slope;
    const double reached = sonde::climb(bowl, centred_box(size, 1), x, {.evaluations = 300, .tolerance = 1e-14});
    CHECK(reached == bowl(x, slope));
    CHECK(farthest <= 1);
    CHECK(matrices::gap((x + slope).cwiseMax(-1).cwiseMin(1), x) < 1e-5);
}

TEST_CASE("a climb keeps to its count of evaluations and never ends lower") {
    const int allowed = GENERATE(1, 2, 3, 10);
    int calls = 0;
    const auto counted = [&](const sonde::Vector& at, sonde::Vector& gradient) {
        ++calls;
        return negated_rosenbrock(at, gradient);
    };
    sonde::Vector x{{-1.2, 1.0}}, slope(2);
    const double start = negated_rosenbrock(x, slope);
    CHECK(sonde::climb(counted, centred_box(2, 5), x, {.evaluations = allowed}) >= start);
    CHECK(calls == allowed);
}

TEST_CASE("a climb steps back from NaN, and stays put on a plateau") {
    const auto edged = [](const sonde::Vector& at, sonde::Vector& gradient) {
        gradient[0] = 2 * (0.2 - at[0]);
        return at[0] > 0.25 ? std::nan("") : -(at[0] - 0.2) * (at[0] - 0.2);
    };
    sonde::Vector x = sonde::Vector::Zero(1);
    sonde::climb(edged, centred_box(1, 5), x);
    CHECK_THAT(x[0], WithinAbs(0.2, 1e-4));

    const auto flat = [](const sonde::Vector&, sonde::Vector& gradient) { return gradient[0] = 0; };
    x[0] = 3;
    CHECK(sonde::climb(flat, centred_box(1, 5), x) == 0);
    CHECK(x[0] == 3);
}

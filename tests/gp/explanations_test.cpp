#include <numbers>

#include "gp/kernels.hpp"
#include "support/catch.hpp"

namespace regression::explanations {
namespace {

Vector with_noise(Vector y, double deviation, std::int64_t seed) {
    sonde::Random random(seed);
    for (Index i = 0; i < y.size(); ++i) y[i] += deviation * random.normal();
    return y;
}

// The first input counts the rows, and the others are random.
Matrix times(Index size, Index dimension) {
    Matrix x = matrices::uniform(size, dimension);
    for (Index i = 0; i < size; ++i) x(i, 0) = static_cast<double>(i);
    return x;
}

Vector seasons(const Matrix& x, double period) {
    Vector y(x.rows());
    for (Index i = 0; i < x.rows(); ++i) {
        y[i] = 0.1 * x(i, 0) + std::sin(2 * std::numbers::pi * x(i, 0) / period);
        if (x.cols() > 1) y[i] += x(i, 1);
    }
    return y;
}

double error_on_seasons(Model model, Index size, Index dimension, double period, const sonde::FitOptions& options) {
    Matrix x = times(size, dimension);
    model.fit(x, with_noise(seasons(x, period), 0.1, options.seed), options);
    for (Index i = 0; i < size - 1; ++i) x(i, 0) += 0.5;
    return root_mean_square(model.predict(x).mean - seasons(x, period));
}

}  // namespace

TEST_CASE("a ripple on a trend is found at any count of rows") {
    const Index size = GENERATE(50, 200, 201, 299, 300, 700);
    const int seed = GENERATE(0, 1);
    CAPTURE(size, seed);
    CHECK(error_on_seasons(Model(sonde::Matern52{}), size, 1, 6, {.seed = seed}) < 0.15);
}

TEST_CASE("a ripple is found at other periods, with other kernels, and among other inputs") {
    const Model matern(sonde::Matern52{});
    // Here the smooth explanation is the likelier, though it predicts far worse.
    CHECK(error_on_seasons(matern, 300, 1, 4, {}) < 0.15);
    CHECK(error_on_seasons(matern, 300, 1, 20, {}) < 0.15);
    CHECK(error_on_seasons(matern, 400, 4, 10, {}) < 0.15);
    CHECK(error_on_seasons(matern, 300, 1, 6, {.criterion = sonde::FitOptions::Criterion::leave_one_out}) < 0.15);
    CHECK(error_on_seasons(Model(sonde::SquaredExponential{}), 300, 1, 6, {}) < 0.15);
    CHECK(error_on_seasons(Model(sonde::Matern32{} + sonde::SquaredExponential{}), 300, 1, 6, {}) < 0.15);
}

TEST_CASE("noise is not taken for wiggles") {
    const int seed = GENERATE(range(0, 3));
    const Matrix x = matrices::uniform(300, 1, seed);
    Model model(sonde::Matern52{});
    model.fit(x, with_noise(Vector::Zero(300), 1, seed + 10), {.seed = seed});
    CHECK(root_mean_square(model.predict(x).mean) < 0.3);
}

TEST_CASE("far-off inputs don't blur the rest") {
    const int seed = GENERATE(range(0, 3));
    const double unit = GENERATE(1e-9, 1.0);
    Matrix x = 5 * (matrices::uniform(60, 1, seed).array() + 1);
    SECTION("one among 30") { x = x.topRows(31).eval(), x(30, 0) = 1e4; }
    SECTION("several, on both sides") { x(0, 0) = -1e9, x(1, 0) = 1e3, x(2, 0) = 1e6, x(3, 0) = 1e12; }
    SECTION("half of them") { x.topRows(30).array() += 1e6; }
    const Matrix queries = Vector::LinSpaced(50, 1, 9);
    for (Model model : {Model(sonde::Matern52{}), Model(sonde::SquaredExponential(1.0))}) {
        model.fit(unit * x, with_noise(x.array().sin(), 0.05, seed + 10), {.seed = seed});
        CHECK(root_mean_square(model.predict(unit * queries).mean - Vector(queries.array().sin())) < 0.1);
        CHECK(model.hyperparameters()[0]->least == sonde::Hyperparameter{}.least);
    }
}

TEST_CASE("inputs that span decades are fitted where they are dense") {
    const Matrix x = (10 * matrices::uniform(80, 1).array() + 3).exp();
    const Vector truth = x.array() / (1 + x.array());
    Model model(sonde::Matern52{});
    model.fit(x, with_noise(truth, 0.02, 1));
    CHECK(root_mean_square(model.predict(x).mean - truth) < 0.03);
}

TEST_CASE("equal outputs leave the model unsure away from them") {
    const Index size = GENERATE(1, 3, 30);
    const double level = GENERATE(0.0, 0.1, -7e-9, 1e6), scale = level == 0 ? 1 : std::abs(level);
    CAPTURE(size, level);
    const Matrix x = matrices::uniform(size, 1);
    Vector y = Vector::Constant(size, level);
    if (size > 1) y[1] = std::nextafter(level, 1.0);
    Model model(sonde::Matern52{});
    model.fit(x, y);
    const sonde::Prediction at = model.predict(Matrix{{x(0, 0)}, {10}});
    CHECK_THAT(at.mean[1], WithinAbs(level, 1e-6 * scale));
    CHECK(std::sqrt(at.variance[0]) < (size > 1 ? 1e-3 : 0.1) * scale);
    CHECK(std::sqrt(at.variance[1]) == Approx(scale).epsilon(0.01));
}

TEST_CASE("one observation obeys its known noise, and fixed and bounded values") {
    sonde::GaussianProcess<> model;
    model.fit(Matrix::Zero(1, 1), {0.1}, {100.0});
    CHECK(model.predict(Matrix::Zero(1, 1)).variance[0] > 40);
    model.kernel().variance.bound(4, 9);
    model.kernel().length_scales[0].fix(3);
    model.fit(Matrix::Zero(1, 1), {1e6});
    CHECK(model.kernel().variance.value == Approx(9));
    CHECK(model.kernel().length_scales[0].value == 3);
}

}  // namespace regression::explanations

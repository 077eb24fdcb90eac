#include <numbers>

#include "gp/kernels.hpp"
#include "support/catch.hpp"

namespace regression {
namespace {

using Fitted = sonde::GaussianProcess<>;

struct Seasonal {
    sonde::Hyperparameter period{.name = "period"};

    double operator()(const Vector& a, const Vector& b) const {
        return std::exp(std::cos(2 * std::numbers::pi * (a[0] - b[0]) / period.value) - 1);
    }
    sonde::Hyperparameters hyperparameters() { return {&period}; }
};

struct SelfSizing {
    sonde::Hyperparameter width{.name = "width", .value = 0.8};

    double operator()(const Vector& a, const Vector& b) const {
        return 1 / (1 + ((a - b) / width.value).squaredNorm());
    }
    sonde::Hyperparameters hyperparameters() { return {&width}; }
    void adapt(const sonde::Extent& extent) { width.typical = extent.lengths[0]; }
};

template <class Regression>
double error_on_wave(const Regression& model, Index dimension, double unit = 1) {
    const Matrix queries = 0.9 * matrices::uniform(100, dimension, 9);
    return root_mean_square(model.predict(unit * queries).mean - wave(queries));
}

}  // namespace

TEST_CASE("a fit finds the noise and the idle input, by either criterion") {
    using Criterion = sonde::FitOptions::Criterion;
    const auto [size, criterion] = GENERATE(table<Index, Criterion>(
        {{100, Criterion::likelihood}, {100, Criterion::leave_one_out}, {310, Criterion::likelihood}}));
    const Matrix x = matrices::uniform(size, 3);
    Fitted model;
    model.fit(x, wave(x, 0.1), {.criterion = criterion});
    CHECK(std::sqrt(model.noise_variance().value) == Approx(0.1).epsilon(0.25));
    CHECK(model.kernel().length_scales[1].value > 5 * model.kernel().length_scales[0].value);
    CHECK(error_on_wave(model, 3) < 0.06);
}

TEST_CASE("each criterion is best at its own fit") {
    const Matrix x = matrices::uniform(30, 2);
    Fitted likely, validated;
    likely.fit(x, wave(x, 0.2), {});
    validated.fit(x, wave(x, 0.2), {.criterion = sonde::FitOptions::Criterion::leave_one_out});
    CHECK(likely.log_marginal_likelihood() > validated.log_marginal_likelihood());
    CHECK(validated.leave_one_out().log_probability > likely.leave_one_out().log_probability);
    CHECK(likely.log_marginal_likelihood_gradient().norm() < 0.2);
}

TEST_CASE("a fit is the same in any units") {
    const Matrix x = matrices::uniform(30, 2), queries = matrices::uniform(9, 2, 1);
    const Vector y = wave(x, 0.1);
    const double unit = GENERATE(1e-90, 1e-12, 1e12, 1e90);
    const auto convert = [&](Matrix points) {
        points.col(0) = (points.col(0).array() + 3) * unit;
        points.col(1) = (points.col(1).array() + 1e6) / unit;
        return points;
    };
    Fitted plain, converted;
    plain.fit(x, y);
    converted.fit(convert(x), (y.array() + 1e3) * unit);
    const sonde::Prediction expected = plain.predict(queries), got = converted.predict(convert(queries));
    CHECK(matrices::gap(got.mean.array() / unit - 1e3, expected.mean) < 1e-5);
    CHECK(matrices::gap(got.variance / (unit * unit), expected.variance) < 1e-6);
    CHECK_THAT(converted.log_marginal_likelihood() + 30 * std::log(unit),
               WithinAbs(plain.log_marginal_likelihood(), 1e-4));
}

TEST_CASE("exact data are fitted closely, with honest variances") {
    const sonde::AnyKernel kernel = GENERATE(as<sonde::AnyKernel>{}, sonde::SquaredExponential{}, sonde::Matern52{});
    const int shape = GENERATE(0, 1, 2);
    const bool declared = GENERATE(false, true);
    CAPTURE(shape, declared);
    const auto truth = [&](const Matrix& at) -> Vector {
        return shape == 0 ? Vector(at.rowwise().sum()) : shape == 1 ? Vector(at.rowwise().squaredNorm()) : wave(at);
    };
    const Matrix x = matrices::uniform(80, 2), queries = 0.9 * matrices::uniform(100, 2, 1);
    Model model(kernel);
    if (declared) model.noise_variance().fix(0);
    model.fit(x, truth(x));
    const sonde::Prediction prediction = model.predict(queries);
    const double error = root_mean_square(prediction.mean - truth(queries));
    CHECK(error < 1e-3);
    CHECK(error < 5 * std::sqrt(prediction.variance.mean()));
}

TEST_CASE("small noise on a plain trend is still found") {
    const Matrix x = matrices::uniform(60, 1);
    sonde::GaussianProcess<sonde::SquaredExponential> model;
    model.fit(x, x + 1e-4 * std::sqrt(3) * matrices::uniform(60, 1, 1));
    CHECK(std::sqrt(model.noise_variance().value) == Approx(1e-4).epsilon(0.3));
}

TEST_CASE("degenerate data give finite predictions and no negative variance") {
    Matrix x = Matrix::Constant(5, 1, 0.5);
    Vector y = Vector::Constant(5, 7);
    SECTION("one point five times, with equal values") {}
    SECTION("one point five times, with different values") { y << 5, 6, 7, 8, 9; }
    SECTION("one observation") { x = x.topRows(1).eval(), y = y.head(1).eval(); }
    SECTION("a constant") { x = matrices::uniform(5, 1); }
    SECTION("40 exact samples in a sliver") {
        x = Vector::LinSpaced(40, 0.499, 0.501);
        y = x.array().square() + 6.75;
    }
    for (const bool exact : {false, true}) {
        for (Model model : {Model(sonde::SquaredExponential{}), Model(sonde::Matern52{})}) {
            if (exact) model.noise_variance().fix(0);
            model.fit(x, y);
            const sonde::Prediction prediction = model.predict(Vector::LinSpaced(101, 0, 1));
            CHECK(prediction.mean.allFinite());
            CHECK(prediction.variance.allFinite());
            CHECK(prediction.variance.minCoeff() >= 0);
            CHECK_THAT(prediction.mean[50], WithinAbs(7, 1e-2));
        }
    }
}

TEST_CASE("fixed and bounded hyperparameters are obeyed, through references that outlive a fit") {
    const Matrix x = matrices::uniform(30, 12);
    Fitted model;
    sonde::Hyperparameter &length = model.kernel().length_scales[0], &variance = model.kernel().variance;
    length.bound(5, 6);
    variance.fix(0.3);
    model.noise_variance().bound(1e-6, 1e-5);
    model.fit(x, wave(x, 0.1));
    REQUIRE(model.hyperparameters().size() == 14);
    CHECK(&length == model.hyperparameters()[0]);
    for (const sonde::Hyperparameter& one : model.kernel().length_scales) CHECK((one.value >= 5 && one.value <= 6));
    CHECK(variance.value == 0.3);
    CHECK(model.noise_variance().value <= 1e-5);

    length.fix(0.25);
    variance.bound(1e20, 1e21);
    model.fit(x, wave(x, 0.1));
    CHECK(model.kernel().length_scales[0].value == 0.25);
    CHECK(variance.value == Approx(1e20));
}

TEST_CASE("with everything fixed, a fit chooses only the mean") {
    const Matrix x = matrices::uniform(10, 1);
    Model model(sonde::Matern52(0.5, 2), 0.1), textbook = model;
    for (sonde::Hyperparameter* one : model.hyperparameters()) one->fix(one->value);
    model.fit(x, wave(x).array() + 50);
    textbook.condition(x, wave(x).array() + 50 - model.mean());
    CHECK(model.log_marginal_likelihood() == Approx(textbook.log_marginal_likelihood()));
    CHECK_THAT(model.mean(), WithinAbs(50, 1));
}

TEST_CASE("a change to a hyperparameter waits for the next fit or condition") {
    const Matrix x = matrices::uniform(10, 1);
    Fitted model;
    model.condition(x, wave(x));
    const Matrix before = model.covariance(2 * x);
    model.kernel().variance.value = 4;
    CHECK(model.covariance(2 * x) == before);
    model.condition(x, wave(x));
    CHECK(matrices::gap(model.covariance(2 * x), 4 * before) < 1e-9);
}

TEST_CASE("known noise is used, and only what it leaves is fitted") {
    const Matrix x = matrices::uniform(80, 1);
    Vector y = wave(x), known_noise = Vector::Constant(80, 1e-6);
    sonde::Random random(1);
    known_noise.head(60).setConstant(1);
    for (Index i = 0; i < 80; ++i) y[i] += std::sqrt(known_noise[i]) * random.normal();
    Fitted model;
    SECTION("with more noise allowed") {}
    SECTION("with no more noise") { model.noise_variance().fix(0); }
    model.fit(x, y, known_noise);
    CHECK(model.noise_variance().value < (model.noise_variance().fixed ? 1e-300 : 1e-5));
    CHECK(error_on_wave(model, 1) < 0.01);
}

TEST_CASE("given values are a start, and a second fit is no worse") {
    // A fast ripple on a slow wave, which the usual starts take for noise.
    const Matrix x = matrices::uniform(120, 1);
    const Vector y = wave(x).array() + 0.05 * (70 * x.array()).sin();
    Model plain(sonde::SquaredExponential{} + sonde::SquaredExponential{});
    Model hinted(sonde::SquaredExponential(0.8) + sonde::SquaredExponential(0.03, 0.003), 1e-6);
    plain.fit(x, y, {.restarts = 0});
    hinted.fit(x, y, {.restarts = 0});
    const double first = hinted.log_marginal_likelihood();
    CHECK(first > plain.log_marginal_likelihood() + 50);
    hinted.fit(x, y, {.restarts = 0});
    CHECK(hinted.log_marginal_likelihood() > first - 0.1);
}

TEST_CASE("a default kernel serves data of another dimension") {
    Fitted model;
    for (const Index dimension : {3, 1, 2}) {
        const Matrix x = matrices::uniform(60, dimension);
        model.fit(x, wave(x));
        CHECK(error_on_wave(model, dimension) < 0.01);
    }
}

TEST_CASE("a user's kernel is fitted in odd units") {
    const Matrix x = matrices::uniform(30, 1);
    const double unit = GENERATE(1e-9, 1e9);
    SECTION("from a value that was assigned") {
        Seasonal kernel;
        kernel.period.value = 0.52 * unit;
        Model model(kernel);
        model.fit(unit * x, (4 * std::numbers::pi * x.array()).sin());
        CHECK(model.hyperparameters()[0]->value == Approx(0.5 * unit).epsilon(1e-3));
    }
    SECTION("by sizing itself") {
        Model model(SelfSizing{});
        model.fit(unit * x, wave(x));
        CHECK(error_on_wave(model, 1, unit) < 0.01);
    }
    SECTION("whatever the size of its values") {
        Model model([](const Vector& a, const Vector& b) { return a.dot(b); });
        model.fit(unit * x, 3 * x + 0.01 * matrices::uniform(30, 1, 1));
        CHECK(model.predict(Matrix::Constant(1, 1, 2 * unit)).mean[0] == Approx(6).epsilon(0.01));
    }
}

TEST_CASE("tune weighs a criterion against the prior, and leaves what is fixed") {
    sonde::Hyperparameter free{.spread = 1}, fixed;
    fixed.fix(3);
    const auto criterion = [&](double* gradient) {
        gradient[0] = 2 - std::log(free.value);
        gradient[1] = 1;
        return -gradient[0] * gradient[0] / 2;
    };
    CHECK(sonde::tune({&free, &fixed}, criterion, {}) == Approx(-1));
    CHECK(std::log(free.value) == Approx(1));
    CHECK(fixed.value == 3);
}

}  // namespace regression

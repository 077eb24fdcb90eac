#include <limits>

#include "gp/kernels.hpp"
#include "support/refusal.hpp"

namespace regression {

TEST_CASE("bad data are refused by name, and the model stays as it was") {
    const Matrix x = matrices::uniform(6, 2);
    const Vector y = wave(x);
    sonde::GaussianProcess<> model;
    model.fit(x, y);
    const Vector before = model.predict(2 * x).mean;
    Matrix holed = x;
    holed(4, 1) = std::nan("");
    const double infinity = std::numeric_limits<double>::infinity();

    check_refused([&] { model.fit(Matrix(0, 2), Vector()); }, {"X has no rows"});
    check_refused([&] { model.fit(Matrix(6, 0), y); }, {"X has no coordinates"});
    check_refused([&] { model.fit(x, {6, 1}); }, {"X has 6 rows, but y has 2"});
    check_refused([&] { model.fit(x, x); }, {"a 6 by 2 matrix was given for a vector"});
    check_refused([&] { model.fit(x, y, {0.1}); }, {"but known_noise has 1"});
    check_refused([&] { model.fit(holed, y); }, {"row 4 of X has nan"});
    check_refused([&] { model.condition(x, holed.col(1)); }, {"row 4 of y has nan"});
    check_refused([&] { model.fit(x, Vector::Constant(6, 1e200)); }, {"row 0 of y has 1e+200"});
    check_refused([&] { model.condition(x, y, -Vector::Ones(6)); }, {"row 0 of known_noise has -1"});
    check_refused([&] { model.fit(x, y, {.restarts = -1}); }, {"restarts is -1"});
    check_refused([&] { model.add({1, 2, 3}, 0); }, {"x has 3 coordinates a point: the model has 2"});
    check_refused([&] { model.add({1, 2}, infinity); }, {"y has inf"});
    check_refused([&] { model.add({1, 2}, 0, infinity); }, {"known_noise has inf"});
    check_refused([&] { return model.predict(holed); }, {"row 4 of queries has nan"});
    check_refused([&] { return model.covariance(x.transpose()); }, {"queries has 6 coordinates"});
    check_refused([&] { return model.sample(x, -1); }, {"samples is -1"});
    check_refused([&] { return model.sample(x, Index{1} << 62); }, {"the samples would take"});
    check_refused([&] { model.fit(Matrix::Zero(100'000, 1), Vector::Zero(100'000)); }, {"80 GB of memory"});
    check_refused([&] { return model.covariance(Matrix::Zero(100'000, 2)); }, {"80 GB of memory"});
    CHECK(model.size() == 6);
    CHECK(model.predict(2 * x).mean == before);
}

TEST_CASE("bad hyperparameters are refused by name") {
    const Matrix x = matrices::uniform(6, 2);
    check_refused([] { return sonde::Matern52({1.0, -2.0}); }, {"length_scale is -2"});
    check_refused([] { return sonde::Matern52(1, 0); }, {"variance is 0"});
    check_refused([] { return Model(sonde::Matern52{}, -1); }, {"noise_variance is -1"});
    check_refused([&] { Model(sonde::Matern52({1, 2, 3})).fit(x, wave(x)); },
                  {"3 length scales, but the points have 2"});
    check_refused([] { return sonde::Matern52{}(Vector::Zero(2), Vector::Zero(3)); }, {"same dimension"});

    sonde::GaussianProcess<> model;
    check_refused([&] { model.noise_variance().fix(-1); }, {"noise_variance can't be fixed at -1"});
    check_refused([&] { model.kernel().variance.bound(2, 1); }, {"bounded to [2, 1]"});
    model.kernel().variance.value = std::nan("");
    check_refused([&] { model.condition(x, wave(x)); }, {"variance is nan"});
}

TEST_CASE("a kernel that is no covariance is refused, and nothing is lost") {
    const Matrix x = matrices::uniform(GENERATE(6, 8), 1);
    Model distance([](const Vector& a, const Vector& b) { return (a - b).norm(); });
    check_refused([&] { distance.condition(x, wave(x)); }, {"positive semi-definite"});
    CHECK(distance.size() == 0);

    Model model([](const Vector& a, const Vector& b) { return a[0] > 5 ? std::nan("") : std::exp(-(a - b).norm()); });
    model.condition(x, wave(x));
    Model untouched = model;
    check_refused([&] { model.add({6.0}, 0); }, {"not finite"});
    check_refused([&] { model.fit(x.array() + 9, wave(x)); }, {"not finite"});
    CHECK(matrices::gap(model.predict(2 * x).mean, untouched.predict(2 * x).mean) < 1e-14);
    for (Model* one : {&model, &untouched}) one->add({3.0}, 1);
    CHECK(matrices::gap(model.log_marginal_likelihood_gradient(), untouched.log_marginal_likelihood_gradient()) < 1e-9);
}

TEST_CASE("what a kernel throws reaches the caller, from threads too") {
    const auto picky = [](const Vector& a, const Vector& b) {
        return a[0] > 5 ? throw std::domain_error("too far") : std::exp(-(a - b).norm());
    };
    const Matrix x = matrices::uniform(50, 1);
    Model model(picky);
    model.condition(x, wave(x));
    CHECK_THROWS_AS(model.predict(Matrix::Constant(3000, 1, 6)), std::domain_error);
}

}  // namespace regression

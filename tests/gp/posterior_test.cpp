#include <Eigen/Cholesky>

#include "gp/kernels.hpp"
#include "gp/references.hpp"
#include "support/catch.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace regression {
namespace {

Matrix by_columns(const std::vector<double>& numbers, Index columns = 1) {
    return Matrix::Map(numbers.data(), std::ssize(numbers) / columns, columns);
}

void check_against(const sklearn::Case& expected, const sonde::AnyKernel& kernel, const Vector& known_noise = {}) {
    Model model(kernel, sklearn::noise);
    const Eigen::MatrixXd x = by_columns(sklearn::x, 2);  // a user's type, which may be stored by rows
    model.condition(x, sklearn::y, known_noise);
    const Matrix queries = by_columns(sklearn::queries, 2), covariance = by_columns(expected.covariance, 3);
    CHECK(matrices::gap(model.predict(queries).mean, by_columns(expected.mean)) < 1e-10);
    CHECK(matrices::gap(model.predict(queries).variance, covariance.diagonal()) < 1e-10);
    CHECK(matrices::gap(model.covariance(queries), covariance) < 1e-10);
    CHECK(matrices::gap(model.log_marginal_likelihood_gradient(), by_columns(expected.gradient)) < 1e-10);
    CHECK_THAT(model.log_marginal_likelihood(), WithinAbs(expected.likelihood, 1e-10));
    CHECK(model.jitter() == 0);
}

template <class K>
Matrix by_value(const K& kernel, const Matrix& a, const Matrix& b) {
    Matrix result(a.rows(), b.rows());
    for (Index i = 0; i < a.rows(); ++i)
        for (Index j = 0; j < b.rows(); ++j) result(i, j) = kernel(a.row(i), b.row(j));
    return result;
}

}  // namespace

TEST_CASE("mean, covariance, likelihood and gradient agree with scikit-learn") {
    using namespace sonde;
    check_against(sklearn::shared, SquaredExponential(0.7, 2));
    check_against(sklearn::squared_exponential, SquaredExponential({0.5, 1.5}, 2));
    check_against(sklearn::matern32, Matern32({0.5, 1.5}, 2));
    check_against(sklearn::matern52, Matern52({0.5, 1.5}, 2));
    check_against(sklearn::sum, SquaredExponential(0.7, 2) + Matern32({0.5, 1.5}, 0.5));
    check_against(sklearn::product, SquaredExponential(0.7, 2) * Matern52({0.5, 1.5}, 0.5));
    check_against(sklearn::heteroscedastic, Matern52({0.5, 1.5}, 2), by_columns(sklearn::known_noise));
}

TEST_CASE("every size of data and of queries gives the textbook's answer") {
    const auto [size, count] = GENERATE(table<Index, Index>({{1, 1}, {7, 2}, {8, 9}, {33, 125}, {260, 365}}));
    CAPTURE(size, count);
    const sonde::Matern52 kernel({0.5, 1.5}, 2);
    const Matrix x = matrices::uniform(size, 2), queries = matrices::uniform(count, 2, 1);
    Model model(kernel, 0.1);
    model.condition(x, wave(x));
    const Eigen::LLT<Matrix> factor(by_value(kernel, x, x) + 0.1 * Matrix::Identity(size, size));
    const Matrix explained = factor.matrixL().solve(by_value(kernel, x, queries));
    const Matrix whitened = factor.matrixL().solve(Matrix(wave(x)));
    const sonde::Prediction prediction = model.predict(queries);
    CHECK(matrices::gap(prediction.mean, explained.transpose() * whitened) < 1e-10);
    CHECK(matrices::gap(prediction.variance, 2 - explained.colwise().squaredNorm().transpose().array()) < 1e-10);
}

TEST_CASE("with no observations the model is its prior") {
    const sonde::Matern32 kernel(0.5, 3);
    const Model model(kernel);
    const Matrix queries = matrices::uniform(5, 2);
    CHECK(model.predict(queries).mean.isZero(0));
    CHECK(model.predict(queries).variance.isConstant(3));
    CHECK(matrices::gap(model.covariance(queries), by_value(kernel, queries, queries)) < 1e-14);
    CHECK(model.sample(queries, 2).allFinite());
    CHECK(model.log_marginal_likelihood() == 0);
    CHECK(model.leave_one_out().mean.size() == 0);
}

TEST_CASE("points far apart are unrelated, however far") {
    const Vector origin = Vector::Zero(1), far = Vector::Constant(1, GENERATE(1e3, 1e30, 1e200));
    CHECK(sonde::SquaredExponential{}(origin, far) < 1e-39);
    CHECK(sonde::Matern32{}(origin, far) < 1e-39);
    CHECK(sonde::Matern52{}(origin, far) < 1e-39);
}

TEST_CASE("labels are one apart unless they are equal") {
    sonde::SquaredExponential kernel({1.0, 2.0});
    kernel.adapt({Vector::Ones(2), 1, {0, 1}});
    for (const double label : {0.25, 7.0})
        CHECK(kernel(Vector::Zero(2), Vector{{1.0, label}}) == Approx(std::exp(-(1 + 0.25) / 2)));
    CHECK(kernel(Vector{{0.0, 7.0}}, Vector{{1.0, 7.0}}) == Approx(std::exp(-0.5)));
}

TEST_CASE("adding observations one by one is conditioning on them all") {
    const Matrix x = matrices::uniform(19, 3), queries = matrices::uniform(5, 3, 1);
    const Vector y = wave(x, 0.1), known_noise = 0.1 * x.col(1).cwiseAbs();
    for (const auto& [name, kernel] : every_kernel()) {
        INFO(name);
        Model grown(kernel, 0.01), whole(kernel, 0.01);
        for (Index i = 0; i < x.rows(); ++i) {
            grown.add(x.row(i), y[i], known_noise[i]);
            whole.condition(x.topRows(i + 1), y.head(i + 1), known_noise.head(i + 1));
            CHECK(matrices::gap(grown.predict(queries).mean, whole.predict(queries).mean) < 1e-10);
            CHECK(matrices::gap(grown.covariance(queries), whole.covariance(queries)) < 1e-10);
            CHECK(grown.log_marginal_likelihood() == Approx(whole.log_marginal_likelihood()).epsilon(1e-10));
            CHECK(matrices::gap(grown.log_marginal_likelihood_gradient(), whole.log_marginal_likelihood_gradient()) <
                  1e-7);
        }
    }
}

TEST_CASE("jitter comes only when a point is repeated with no noise") {
    Model model(sonde::Matern52(0.5));
    model.add({0.0}, 1);
    model.add({1.0}, 2);
    CHECK(model.jitter() == 0);
    for (int repeat = 0; repeat < 10; ++repeat) model.add({1.0}, 2);
    CHECK(model.jitter() > 0);
    CHECK(model.jitter() < 1e-11);
    CHECK_THAT(model.predict(Matrix::Ones(1, 1)).mean[0], WithinAbs(2, 1e-9));
}

TEST_CASE("an observation with a huge known noise counts for nothing") {
    const Matrix x = matrices::uniform(10, 2);
    Vector y = wave(x), known_noise = Vector::Zero(10);
    y[9] = 1000;
    known_noise[9] = 1e30;
    Model with(sonde::Matern52{}), without(sonde::Matern52{});
    with.condition(x, y, known_noise);
    without.condition(x.topRows(9), y.head(9));
    CHECK(with.jitter() == 0);
    CHECK(matrices::gap(with.predict(x).mean, without.predict(x).mean) < 1e-10);
}

TEST_CASE("leave-one-out is what the other observations predict") {
    const Matrix x = matrices::uniform(11, 3);
    const Vector y = wave(x, 0.1), known_noise = 0.1 * x.col(1).cwiseAbs();
    for (const auto& [name, kernel] : every_kernel()) {
        INFO(name);
        Model model(kernel, 0.02);
        model.condition(x, y, known_noise);
        const sonde::LeaveOneOut held_out = model.leave_one_out();
        double log_probability = 0;
        for (Index i = 0; i < x.rows(); ++i) {
            Model others(kernel, 0.02);
            for (Index j = 0; j < x.rows(); ++j)
                if (j != i) others.add(x.row(j), y[j], known_noise[j]);
            const sonde::Prediction expected = others.predict(x.row(i));
            CHECK_THAT(held_out.mean[i], WithinAbs(expected.mean[0], 1e-10));
            CHECK_THAT(held_out.variance[i], WithinAbs(expected.variance[0] + 0.02 + known_noise[i], 1e-10));
            log_probability += model.log_marginal_likelihood() - others.log_marginal_likelihood();
        }
        CHECK_THAT(held_out.log_probability, WithinAbs(log_probability, 1e-9));
    }
}

TEST_CASE("samples have the posterior's mean and covariance, and follow their seed") {
    const Matrix x = matrices::uniform(6, 2), queries = matrices::uniform(11, 2, 1);
    Model model(sonde::Matern52(0.8), 0.05);
    model.condition(x, wave(x));
    const Matrix deviations = model.sample(queries, 10'000, 3).colwise() - model.predict(queries).mean;
    CHECK(deviations.rowwise().mean().norm() < 0.04);
    CHECK(matrices::gap(deviations * deviations.transpose() / 10'000, model.covariance(queries)) < 0.04);
    CHECK(model.sample(queries, 2, 3) == model.sample(queries, 2, 3));
    CHECK(model.sample(queries, 2, 3) != model.sample(queries, 2, 4));
    CHECK(model.sample(queries, 0).cols() == 0);
    CHECK(model.sample(Matrix(0, 2), 2).rows() == 0);
    CHECK(model.predict(Matrix(0, 2)).mean.size() == 0);
}

TEST_CASE("samples pass through exact observations, even on a dense grid") {
    const Matrix grid = Vector::LinSpaced(201, -1, 1), x = Vector::LinSpaced(21, -1, 1);
    Model model(sonde::SquaredExponential(0.5));
    model.condition(x, wave(x));
    CHECK(matrices::gap(model.sample(grid, 1), wave(grid)) < 1e-3);
    CHECK(matrices::gap(model.sample(x, 1), wave(x)) < 1e-4);
}

TEST_CASE("a user's kernel sees only the user's points") {
    const double floor = 1;
    const auto brownian = [floor](const Vector& a, const Vector& b) {
        if (a[0] < floor || b[0] < floor) throw std::domain_error("below the floor");
        return std::min<double>(a[0], b[0]);
    };
    sonde::GaussianProcess model(brownian);
    model.condition(Vector{{2.0, 4.0}}, {1, 3});
    model.add({5.0}, 0);
    // Between observations, Brownian motion is a bridge.
    const Matrix middle = Matrix::Constant(1, 1, 3);
    CHECK(model.predict(middle).mean[0] == Approx(2));
    CHECK(model.covariance(middle)(0, 0) == Approx(0.5));
}

#ifdef _OPENMP
TEST_CASE("results don't depend on the number of threads") {
    const Matrix x = matrices::uniform(900, 3), queries = matrices::uniform(800, 3, 1);
    const auto results = [&](int threads) {
        omp_set_num_threads(threads);
        Model model(sonde::Matern52{}, 0.01);
        model.condition(x, wave(x, 0.1));
        const sonde::Prediction prediction = model.predict(queries);
        return std::vector<Vector>{model.log_marginal_likelihood_gradient(), prediction.mean, prediction.variance,
                                   model.sample(queries, 1)};
    };
    const std::vector<Vector> serial = results(1);
    CHECK((results(3) == serial));
    CHECK((results(2) == serial));
}
#endif

}  // namespace regression

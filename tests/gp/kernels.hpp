// Kernels and data that the regression tests share.
#pragma once

#include <cmath>
#include <sonde/gp/additive.hpp>
#include <sonde/gp/any_kernel.hpp>
#include <sonde/gp/gaussian_process.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/gp/rational_quadratic.hpp>
#include <string>
#include <vector>

#include "support/matrices.hpp"

namespace regression {

using sonde::Index;
using sonde::Matrix;
using sonde::Vector;
// One type for every kernel keeps these tests quick to compile.
using Model = sonde::GaussianProcess<sonde::AnyKernel>;

// A user's kernel: its value alone, with a hyperparameter, and a variance that changes from point to point.
struct TiltedCauchy {
    sonde::Hyperparameter width{.name = "width", .value = 0.8};

    double operator()(const Vector& a, const Vector& b) const {
        return (1 + a[0] * b[0]) / (1 + (a - b).squaredNorm() / (width.value * width.value));
    }
    sonde::Hyperparameters hyperparameters() { return {&width}; }
};

struct NamedKernel {
    std::string name;
    sonde::AnyKernel kernel;
};

// For three dimensions.
inline std::vector<NamedKernel> every_kernel() {
    const sonde::SquaredExponential shared(0.7, 2);
    const sonde::Matern32 rough({0.5, 1.5, 0.9}, 0.6);
    const sonde::Matern52 smooth({1.1, 0.6, 2.0}, 1.3);
    sonde::Quadratic shallow;
    shallow.curvature.value = 0.4;
    return {{"shared", shared},
            {"squared exponential", sonde::SquaredExponential({0.4, 0.9, 1.2}, 1.5)},
            {"Matern 3/2", rough},
            {"Matern 5/2", smooth},
            {"sum", shared + rough},
            {"product", shared * smooth},
            {"rational", sonde::RationalQuadratic({0.4, 0.9, 1.2}, 1.5)},
            {"layers", smooth + sonde::Additive{} + shallow},
            {"by value", TiltedCauchy{}},
            {"nested", (TiltedCauchy{} + rough) * smooth}};
}

inline Vector wave(const Matrix& x, double noise = 0) {
    sonde::Random random(5);
    Vector y(x.rows());
    for (Index i = 0; i < x.rows(); ++i) y[i] = std::sin(3 * x(i, 0)) + x(i, x.cols() - 1) + noise * random.normal();
    return y;
}

inline double root_mean_square(const Vector& errors) { return errors.norm() / std::sqrt(errors.size()); }

}  // namespace regression

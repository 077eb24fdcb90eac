// Eigenvalues and products of small matrices. Eigen's own would double the time that a program takes to compile.
#pragma once

#include <cmath>
#include <sonde/numerics/pack.hpp>

namespace sonde::detail {

// aᵀ diag(weights) a
inline Matrix weighted_gram(const Matrix& a, const Vector& weights) {
    Matrix gram(a.cols(), a.cols());
    for (Index j = 0; j < a.cols(); ++j) {
        for (Index i = 0; i <= j; ++i) {
            double sum = 0;
            for (Index k = 0; k < a.rows(); ++k) sum += a(k, i) * weights[k] * a(k, j);
            gram(i, j) = gram(j, i) = sum;
        }
    }
    return gram;
}

// Jacobi's method. Returns the eigenvalues of `symmetric`, and multiplies `rows` from the left by the eigenvectors,
// one a row.
inline Vector diagonalize(Matrix symmetric, Matrix& rows) {
    Matrix& a = symmetric;
    const auto turn = [](double& first, double& second, double cosine, double sine) {
        const double turned = cosine * first - sine * second;
        second = sine * first + cosine * second;
        first = turned;
    };
    for (int sweep = 0, turns = 1; sweep < 30 && turns > 0; ++sweep) {
        turns = 0;
        for (Index q = 1; q < a.rows(); ++q) {
            for (Index p = 0; p < q; ++p) {
                if (!(a(p, q) * a(p, q) > 1e-6 * std::abs(a(p, p) * a(q, q)))) continue;
                ++turns;
                const double ratio = (a(q, q) - a(p, p)) / (2 * a(p, q));
                const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
                const double cosine = 1 / std::sqrt(tangent * tangent + 1), sine = tangent * cosine;
                for (Index k = 0; k < a.rows(); ++k) turn(a(k, p), a(k, q), cosine, sine);
                for (Index k = 0; k < a.rows(); ++k) turn(a(p, k), a(q, k), cosine, sine);
                for (Index k = 0; k < rows.cols(); ++k) turn(rows(p, k), rows(q, k), cosine, sine);
            }
        }
    }
    Vector values(a.rows());
    for (Index i = 0; i < a.rows(); ++i) values[i] = a(i, i);
    return values;
}

}  // namespace sonde::detail

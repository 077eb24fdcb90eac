// Local coordinates around a point, turned and stretched so that a narrow valley looks round.
#pragma once

#include <algorithm>
#include <sonde/numerics/spectrum.hpp>
#include <vector>

namespace sonde {

// z = 0.5 + diag(stretch) axes (x - centre) / (2 radius), so the ball of that radius just fits the unit cube.
struct Frame {
    Vector centre;
    Matrix axes;  // orthonormal rows
    Vector stretch;
    double radius = 1;

    explicit Frame(Index dimension)
        : centre(Vector::Zero(dimension)),
          axes(Matrix::Identity(dimension, dimension)),
          stretch(Vector::Ones(dimension)) {}

    [[nodiscard]] Index dimension() const { return centre.size(); }

    // Of padded rows.
    [[nodiscard]] Matrix local(const Matrix& x) const {
        using detail::Pack;
        Matrix z(x.rows(), x.cols());
        for (Index k = 0; k < dimension(); ++k) {
            const Pack scale = stretch[k] / (2 * radius);
            for (Index i = 0; i < x.rows(); i += Pack::size) {
                Pack sum = 0;
                for (Index d = 0; d < dimension(); ++d)
                    sum = multiply_add(Pack::load(&x(i, d)) - centre[d], axes(k, d), sum);
                multiply_add(sum, scale, 0.5).store(&z(i, k));
            }
        }
        return z;
    }

    void local(const Vector& x, Vector& z) const {
        z.setZero(dimension());
        for (Index d = 0; d < dimension(); ++d)
            for (Index k = 0; k < dimension(); ++k) z[k] += axes(k, d) * (x[d] - centre[d]);
        for (Index k = 0; k < dimension(); ++k) z[k] = 0.5 + z[k] * stretch[k] / (2 * radius);
    }

    // How far the ball extends along axis d of x.
    [[nodiscard]] double reach(Index d) const {
        double squared = 0;
        for (Index k = 0; k < dimension(); ++k) squared += axes(k, d) * axes(k, d) / (stretch[k] * stretch[k]);
        return radius * std::sqrt(squared);
    }

    // Stretches the directions in which a function changes fast. Each row of `slopes` is one of its gradients by the
    // `free` coordinates of z; the others are left alone. It goes only part of the way, since one model is often wrong.
    void reshape(const Matrix& slopes, const std::vector<Index>& free) {
        const double rate = 0.15, floor = 1e-2;
        const auto size = std::ssize(free);
        const auto axis = [&](Index i) { return free[static_cast<std::size_t>(i)]; };
        Matrix map(size, size);
        for (Index j = 0; j < size; ++j)
            for (Index i = 0; i < size; ++i) map(i, j) = stretch[axis(i)] * axes(axis(i), axis(j));
        Vector steepness = detail::diagonalize(detail::weighted_gram(slopes, Vector::Ones(slopes.rows())), map);
        const double steepest = *std::max_element(steepness.begin(), steepness.end());
        if (!(steepest > 0) || std::isinf(steepest)) return;
        for (double& one : steepness) one = std::pow(std::sqrt(std::abs(one) / steepest) + floor, rate);

        Matrix turned = Matrix::Identity(size, size);
        const Vector squares = detail::diagonalize(detail::weighted_gram(map, steepness), turned);
        const double largest = *std::max_element(squares.begin(), squares.end());
        for (Index i = 0; i < size; ++i) {
            stretch[axis(i)] = std::sqrt(std::max<double>(squares[i] / largest, 1e-8));
            for (Index j = 0; j < size; ++j) axes(axis(i), axis(j)) = turned(i, j);
        }
    }

    // out = axesᵀ v
    void turn_back(const Vector& v, Vector& out) const {
        out.setZero(dimension());
        for (Index d = 0; d < dimension(); ++d)
            for (Index k = 0; k < dimension(); ++k) out[d] += axes(k, d) * v[k];
    }
};

}  // namespace sonde

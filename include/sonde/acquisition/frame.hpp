// Local coordinates around a point, turned and stretched so that a narrow valley looks round.
#pragma once

#include <algorithm>
#include <sonde/numerics/spectrum.hpp>
#include <vector>

namespace sonde::detail {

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

    // Of each row.
    [[nodiscard]] Matrix local(const Matrix& x) const {
        Matrix z = Matrix::Zero(x.rows(), x.cols());
        for (Index k = 0; k < dimension(); ++k) {
            double* to = z.data() + k * x.rows();
            for (Index d = 0; d < dimension(); ++d) {
                const double *from = x.data() + d * x.rows(), origin = centre[d], share = axes(k, d);
                for (Index i = 0; i < x.rows(); ++i) to[i] += (from[i] - origin) * share;
            }
            const double scale = stretch[k] / (2 * radius);
            for (Index i = 0; i < x.rows(); ++i) to[i] = to[i] * scale + 0.5;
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
    // `free` coordinates of z; the others are left alone. It goes only a `rate` of the way, since one model is often
    // wrong. Unless `turning`, the axes stay.
    void reshape(const Matrix& slopes, const std::vector<Index>& free, double rate, bool turning) {
        constexpr double floor = 1e-2;  // of the steepest slope, so that a flat direction doesn't run away
        const auto size = std::ssize(free);
        const auto axis = [&](Index i) { return free[static_cast<std::size_t>(i)]; };
        Matrix map(size, size);
        for (Index j = 0; j < size; ++j)
            for (Index i = 0; i < size; ++i) map(i, j) = stretch[axis(i)] * axes(axis(i), axis(j));
        Matrix moments = weighted_gram(slopes, Vector::Ones(slopes.rows()));
        for (Index j = 0; j < size && !turning; ++j)
            for (Index i = 0; i < size; ++i) moments(i, j) *= i == j ? 1 : 0;
        Vector steepness = diagonalize(moments, map);
        const double steepest = *std::ranges::max_element(steepness);
        if (!(steepest > 0) || std::isinf(steepest)) return;
        for (double& one : steepness) one = std::pow(std::sqrt(std::abs(one) / steepest) + floor, rate);

        Matrix turned = Matrix::Identity(size, size);
        const Vector squares = diagonalize(weighted_gram(map, steepness), turned);
        const double largest = *std::ranges::max_element(squares);
        for (Index i = 0; i < size; ++i) {
            stretch[axis(i)] = std::sqrt(std::max<double>(squares[i] / largest, 1e-8));
            for (Index j = 0; j < size; ++j) axes(axis(i), axis(j)) = turned(i, j);
        }
    }

    // The stretches' logarithms and, if `turning`, the axes. The decimals are enough for the narrowest valley.
    [[nodiscard]] std::vector<double> saved(bool turning) const {
        std::vector<double> numbers;
        for (const double one : stretch) numbers.push_back(std::round(1e3 * std::log(one)) / 1e3);
        for (Index i = 0; i < axes.size() && turning; ++i) numbers.push_back(std::round(1e6 * axes.data()[i]) / 1e6);
        return numbers;
    }

    // Numbers from another space are ignored.
    void restore(const std::vector<double>& numbers) {
        const Index count = std::ssize(numbers), size = dimension();
        if (count != size && count != size + axes.size()) return;
        for (Index d = 0; d < size; ++d) stretch[d] = std::exp(std::clamp(numbers.data()[d], -10.0, 0.0));
        for (Index i = size; i < count; ++i) axes.data()[i - size] = std::clamp(numbers.data()[i], -1.0, 1.0);
    }

    // out = axesᵀ v
    void turn_back(const Vector& v, Vector& out) const {
        out.setZero(dimension());
        for (Index d = 0; d < dimension(); ++d)
            for (Index k = 0; k < dimension(); ++k) out[d] += axes(k, d) * v[k];
    }
};

}  // namespace sonde::detail

// Limited-memory BFGS inside a box, for hyperparameters and acquisitions alike.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <sonde/numerics/pack.hpp>

namespace sonde {

struct Box {
    Vector low;
    Vector high;
};

struct Climb {
    int evaluations = 100;
    double tolerance = 1e-9;  // stop when a step promises to gain less
    double first_step = 1;    // the largest change of a coordinate before any curvature is known
};

// Returns the value at a point and writes the gradient there.
using Differentiable = std::function<double(const Vector& x, Vector& gradient)>;

namespace detail {

// The latest steps and the changes of gradient that they caused. Vectors are padded.
class Curvature {
public:
    explicit Curvature(Index size) : steps_(size, memory), changes_(size, memory) {}

    [[nodiscard]] bool known() const { return count_ > 0; }
    void forget() { count_ = 0; }

    void learn(const double* step, const double* change) {
        const Index size = steps_.rows(), slot = count_ % memory;
        const double bend = dot(step, change, size), steepness = dot(change, change, size);
        if (!(bend > 1e-10 * std::sqrt(steepness * dot(step, step, size)))) return;
        std::copy_n(step, size, &steps_(0, slot));
        std::copy_n(change, size, &changes_(0, slot));
        bends_[static_cast<std::size_t>(slot)] = bend;
        scale_ = bend / steepness;
        ++count_;
    }

    // Nocedal's two loops turn a gradient into a quasi-Newton step.
    void apply(double* direction) const {
        const Index size = steps_.rows(), oldest = std::max<Index>(count_ - memory, 0);
        std::array<double, memory> shares{};
        for (Index k = count_ - 1; k >= oldest; --k) {
            const auto slot = static_cast<std::size_t>(k % memory);
            shares[slot] = dot(&steps_(0, k % memory), direction, size) / bends_[slot];
            add_multiple(direction, -shares[slot], &changes_(0, k % memory), size);
        }
        for (Index i = 0; i < size; ++i) direction[i] *= scale_;
        for (Index k = oldest; k < count_; ++k) {
            const auto slot = static_cast<std::size_t>(k % memory);
            const double share = dot(&changes_(0, k % memory), direction, size) / bends_[slot];
            add_multiple(direction, shares[slot] - share, &steps_(0, k % memory), size);
        }
    }

private:
    static constexpr Index memory = 10;
    Matrix steps_, changes_;
    std::array<double, memory> bends_{};
    double scale_ = 1;
    Index count_ = 0;
};

inline bool held_by_bound(const Box& box, const Vector& x, const Vector& gradient, Index i) {
    return (x[i] <= box.low[i] && gradient[i] <= 0) || (x[i] >= box.high[i] && gradient[i] >= 0);
}

// Writes the next step over the coordinates that no bound holds, and returns the gain that the slope promises.
inline double propose_step(const Curvature& curvature, const Box& box, const Vector& x, const Vector& gradient,
                           double first_step, double* step) {
    double steepest = 1e-300, promise = 0;
    for (Index i = 0; i < x.size(); ++i) {
        step[i] = held_by_bound(box, x, gradient, i) ? 0 : gradient[i];
        steepest = std::max<double>(steepest, std::abs(step[i]));
    }
    if (curvature.known()) curvature.apply(step);
    for (Index i = 0; i < x.size(); ++i) {
        if (!curvature.known()) step[i] = step[i] / steepest * first_step;
        if (held_by_bound(box, x, gradient, i)) step[i] = 0;
        promise += step[i] * gradient[i];
    }
    return promise;
}

}  // namespace detail

// Moves `x` uphill within `box`, and returns the value there. Points of non-finite value are stepped back from.
inline double climb(const Differentiable& function, const Box& box, Vector& x, const Climb& limits = {}) {
    const Index size = x.size();
    Vector gradient(size), next(size), next_gradient(size);
    Vector step = Vector::Zero(detail::padded(size)), change = step;
    detail::Curvature curvature(step.size());
    for (Index i = 0; i < size; ++i) x[i] = std::clamp(x[i], box.low[i], box.high[i]);
    double value = function(x, gradient), first_step = limits.first_step;
    for (int left = limits.evaluations - 1; left > 0 && std::isfinite(value);) {
        const double promise = detail::propose_step(curvature, box, x, gradient, first_step, step.data());
        double length = 1, next_value = value;
        while (left > 0 && length * promise > limits.tolerance) {
            for (Index i = 0; i < size; ++i) next[i] = std::clamp(x[i] + length * step[i], box.low[i], box.high[i]);
            next_value = function(next, next_gradient);
            --left;
            if (next_value > value) break;
            // The top of the parabola through what is known, kept away from zero.
            const double shrink = length * promise / (2 * (length * promise + value - next_value));
            length *= shrink > 0.1 ? shrink : 0.1;
        }
        if (!(next_value > value)) {
            if (!curvature.known() || length == 1) break;
            curvature.forget();
            continue;
        }
        for (Index i = 0; i < size; ++i) {
            step[i] = next[i] - x[i];
            change[i] = step[i] == 0 ? 0 : gradient[i] - next_gradient[i];
        }
        curvature.learn(step.data(), change.data());
        first_step *= 2 * length;
        x.swap(next);
        gradient.swap(next_gradient);
        value = next_value;
    }
    return value;
}

}  // namespace sonde

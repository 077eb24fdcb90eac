// Ways to draw an instance from a formula that keep its minimum known.
#pragma once

#include "problem.hpp"

namespace bench {

inline Vector uniform_vector(std::size_t size, double low, double high, Random& random) {
    Vector x(size);
    for (double& v : x) v = random.uniform(low, high);
    return x;
}

inline Vector difference(Vector x, const Vector& y) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= y[i];
    return x;
}

inline double squared_norm(const Vector& x) { return std::inner_product(x.begin(), x.end(), x.begin(), 0.0); }

// Slides the box until `best` lies anywhere in its middle 80%. The formula must be no lower outside the box.
inline Problem around(Problem problem, const Vector& best, Random& random) {
    for (std::size_t i = 0; i < best.size(); ++i) {
        Variable& v = problem.box[i];
        const double width = v.high - v.low;
        v.low = best[i] - random.uniform(0.1, 0.9) * width;
        v.high = v.low + width;
    }
    return problem;
}

// Moves each wall up to half way to `best`: for formulas that mean nothing outside their box.
inline Problem cropped(Problem problem, const Vector& best, Random& random) {
    for (std::size_t i = 0; i < best.size(); ++i) {
        Variable& v = problem.box[i];
        v.low = std::lerp(v.low, best[i], random.uniform(0, 0.5));
        v.high = std::lerp(v.high, best[i], random.uniform(0, 0.5));
    }
    return problem;
}

// A formula that is 0 at the origin and nowhere lower, in a box of the given width that holds the origin.
inline Problem at_origin(Formula formula, std::size_t dimension, double width, int budget, Random& random) {
    return around({cube(dimension, 0, width), std::move(formula), 0, budget}, Vector(dimension), random);
}

// Makes every other variable an integer. The minimum must lie at whole numbers.
inline Problem stepped(Problem problem) {
    for (std::size_t i = 0; i < problem.box.size(); i += 2)
        problem.box[i] = {std::floor(problem.box[i].low), std::ceil(problem.box[i].high), Kind::integer};
    return problem;
}

// Recover `truth` from what `simulate` makes of it: the mean squared error, 0 at `truth`.
inline Problem recovery(const std::function<Vector(const Vector&)>& simulate, const Vector& truth, double width,
                        int budget, Random& random) {
    const auto formula = [simulate, data = simulate(truth)](const Vector& x) {
        return squared_norm(difference(simulate(x), data)) / static_cast<double>(data.size());
    };
    return around({cube(truth.size(), 0, width), formula, 0, budget}, truth, random);
}

// A wholly discrete problem, whose minimum is found by trying every point.
inline Problem enumerated(const Box& box, const Formula& formula, int budget) {
    Vector x;
    for (const Variable& v : box) x.push_back(v.low);
    for (double best = formula(x);; best = std::min(best, formula(x))) {
        std::size_t i = 0;
        for (; i < x.size() && ++x[i] > box[i].high; ++i) x[i] = box[i].low;
        if (i == x.size()) return {box, formula, best, budget};
    }
}

// The classical Runge-Kutta method; `slope` maps a state, a std::array, to its derivative.
template <class State, class Slope>
State advance(State state, const Slope& slope, double step, int steps) {
    const auto moved = [](State from, const State& along, double by) {
        for (std::size_t i = 0; i < from.size(); ++i) from[i] += by * along[i];
        return from;
    };
    for (int i = 0; i < steps; ++i) {
        const State a = slope(state), b = slope(moved(state, a, step / 2));
        const State c = slope(moved(state, b, step / 2)), d = slope(moved(state, c, step));
        state = moved(moved(moved(moved(state, a, step / 6), b, step / 3), c, step / 3), d, step / 6);
    }
    return state;
}

inline double exp10(double v) { return std::pow(10.0, v); }
inline std::size_t label(double v) { return static_cast<std::size_t>(v); }

}  // namespace bench

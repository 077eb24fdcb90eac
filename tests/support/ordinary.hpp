// A seeded generator of ordinary problems: none is devious, and none was chosen with a search in mind.
#pragma once

#include "support/ordinary_problem.hpp"

namespace ordinary {

// The value below which lies `share` of them.
inline double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(std::lround(share * static_cast<double>(values.size() - 1))));
}

namespace drawing {

using Samples = std::vector<std::vector<double>>;  // the knobs' places at random points

inline bool chance(sonde::Random& random, double probability) { return random.uniform() < probability; }

inline std::size_t index_below(sonde::Random& random, std::size_t count) {
    return static_cast<std::size_t>(random.below(static_cast<std::int64_t>(count)));
}

template <class Value>
Value one_of(sonde::Random& random, std::initializer_list<Value> values) {
    return values.begin()[index_below(random, values.size())];
}

// Between the quartiles, or between the extremes where those are equal.
inline double spread_of(const std::vector<double>& values) {
    const double middle = quantile(values, 0.75) - quantile(values, 0.25);
    return middle > 0 ? middle : std::max(quantile(values, 1) - quantile(values, 0), 1e-3);
}

// Halfway from a quantile to the next value above it, so that no value of a discrete problem lies on the limit.
inline double limit_above(const std::vector<double>& values, double share) {
    const double low = quantile(values, share);
    double high = low + 1;
    for (const double value : values) {
        if (value > low + 1e-9) high = std::min(high, value);
    }
    return (low + high) / 2;
}

inline std::size_t count_of_values(sonde::Random& random, Kind kind) {
    if (kind == Kind::stepped) return one_of<std::size_t>(random, {6, 11, 21});
    if (kind == Kind::integer) return one_of<std::size_t>(random, {4, 8, 11, 33, 101});
    if (kind == Kind::ordinal || kind == Kind::categorical) return 3 + index_below(random, 4);
    return kind == Kind::boolean ? 2 : 0;
}

inline Knob knob(sonde::Random& random, Kind kind, double chance_of_wall) {
    Knob drawn{.kind = kind};
    const auto bounds = one_of<std::array<double, 2>>(random, {{0, 1}, {-5, 5}, {0, 100}, {20, 80}, {-1, 1}});
    drawn.low = bounds[0];
    drawn.high = bounds[1];
    drawn.optimum = chance(random, chance_of_wall)
                        ? one_of(random, {0.0, 1.0})
                        : one_of(random, {0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9});
    if (const std::size_t count = count_of_values(random, kind)) {
        const auto last = static_cast<double>(count - 1);
        for (std::size_t i = 0; i < count; ++i) drawn.places.push_back(static_cast<double>(i) / last);
        drawn.optimum = std::round(drawn.optimum * last) / last;
        if (drawn.labelled()) {  // labels have no order
            for (std::size_t i = 1; i < count; ++i)
                std::swap(drawn.places[i], drawn.places[index_below(random, i + 1)]);
        }
    }
    return drawn;
}

// 40% of problems are all real, 15% all discrete, and the rest mixed. Small ones are the most common.
inline std::vector<Knob> knobs(sonde::Random& random) {
    using enum Kind;
    const auto count = static_cast<std::size_t>(2 * std::pow(30.5, random.uniform()));
    const double mix = random.uniform();
    const double chance_of_wall = one_of(random, {0.0, 0.0, 0.3, 0.3, 1.0});
    const double chance_of_idle = one_of(random, {0.0, 0.0, 0.3, 0.8});
    const double decades_of_weight = one_of(random, {0.0, 1.0, 2.0});
    const bool conditional = chance(random, 0.4);

    std::vector<Knob> drawn;
    std::optional<std::size_t> parent;
    for (std::size_t i = 0; i < count; ++i) {
        Kind kind = real;
        if (mix > 0.85)
            kind = one_of(random, {stepped, integer, integer, ordinal, boolean, categorical});
        else if (mix > 0.4)
            kind = one_of(random, {real, real, real, logarithmic, stepped, integer, ordinal, boolean, categorical});
        Knob next = knob(random, kind, chance_of_wall);
        next.weight = chance(random, chance_of_idle) ? 0 : std::pow(10.0, -decades_of_weight * random.uniform());
        if (conditional && chance(random, 0.3)) next.parent = parent;
        if (next.labelled() && !next.parent) parent = i;
        drawn.push_back(next);
    }
    // At least two matter.
    const std::size_t first = index_below(random, count);
    drawn[first].weight = 1;
    Knob& second = drawn[(first + 1 + index_below(random, count - 1)) % count];
    if (second.weight == 0) second.weight = 0.5;
    return drawn;
}

inline Samples samples(sonde::Random& random, const Problem& problem) {
    const sonde::Space space = problem.space();
    std::vector<double> unit(problem.knobs.size());
    Samples drawn;
    for (int i = 0; i < 201; ++i) {
        for (double& u : unit) u = random.uniform();
        drawn.push_back(problem.places(sonde::point_at(space, unit).value()));
    }
    return drawn;
}

template <class Function>
std::vector<double> values_at(const Samples& samples, const Function& function) {
    std::vector<double> values;
    for (const std::vector<double>& at : samples) values.push_back(function(at));
    return values;
}

// Sizes the rounding, cap or growth of the output by the values that the shape typically takes.
inline void fit_output(sonde::Random& random, const Samples& samples, Problem& problem) {
    const std::vector<double> heights = values_at(samples, [&](const auto& at) { return problem.height(at); });
    problem.typical_height = std::max(quantile(heights, 0.5), 1e-3);
    if (problem.output == Output::decades) problem.level = limit_above(heights, 0.9) / problem.typical_height;
    const std::vector<double> losses = values_at(samples, [&](const auto& at) { return problem.smooth_loss(at); });
    problem.spread = spread_of(losses);
    if (problem.output == Output::rounded) problem.level = problem.spread * one_of(random, {0.01, 0.05, 0.2});
    if (problem.output == Output::capped) problem.level = limit_above(losses, one_of(random, {0.2, 0.5, 0.8}));
    problem.penalty_knob = index_below(random, problem.knobs.size());
}

// A constraint that 30% to 80% of the samples meet. Only those are left in `samples`.
inline Constraint constraint(sonde::Random& random, const Problem& problem, Samples& samples) {
    Constraint drawn{.ball = chance(random, 0.4)};
    const std::size_t count = problem.knobs.size(), first = index_below(random, count);
    const std::size_t terms = std::min(count, 1 + index_below(random, 4));
    for (std::size_t i = 0; i < terms; ++i) {
        drawn.knobs.push_back((first + i) % count);
        drawn.numbers.push_back(drawn.ball ? random.uniform() : one_of(random, {-2.0, -1.0, 1.0, 2.0}));
    }
    const std::vector<double> values = values_at(samples, [&](const auto& at) { return drawn.excess(at); });
    drawn.limit = limit_above(values, one_of(random, {0.3, 0.5, 0.8}));
    drawn.noise = problem.noise_share * spread_of(values);
    std::erase_if(samples, [&](const auto& at) { return drawn.excess(at) > 0; });
    return drawn;
}

}  // namespace drawing

inline Problem problem(std::int64_t seed) {
    using namespace drawing;
    using enum Output;
    sonde::Random random = sonde::Random(seed).stream(-2);
    Problem drawn{.seed = seed, .knobs = knobs(random)};
    drawn.order.resize(drawn.knobs.size());
    std::iota(drawn.order.begin(), drawn.order.end(), std::size_t{0});
    drawn.shape = static_cast<Shape>(random.below(static_cast<std::int64_t>(Shape::well) + 1));
    drawn.output = one_of(random, {plain, plain, plain, rounded, capped, penalized, decades});
    drawn.noise_share = chance(random, 0.6) ? 0 : one_of(random, {0.003, 0.01, 0.03, 0.1, 0.3});
    drawn.budget = 40 + 10 * random.below(12);
    drawn.batch_size = one_of(random, {1, 1, 4, 8});
    drawn.value_units = one_of<Units>(random, {{1, 0}, {1, 0}, {100, 20}, {-1, 0}, {-10, 90}});

    Samples points = samples(random, drawn);
    fit_output(random, points, drawn);
    for (int left = one_of(random, {0, 0, 0, 0, 1, 2}); left > 0; --left)
        drawn.constraints.push_back(constraint(random, drawn, points));
    return drawn;
}

}  // namespace ordinary

// Objectives and summaries for tests of search quality.
#pragma once

#include <numbers>
#include <sonde/sonde.hpp>

namespace objectives {

inline double square(double value) { return value * value; }

// Branin's function on [-1, 1]², less its minimum.
inline double branin(double a, double b) {
    using std::numbers::pi;
    const double x = 2.5 + 7.5 * a, y = 7.5 + 7.5 * b;
    return square(y - 5.1 / (4 * pi * pi) * x * x + 5 / pi * x - 6) + 10 * (1 - 1 / (8 * pi)) * std::cos(x) + 10 -
           5 / (4 * pi);
}

// A bowl at 0.3 on each axis whose curvature spans three decades, along directions that are not the axes.
inline double valley(const sonde::Point& x) {
    double sum = 0, partial = 0;
    for (std::int64_t i = 0; i < x.size(); ++i) {
        partial += x[i] - 0.3;
        sum += std::pow(1e3, static_cast<double>(i) / static_cast<double>(x.size() - 1)) * square(partial);
    }
    return sum;
}

// Of what `run` returns for the seeds 0 to `seeds` - 1.
template <class Run>
double median(std::int64_t seeds, const Run& run) {
    std::vector<double> values;
    for (std::int64_t seed = 0; seed < seeds; ++seed) values.push_back(run(seed));
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace objectives

// The section that tests the model: each trial predicted from the others, and the likelihood of its length scales.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

inline bool covered(const HeldOut& row) {
    return row.observed >= row.forecast.low && row.observed <= row.forecast.high;
}

// No model could order two values that differ only by noise, so such pairs don't count.
inline std::string verdict(const std::vector<HeldOut>& rows, double noise) {
    double pairs = 0, right = 0;
    for (const HeldOut& a : rows) {
        for (const HeldOut& b : rows) {
            if (b.observed - a.observed <= 3 * noise) continue;
            ++pairs;
            right += a.forecast.value < b.forecast.value ? 1 : 0;
        }
    }
    if (rows.size() < 10 || pairs == 0) return element("b", "There are too few different values to tell.");
    const auto inside = static_cast<double>(std::ranges::count_if(rows, covered));
    const double order = right / pairs, coverage = inside / static_cast<double>(rows.size());
    const char* const words = order < 0.65     ? "No: it predicts little better than chance."
                              : order < 0.8    ? "Roughly: it has the broad shape only."
                              : coverage < 0.8 ? "Its shape, but not its intervals, which are too narrow."
                                               : "Yes, near the trials.";
    return element("b", words) + " Predicting each of " + std::to_string(rows.size()) +
           " trials from the others, it puts " + percent(order) + " of pairs in the right order (chance is 50%" +
           (noise > 0 ? "; pairs within the noise are left out" : "") + "), and " + percent(coverage) +
           " of values inside its 95% intervals.";
}

inline Plot held_out_plot(const Study& study, const std::vector<HeldOut>& rows) {
    std::vector<double> observed;
    Spots inside, outside;
    std::vector<Spots> intervals;
    for (const HeldOut& row : rows) {
        observed.push_back(row.observed);
        (covered(row) ? inside : outside).push_back({row.observed, row.forecast.value, row.trial});
        intervals.push_back({{row.observed, row.forecast.low}, {row.observed, row.forecast.high}});
    }
    observed = bulk(observed, study.direction);
    Plot plot("Each trial, predicted from the others", value_axis("observed", observed, study.direction),
              value_axis("predicted", observed, study.direction));
    plot.lines({{{observed.front(), observed.front()}, {observed.back(), observed.back()}}}, "dashed", "exact");
    plot.lines(intervals, "blue faint");
    plot.marks(inside, dot, "blue", "within its interval");
    plot.marks(outside, dot, "red", "outside");
    return plot;
}

inline Plot likelihood_plot(const Study& study) {
    Spots curve;
    std::vector<double> heights;
    for (int step = -10; step <= 10; ++step) {
        const double factor = std::pow(10, step / 10.0);
        heights.push_back(study.model.log_likelihood(factor));
        curve.push_back({factor, heights.back()});
    }
    const auto [low, high] = std::ranges::minmax_element(heights);
    Plot plot("How well other length scales explain the data", log_axis("multiple of the fitted ones", 0.1, 10),
              linear_axis("log likelihood", *low, *high, 0.08));
    plot.line(curve, "blue");
    plot.marks({curve[curve.size() / 2]}, diamond, "orange", "fitted, with the prior");
    return plot;
}

inline std::string trust(const Study& study) {
    const std::vector<HeldOut> rows = study.model.leave_one_out();
    if (rows.size() < 3) return "";
    return section("Can the model be trusted?" + of_objective(study), verdict(rows, study.model.noise_deviation()),
                   figure(held_out_plot(study, rows)) + figure(likelihood_plot(study)));
}

}  // namespace sonde::detail::report

// The section on a least-squares fit: the best trial's residuals, and how well each parameter is known.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

// Of very many, each stretch is drawn as the range that it spans.
inline Plot residual_plot(const Residuals& residuals) {
    constexpr std::size_t most_marks = 1000;
    const auto [low, high] = std::ranges::minmax_element(residuals);
    const auto last = static_cast<double>(residuals.size() - 1);
    Plot plot("The residuals of the best trial", linear_axis("position", 0, last, 0.02, 1),
              linear_axis("residual", std::min<double>(*low, 0), std::max<double>(*high, 0), 0.08));
    plot.lines({{{0, 0}, {last, 0}}}, "dashed");
    const std::size_t stride = (residuals.size() + most_marks - 1) / most_marks;
    Spots least, most;
    for (std::size_t i = 0; i < residuals.size(); i += stride) {
        const auto [bottom, top] =
            std::minmax_element(residuals.begin() + i, residuals.begin() + (std::min)(i + stride, residuals.size()));
        least.push_back({static_cast<double>(i), *bottom});
        most.push_back({static_cast<double>(i), *top});
    }
    stride == 1 ? plot.marks(least, dot, "blue", "") : plot.band(least, most, "blue");
    return plot;
}

inline std::string least_squares_fit(const Result& result, const Trial& best) {
    if (best.residuals.empty()) return "";
    std::string rows;
    if (result.task.space.size() <= LeastSquares::parameter_limit) {
        for (const FittedParameter& one : result.least_squares().parameters) {
            rows += element("tr", element("th", escaped(one.name, 40)) + element("td", number(one.value)) +
                                      element("td", one.determined() ? "\xC2\xB1 " + number(one.standard_error, 2)
                                                                     : "not determined"));
        }
    }
    return section("The fit",
                   "Residuals that show a pattern mean that the model misses something, and that the standard errors "
                   "are too small.",
                   figure(residual_plot(best.residuals)) +
                       element("div class=\"scroll\"", element("table class=\"point\"", rows)));
}

}  // namespace sonde::detail::report

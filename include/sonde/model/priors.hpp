// What a model believes of an output before it has seen any: its kernel and the typical sizes.
#pragma once

#include <sonde/acquisition/domain.hpp>
#include <sonde/gp/additive.hpp>
#include <sonde/gp/any_kernel.hpp>
#include <sonde/gp/combined.hpp>
#include <sonde/gp/interactions.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/gp/rational_quadratic.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// The first `count` hyperparameters are length scales with a common factor, so that all axes together tell how smooth
// an output is. The factor's logarithm is normal, and is integrated out.
struct CommonScale {
    std::size_t count = 0;
    double spread = 0;

    // What it adds to the length scales' separate log priors, and to the gradient of those if there is one.
    double log_density(const Hyperparameters& all, double* gradient = nullptr) const {
        if (count == 0) return 0;
        const auto axes = static_cast<double>(count);
        double mean = 0;
        for (std::size_t i = 0; i < count; ++i) mean += std::log(all[i]->value / all[i]->typical) / axes;
        const double separate = all[0]->spread * all[0]->spread / axes;  // the mean's variance without the factor
        const double relief = mean / separate - mean / (separate + spread * spread);
        for (std::size_t i = 0; i < count && gradient != nullptr; ++i) gradient[i] += relief / axes;
        return relief * mean / 2;
    }
};

struct Prior {
    AnyKernel kernel;                    // adapted to its domain
    std::optional<std::size_t> trend{};  // which hyperparameter is the variance of a quadratic trend
    CommonScale common_scale{};
};

// Distances in a cube grow as the root of its dimension, so length scales do too (Hvarfner et al., ICML 2024).
inline Extent extent_of(const Domain& domain, double length_scale, const Tuning& tuning) {
    Extent extent{Vector(domain.dimension()), 1, {}};
    double free = 0;
    for (Index d = 0; d < domain.dimension(); ++d) free += domain.box.high[d] > domain.box.low[d] ? 1 : 0;
    for (Index d = 0; d < domain.dimension(); ++d) {
        extent.lengths[d] =
            (domain.unordered(d) ? tuning.label_length_scale : length_scale) * std::sqrt(std::max<double>(free, 1));
        if (!domain.unordered(d)) continue;
        extent.unordered.resize(domain.discrete.size());
        extent.unordered[static_cast<std::size_t>(d)] = 1;
    }
    return extent;
}

// Gives each hyperparameter that has none a log-normal prior.
inline Prior prior_of(AnyKernel kernel, const Extent& extent, double spread) {
    kernel.adapt(extent);
    for (Hyperparameter* one : kernel.hyperparameters()) {
        if (!one->fixed) one->value = one->typical;
        if (one->spread == 0) one->spread = spread;
    }
    return {std::move(kernel)};
}

// Every sum has one type, and so is compiled once.
inline AnyKernel sum_of(AnyKernel left, AnyKernel right) { return std::move(left) + std::move(right); }

// Its curvature is fitted, since a plane takes far fewer trials to learn than a bowl.
inline Quadratic trend_of(double curvature, double spread) {
    Quadratic trend;
    trend.curvature.typical = curvature;
    trend.curvature.spread = spread;
    trend.curvature.fixed = spread == 0;
    return trend;
}

inline Prior with_trend(const AnyKernel& detail, Quadratic trend, const Extent& extent, double spread) {
    Prior prior = prior_of(sum_of(detail, trend), extent, spread);
    prior.trend = prior.kernel.hyperparameters().size() - trend.hyperparameters().size();
    return prior;
}

// A parameter with two values has no order to speak of, so it is treated as a label.
inline Interactions interactions_of(const Domain& domain, const Tuning& tuning) {
    const auto weight = [&](double all_axes) -> Hyperparameter {
        return {.name = "weight",
                .value = all_axes / static_cast<double>(domain.dimension()),
                .spread = tuning.weight_spread,
                .fixed = all_axes == 0};
    };
    Interactions kernel{.axes = {}, .length_scale = tuning.axis_length_scale};
    for (Index d = 0; d < domain.dimension(); ++d) {
        const bool label = !domain.coarse(d) || domain.unordered(d) || domain.steps(d)->count() == 2;
        kernel.axes.push_back(
            {weight(label ? 0 : tuning.smooth_weight), weight(label ? tuning.label_weight : tuning.rugged_weight)});
    }
    return kernel;
}

// Detail, each parameter's own effect, and an overall bowl: the fit weighs them. The detail goes by interactions where
// all are labels or coarse levels. Along a fine axis, and under noise, distances do better.
inline Prior global_prior(const Domain& domain, const Tuning& tuning, bool noisy) {
    const Extent extent = extent_of(domain, noisy ? tuning.noisy_length_scale : tuning.length_scale, tuning);
    // The more length scales there are, the more of them would be fitted to luck.
    const double spread = (noisy ? tuning.noisy_kernel_spread : tuning.kernel_spread) /
                          std::sqrt(1 + static_cast<double>(domain.dimension()) / tuning.spread_axes);
    const Quadratic trend = trend_of(tuning.curvature, tuning.curvature_spread);
    if (!domain.has_fine_axis() && !noisy && tuning.smooth_weight > 0)
        return with_trend(sum_of(interactions_of(domain, tuning), Additive{}), trend, extent, spread);
    Matern52 detail;
    detail.variance.fix(1);
    Prior prior = with_trend(sum_of(detail, Additive{}), trend, extent, spread);
    prior.common_scale = {static_cast<std::size_t>(domain.dimension()), tuning.common_scale_spread};
    return prior;
}

// Near an optimum most objectives are smooth, and nearly quadratic.
inline Prior local_prior(const Domain& domain, const Tuning& tuning) {
    RationalQuadratic detail;
    detail.variance.fix(1);
    Extent extent = extent_of(domain, tuning.length_scale, tuning);
    for (Index d = 0; d < domain.dimension(); ++d)
        if (!domain.unordered(d)) extent.lengths[d] = tuning.local_length_scale;
    return with_trend(detail, trend_of(1, tuning.curvature_spread), extent, tuning.plain_kernel_spread);
}

}  // namespace sonde::detail

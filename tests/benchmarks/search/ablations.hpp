// The default search with one mechanism switched off, which the environment variable SONDE_WITHOUT names.
#pragma once

#include <cstdlib>
#include <map>
#include <sonde/strategy/auto.hpp>
#include <sonde/strategy/auto/search.hpp>

namespace bench {

struct TunedAuto {
    sonde::detail::Tuning tuning;

    sonde::Search start(const sonde::Task& task) const { return sonde::detail::auto_search(task, tuning); }
};

// The script `ablate` reads the names from here.
inline const std::map<std::string, sonde::detail::Tuning> ablations{
    {"local steps", {.local_odds = 0}},
    {"the frame's shape", {.frame_rate = 0}},
    {"flank steps", {.flank_share = 0}},
    {"uniform steps", {.uniform_weight = 0}},
    {"mutations", {.mutation_weight = 0}},
    {"replicates", {.replicate_weight = 0, .urgent_weight = 0}},
    {"screening", {.screening_least = 1e18}},
    {"later rounds of screening", {.recheck_weight = 0}},
    {"the preference for the middle", {.design_spread = 1, .wall_margin = 0}},
    {"learning that walls pay", {.wall_trust = 0}},
    {"widened deviations", {.optimism = 0}},
    {"bold steps in the opening", {.boldness = 1}},
    {"a fitted curvature", {.curvature = 1, .curvature_spread = 0}},
    {"pooled length scales", {.spread_axes = 1e9, .common_scale_spread = 0}},
    {"the kernel for levels", {.smooth_weight = 0}},
    {"floors at a front's ends", {.past_tie_worth = 1}},
    {"the search for other basins", {.spent_promise = 0}},
    {"random points where the model has no hope", {.hopeless_log_gain = -1e300}},
    {"the margin at ties", {.tie_margin = 0}},
    {"the warp",
     {.warp_offset = 1e4,
      .warp_offset_spread = 0.03,
      .warp_bend = 1,
      .warp_bend_spread = 0.03,
      .square_log_odds = -1e9,
      .noisy_warp_offset = 1e4,
      .noisy_warp_offset_spread = 0.03,
      .front_warp_spread = 0.03}},
    {"a variance for each reading", {.noise_prior_readings = 1e9, .outlier_deviations = 1e9}},
    {"the preference for flat optima", {.flatness_weight = 0}},
    {"merging close trials", {.merge_distance = 0}},
};

inline sonde::Strategy strategy() {
    const char* const without = std::getenv("SONDE_WITHOUT");
    if (without == nullptr) return sonde::Auto{};
    return TunedAuto{ablations.at(without)};
}

}  // namespace bench

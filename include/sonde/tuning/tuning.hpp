// Every number of the searches and their model that was chosen by measurement, and what it trades.
#pragma once

#include <array>

namespace sonde::detail {

// Lengths are shares of a parameter's range, and a spread is the width of a prior on a logarithm. The benchmark
// switches each mechanism off through one of these: see tests/benchmarks/search/ablations.hpp.
struct Tuning {
    // The initial design. More points see more basins, and put off the first use of the model.
    double design_base = 2.5;
    double design_per_axis = 0.4;
    double design_most = 12;
    double design_spread = 0.75;       // of each range, around its centre: wider finds walls, narrower a bowl's shape
    double bayes_design_spread = 0.7;  // the same for Bayes and Rembo, whose kernels have no bowl
    double design_tries = 4;           // hypercubes drawn, of which the most even is used
    double design_probe_credit = 0.5;  // how many design points, for each axis, the probes stand in for

    // Screening. Probes are lost where every parameter matters, and save most of the run where few do.
    double screening_least = 10;        // up to so many parameters, a model finds the idle ones as quickly
    double screening_patience = 8;      // the most splits spent on learning that few are idle
    double screening_jitter = 0.05;     // of the first base from the centre
    double screening_move = 0.25;       // in the first round: further shows more effects, and more plateaus
    double recheck_move = 0.6;          // the furthest in later rounds, which reaches the bounds
    double idle_effect = 0.03;          // of the largest effect: smaller ones are noise, or can wait
    double sparse_idle_share = 0.25;    // of the splits: with fewer idle halves, every parameter is searched
    double sparse_most_share = 0.34;    // of the parameters: if more matter, leaving out the rest doesn't pay
    double sparse_most = 24;            // the same as a count, past which splitting stops
    double hidden_factor = 3;           // how many times more are suspected after each late discovery
    double trials_per_found = 20;       // of the budget, kept back for each parameter that is found
    double recheck_significance = 4.5;  // deviations of the noise by which a later round must differ to go on
    double most_axes = 512;             // of one model; its time grows with them
    double trials_per_block = 6;        // fewer gives more blocks, which reach further and are slower to learn

    // The kernel's priors. Longer scales and narrower spreads trust smoothness sooner, and overlook more detail.
    double length_scale = 0.24;  // times the root of the dimension
    double label_length_scale = 0.8;
    double kernel_spread = 0.8;
    double spread_axes =
        25;  // with so many axes, that spread's square is halved: fewer overfit less, and rank them later
    double common_scale_spread = 1;    // of a factor on all the length scales
    double plain_kernel_spread = 0.7;  // with no such factor: in local steps, calibrations and Bayes
    double bayes_length_scale = 0.2;
    double noisy_length_scale = 0.3;  // under noise, most detail is an illusion
    double noisy_kernel_spread = 0.55;
    double local_length_scale = 0.55;  // of the frame's diameter
    double curvature = 0.3;            // of the trend, against its slope: lower expects a plane, and higher a bowl
    double curvature_spread = 3;
    double exact_nugget = 1e-8;  // of the kernel's variance: smaller converges finer, larger forgives roughness
    double exact_nugget_spread = 8;
    double noisy_nugget = 0.1;
    double noisy_nugget_spread = 2;

    // Where all parameters are labels or coarse: the weights of their interactions, for all the axes together. Smaller
    // ones trust a sum of separate effects for longer.
    double smooth_weight = 8;
    double rugged_weight = 0.4;  // of what each level of an ordered parameter has alone
    double label_weight = 2;
    double weight_spread = 1.2;
    double axis_length_scale = 0.25;

    // The warp's priors. A freer warp fits more shapes, and is more often misled by a few readings.
    double warp_offset = 0.33;
    double warp_offset_spread = 4;
    double warp_bend = 1.6;
    double warp_bend_spread = 0.5;
    double square_log_odds = 0;    // for the square against the logarithm
    double noisy_warp_offset = 5;  // nearer to straight, since a logarithm magnifies the noise of the best readings
    double noisy_warp_offset_spread = 2.5;
    double front_warp_spread = 0.1;  // several objectives stay straight unless they must not, as a hypervolume is

    // Fitting. Each trades the model's quality for time.
    double refit_growth = 0.1;  // of the rows
    double fit_evaluations = 30;
    double fit_tolerance = 0.005;      // of the log posterior
    double step_fit_tolerance = 0.05;  // in its place for the default search, whose next fit climbs on from there
    double local_fit_evaluations = 20;
    double constraint_turns = 4;  // local steps refit each constraint once in so many
    double turn_rows = 64;        // and so do global steps, past so many rows
    double cold_fit_effort = 3;   // times as many, with no earlier fit to start from
    double global_rows = 256;
    double merge_distance = 0.004;  // exact samples this close count as one in the global model
    double local_rows = 128;
    double local_rows_base = 4;  // with the next two, nearly twice the coefficients of a quadratic
    double local_rows_per_axis = 5;
    double local_rows_per_pair = 0.85;

    // Noise.
    double tie_odds = 0.3;            // what an exact tie does to the odds of noise: higher spends more replicates
    double common_tie_odds = 0.55;    // added to that, times the share of the readings with the same value
    double noise_neighbours = 12;     // fewer follow the noise's changes more closely, and its luck too
    double noise_prior_readings = 4;  // the weight of the overall noise among those neighbours
    double noise_rounds = 3;
    double outlier_deviations = 3;   // past so many, a reading counts for less
    double feasible_deviations = 2;  // the margin to a noisy constraint: wider is safer, and costs value
    double failure_level = 0.4;      // of a model of 0 for done and 1 for failed: lower keeps further off
    double failure_reach =
        3;  // global steps shun points whose squared distance to a failure is under so many times that to a success

    // The recommendation under noise.
    double reported_chance = 0.1;    // less likely noise is reported as none
    double reported_nugget = 1e-3;   // and so is unproven noise below this share of the range
    double decisive_evidence = 12;   // by which a fit without noise must win, in the logarithm, to rule noise out
    double continuous_chance = 0.9;  // that an untested nugget is noise, since few objectives are rough at every scale
    double flatness_weight = 3;      // in deviations: what good surroundings are worth, against a lower estimate
    double flatness_reach = 0.1;
    double check_neighbours = 8;   // whose disagreement with the model is added to the deviation
    double least_deviation = 0.2;  // as a share of the noise; with the next, set so that 9 intervals in 10 cover
    double widening = 1.3;

    // Global steps.
    double wall_margin = 0.2;    // most keep this far from the walls: it pays where optima lie inside
    double anywhere_period = 4;  // one in so many may go anywhere
    double wall_trust = 3;       // and so many more, times the share of the incumbent's coordinates that lie on a wall
    double wall_width = 0.05;
    double optimism = 0.9;  // widens the deviations while trials are few for the axes: higher explores more
    double boldness = 4;    // times as wide in the opening, for a step that may go anywhere: higher tries more corners
    double near_incumbent = 0.15;        // but any may come this near the incumbent, or a user's start
    double started_anywhere_period = 8;  // after a user's start, one in so many leaves its surroundings
    double spent_promise = 1e-5;         // below this, the incumbent's basin has only its last digits to give
    double spent_margin = 0.02;          // of the range: the improvement that is then sought elsewhere
    double hopeless_log_gain = -15;  // below this expected gain, a random point is taken: higher tests the model sooner
    double tie_margin = 0.8;         // of the step up from a tied incumbent: lower re-samples its plateau
    double pending_distance = 0.006;  // kept from pending trials
    double flank_rise = 6;            // in deviations of the noise: higher locates a bowl better, if it is one
    double flank_noise = 0.003;       // of the first values' spread: with less noise, local steps serve
    double reference_margin = 0.5;    // of the front's extent: higher favours its ends over its middle
    double reference_doubt =
        3;  // of the range of all values, over the front's size: higher extends a young front sooner
    double acceptable_slack = 1e-3;  // past a worst acceptable value, so that a reading equal to it has some volume
    double least_acceptable_chance = 1e-3;  // below this, the wanted part is given up for the whole front
    double least_trade = 0.05;     // a point that gives up more than 1 for so small a gain is no end of the front
    double past_tie_worth = 0.02;  // of the volume past an end at which trials tie: lower is surer that it is a floor

    // Local steps.
    double trust_radius = 0.8;            // of the frame's radius
    double frame_radius_quantile = 0.45;  // of the local rows' distances
    double frame_rate = 0.15;             // higher follows a valley sooner, and a wrong model too
    double frame_turning_axes = 24;       // the most for which a note has room for the axes
    double local_base = 4;                // with the next two, the trials before the first: more finds better basins
    double local_per_axis = 2.5;
    double local_per_pending = 2;

    // Residuals: their model, and the steps that ask it.
    double residual_axes = 100;  // the most for which they are modelled; a step's time grows as their cube
    double residual_rows_base = 6;
    double residual_rows_per_axis = 5;
    double residual_sum_power = 0.3;  // how much nearer a trial with a low sum counts
    double residual_length = 0.12;    // times the root of the dimension: shorter expects more curvature
    double residual_length_spread = 1.5;
    double residual_slope_spread = 2;
    double residual_curvature_spread = 3;
    double residual_noise = 0.01;         // of the sum, where there is noise
    double residual_noisy_offset = 0.03;  // under noise, closer trials than this say little of a slope
    double residual_evidence = 1.5;       // how many independent outputs the residuals count as, against those priors
    double residual_fit_evaluations = 15;
    double residual_widening = 1.5;   // of the model's variance: higher takes shorter steps
    double residual_freedom = 0.5;    // of an error's square, as of a chi-square: lower bets more on luck
    double residual_progress = 0.01;  // of the sum: a smaller gain is a miss
    double residual_patience = 6;     // with one for each axis, the misses after which a descent gives way
    double gauss_newton_odds = 50;    // against all other steps that ask a model, while it promises this much:
    double gauss_newton_promise = 0.05;
    double restart_share = 0.75;    // of those other steps
    double restart_promise = 5e-3;  // below this, a descent from a fresh start is given up
    double restart_length = 3;      // and after so many times the patience

    // Costs.
    double thrift = 1;  // the power of its cost that divides a point's worth: higher lingers where trials are cheap
    double cost_rows = 64;
    double cost_length_scale = 1.5;  // times the root of the dimension: longer extrapolates more boldly
    double cost_nugget = 1e-3;
    double negligible_cost = 1e-3;  // of the highest: a trial that is free counts as this dear

    // Calibrations of rough readings. Longer scales and narrower spreads trust a few pairs sooner.
    double calibration_rows = 48;            // the best so many
    double discrepancy_length_scale = 0.22;  // times the root of the dimension
    double reading_length_scale = 3;         // shorter lets the real value bend more with the rough one
    double discrepancy_spread = 3;
    double slope_doubt_spread = 2;
    double scatter_spread = 3;

    // Learning curves. Sizes are shares of what trials at a rung have still to gain; larger ones stop trials later.
    double rung_ratio = 1.5;         // of the reports up to one rung to those up to the one before
    double first_rung_reports = 2;   // it takes two to see a trend
    double first_rung_share = 0.02;  // of a whole curve
    double curve_axes = 32;          // the most parameters that a forecast takes into account
    double curve_gap = 0.15;      // of a curve's progress: a final value further from its end measures something else
    double curve_slope = 0.8;     // the share of a lead that lasts to the end
    double curve_momentum = 0.2;  // how much more a trial gains for having gained more of late
    double curve_slope_doubt = 0.3;  // of those two
    double curve_discrepancy = 0.3;
    double curve_scatter = 0.1;
    double prune_deviations = 1.8;  // by which a forecast must be worse than the best: higher spares more slow starters
    double audit_stops = 6;  // in a region, after which one runs to its end; then 4 times as many, 9 times and so on
    double label_audit_stops = 2;   // fewer, since the search soon gives up on a label
    double forecast_nugget = 1e-3;  // in place of the exact one, where forecasts stand in for values
    double forecast_optimism = 3;   // and in place of the usual, since a poor trial then costs little

    // Fidelity. Prices and allowances are in real trials. Larger allowances gain more from a good cheap level, and lose
    // more on one that misleads.
    double negligible_level = 0.03;  // a cheaper level saves no more, so a more faithful one is used
    double dearest_level = 0.5;      // a dearer one is not used
    double assumed_price = 0.1;      // where no costs are stated
    double budget_price = 5;         // over the budget: the least price where trials are counted
    double level_failures = 3;       // with no success, after which a higher level is tried
    double level_rise = 0.25;
    double head_start = 0.4;  // with the next, what the cheap level's search gets before the first promotion
    double head_start_per_axis = 0.35;
    double head_start_share = 0.2;    // but no more than this of the budget or the cost limit
    double cheap_share = 0.05;        // and what it gets for each real trial, if it is trusted
    double twin_share = 0.15;         // the same for cheap trials that check a promotion's point
    double least_twin_share = 0.03;   // what a level that is not trusted gets to redeem itself
    double cheap_doubt = 0.4;         // the share of a promotion's variance that calls for such a check
    double level_log_odds = 0.7;      // that a cheap level helps, before any evidence
    double most_level_log_odds = 3;   // so that the real level's own search always has a share
    double level_rows = 4;            // of its calibration, for each axis: fewer keep it local
    double level_held_out = 6;        // the best pairs, by which the trust is judged
    double promotion_widening = 0.7;  // of the deviations: below 1, since the cheap level does the exploring
    double level_slope_doubt = 0.3;
    double level_shift = 0.08;       // by which a cheap level is expected to misplace its valleys
    double level_discrepancy = 0.3;  // with the next two, of the spread of the cheap level's readings
    double level_scatter = 1e-4;
    double noisy_level_scatter = 0.05;

    // Mutations.
    double shortest_mutation = 0.01;
    double longest_mutation = 0.4;

    // The scheduler. A weight is a share of the steps that ask the model.
    double local_odds = 5;       // of local against global steps: higher converges sooner, in fewer basins
    double promise_power = 0.2;  // how soon those odds fall with the local steps' promise
    double promise_fall = 30;    // the most that one step lowers it
    double most_misses = 30;     // that count against a kind of step
    double flank_share = 0.5;
    double uniform_weight = 0.012;  // with the next, the floor: what a run pays for never being stuck
    double mutation_weight = 0.012;
    double recheck_weight = 0.02;  // higher finds hidden parameters sooner, and weak ones too soon
    double replicate_weight = 0.02;
    double urgent_weight = 0.3;    // of a replicate, when the answer hangs on it
    double urgent_nugget = 0.004;  // which it does if this share of the range is unexplained
    double urgent_budget = 0.6;    // or this share of the budget is spent with no replicate yet
    double least_progress = 1e-4;  // of the first values' spread: a smaller gain doesn't end a stall
    double stall_trials = 30;      // a stall this long doubles the weights of the floor; they grow as its square
    double tie_stall = 5;          // trials that a tie with the incumbent counts for
    double most_doubt = 40;        // the most that a stall multiplies them by
};

// The work of maximizing an acquisition. More finds a higher score, in more time.
namespace effort {

inline constexpr int candidates = 64;          // scattered ones; twice as many for a front
inline constexpr int candidates_per_axis = 6;  // along the axes through the incumbent
inline constexpr int most_candidate_axes = 32;
inline constexpr int starts = 2;  // of climbs, from the best candidates
inline constexpr int climb_evaluations = 40;
inline constexpr double climb_tolerance = 1e-3, first_step = 0.1;
inline constexpr int local_candidates = 16;
inline constexpr int local_climb_evaluations = 60;
inline constexpr double local_climb_tolerance = 1e-6, local_first_step = 0.03;
inline constexpr std::array softenings{1e-2, 1e-3, 1e-4, 1e-5};  // of a constraint's edge, one a stage of a climb
inline constexpr double constraint_curvature = 10;      // the most that a climb expects: lower skips more predictions
inline constexpr int discrete_rounds = 3;               // of single moves and a climb, in turn
inline constexpr int most_moves = 20, move_work = 500;  // in a round; and that times the dimension
inline constexpr int most_neighbours = 128, most_labels = 32;
inline constexpr int coarse_levels = 32;  // up to so many, every level of a parameter is tried, and none is refined
inline constexpr int roundings = 32;      // of a relaxed climb's end
inline constexpr int wander_rounds = 12, wander_misses = 3, wander_candidates = 24;
inline constexpr int front_centres = 16;
inline constexpr std::array front_points{256, 64, 24};  // for 2, 3 and 4 objectives, whose boxes multiply
inline constexpr int dampings = 22, descents = 3;       // along a Levenberg-Marquardt path; and at each damping
inline constexpr double first_damping = 30, damping_fall = 4;
inline constexpr double infeasible_log_ratio =
    10;  // from an infeasible centre, a sum up to e to this as large is a gain
inline constexpr int blind_tries = 8;

}  // namespace effort

// The stop on options.tolerance, measured by tests/benchmarks/search/tolerance.cpp. Each trades early stops for trials.
namespace stop_rule {

inline constexpr double deviations = 3;  // by which the truth may be better than the model's mean
inline constexpr double patience = 20, patience_per_axis = 15;  // trials in a row that gain no more than the tolerance
inline constexpr double long_patience = 1.8;      // times as many, after which exact readings need less of the model:
inline constexpr double resolution = 0.1;         // it must rule out only this share of the first values' spread
inline constexpr double negligible_noise = 1e-4;  // of that spread: readings with less count as exact

}  // namespace stop_rule
}  // namespace sonde::detail

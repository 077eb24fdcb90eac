// One evaluation of the objective, and what came of it, in the user's units and sign.
#pragma once

#include <limits>
#include <sonde/space/point.hpp>

namespace sonde {

// What an objective returns when one number is not enough.
struct Outcome {
    double value = std::numeric_limits<double>::quiet_NaN();
    std::vector<double> values{};       // for several objectives, in place of `value`
    std::vector<double> constraints{};  // each holds where it is at most 0
};

struct Trial {
    enum class Status { pending, done, failed, abandoned };

    std::int64_t id = 0;
    Point point{};
    double value = std::numeric_limits<double>::quiet_NaN();  // the first of `values`; NaN unless done
    std::vector<double> values{};                             // one an objective; empty unless done
    std::vector<double> constraints{};
    std::string error{};  // why it failed
    Status status = Status::pending;
    bool added = false;  // an earlier result, which cost no budget

    bool pending() const { return status == Status::pending; }
    bool done() const { return status == Status::done; }
    bool failed() const { return status == Status::failed; }
    bool abandoned() const { return status == Status::abandoned; }
    bool feasible() const {
        return done() && std::all_of(constraints.begin(), constraints.end(), [](double excess) { return excess <= 0; });
    }
};

namespace detail {

inline Trial failed(Trial trial, std::string_view error) {
    trial.status = Trial::Status::failed;
    trial.error = error;
    return trial;
}

// The pending trial with its outcome: done, or failed if a number is not finite.
inline Trial concluded(Trial trial, Outcome outcome) {
    if (outcome.values.empty()) outcome.values = {outcome.value};
    for (const double value : outcome.values) {
        if (std::isnan(value)) return failed(std::move(trial), "the objective returned NaN");
        if (std::isinf(value)) return failed(std::move(trial), "the objective returned " + text(value));
    }
    for (const double excess : outcome.constraints) {
        if (!std::isfinite(excess)) return failed(std::move(trial), "a measured constraint is NaN or infinite");
    }
    trial.status = Trial::Status::done;
    trial.value = outcome.values.front();
    trial.values = std::move(outcome.values);
    trial.constraints = std::move(outcome.constraints);
    return trial;
}

// A number, a sequence of numbers or an Outcome, as an Outcome.
template <class Returned>
Outcome to_outcome(const Returned& returned) {
    if constexpr (std::is_same_v<Returned, Outcome>) {
        return returned;
    } else if constexpr (requires { std::begin(returned); }) {
        return {.values = std::vector<double>(std::begin(returned), std::end(returned))};
    } else {
        static_assert(std::is_convertible_v<Returned, double>,
                      "An objective returns a number, an array or vector of numbers, or a sonde::Outcome.");
        return {.value = static_cast<double>(returned)};
    }
}

}  // namespace detail
}  // namespace sonde

// One evaluation of the objective, and what came of it, in the user's units and sign.
#pragma once

#include <limits>
#include <sonde/space/point.hpp>
#include <sonde/trial/note.hpp>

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
    bool added = false;                  // an earlier result, which cost no budget
    std::shared_ptr<const Note> note{};  // how the default search chose the point; null for any other

    bool pending() const { return status == Status::pending; }
    bool done() const { return status == Status::done; }
    bool failed() const { return status == Status::failed; }
    bool abandoned() const { return status == Status::abandoned; }
    bool feasible() const {
        bool holds = done();
        for (const double excess : constraints) holds = holds && excess <= 0;
        return holds;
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
        if (std::isinf(value)) return failed(std::move(trial), joined({"the objective returned ", value}));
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

// For a static_assert that fails only where its branch is chosen.
template <class>
inline constexpr bool never = false;

template <class T>
concept NumberSequence = requires(const T& numbers) {
    requires !std::is_convertible_v<T, std::string_view>;
    static_cast<double>(*std::begin(numbers));
};

// A number, a sequence of numbers or an Outcome, as an Outcome.
template <class Returned>
Outcome to_outcome(const Returned& returned) {
    if constexpr (std::is_same_v<Returned, Outcome>) {
        return returned;
    } else if constexpr (NumberSequence<Returned>) {
        return {.values = std::vector<double>(std::begin(returned), std::end(returned))};
    } else if constexpr (std::is_convertible_v<Returned, double>) {
        return {.value = static_cast<double>(returned)};
    } else {
        static_assert(never<Returned>,
                      "An objective returns a number, an array or vector of numbers, or a sonde::Outcome.");
        return {};
    }
}

}  // namespace detail
}  // namespace sonde

// Calls the user's objective with the argument that it takes, and turns whatever happens into plain data.
#pragma once

#include <sonde/run/options.hpp>

namespace sonde::detail {

using Objective = std::function<Outcome(const Trial&, Reporter)>;

template <class Function, class... Arguments>
Outcome returned_by(Function& function, Arguments&... arguments) {
    if constexpr (std::is_void_v<std::invoke_result_t<Function&, Arguments&...>>) {
        static_assert(never<Function>, "The objective returns nothing: it must return its value.");
        return {};
    } else {
        return to_outcome(function(arguments...));
    }
}

template <class Function, class Argument>
concept Takes = std::is_invocable_v<Function&, Argument&>;

// Whether the function takes only a point, in one of its four forms. They are tried in turn, because a generic lambda
// may not compile for the later ones.
template <class Function>
concept TakesPoint = Takes<Function, const Point> || Takes<Function, const Trial> ||
                     Takes<Function, std::vector<double>> || Takes<Function, Eigen::VectorXd>;

template <class Function, class... Others>
Outcome call_objective(Function& function, const Trial& trial, Others&... others) {
    if constexpr (std::is_invocable_v<Function&, const Point&, Others&...>) {
        return returned_by(function, trial.point, others...);
    } else if constexpr (std::is_invocable_v<Function&, const Trial&, Others&...>) {
        return returned_by(function, trial, others...);
    } else if constexpr (std::is_invocable_v<Function&, std::vector<double>&, Others&...>) {
        std::vector<double> values = trial.point.values();
        return returned_by(function, values, others...);
    } else if constexpr (std::is_invocable_v<Function&, Eigen::VectorXd&, Others&...>) {
        // Depending on Function keeps Eigen's vector from being compiled for the other kinds of objective.
        auto values = trial.point.vector<std::conditional_t<true, Eigen::VectorXd, Function>>();
        return returned_by(function, values, others...);
    } else {
        static_assert(never<Function>,
                      "An objective takes one argument: a const sonde::Point&, a const sonde::Trial&, an "
                      "Eigen::VectorXd or a std::vector<double>. A sonde::Reporter may follow it.");
        return {};
    }
}

// Refers to `function`, which is never copied.
template <class Function>
Objective erased(Function& function) {
    // NOLINTNEXTLINE(*-value-param): the function may take it by a reference that is not const
    return [&function](const Trial& trial, [[maybe_unused]] Reporter report) {
        if constexpr (TakesPoint<Function>) {
            return call_objective(function, trial);
        } else {
            return call_objective(function, trial, report);
        }
    };
}

struct Evaluation {
    enum class Kind { returned, failed, stopped, misused };

    Kind kind = Kind::returned;
    Outcome outcome{};
    std::string message{};
};

inline Evaluation evaluate(const Objective& objective, const Trial& trial, const Reporter& report) {
    using Kind = Evaluation::Kind;
    try {
        return {.outcome = objective(trial, report)};
    } catch (const Stop& request) {
        return {.kind = Kind::stopped, .message = request.what()};
    } catch (const UsageError& error) {
        return {.kind = Kind::misused, .message = error.what()};
    } catch (const std::exception& error) {
        return {.kind = Kind::failed, .message = error.what()};
    } catch (const std::string& message) {
        return {.kind = Kind::failed, .message = message};
    } catch (const char* message) {
        return {.kind = Kind::failed, .message = message};
    } catch (...) {
        return {.kind = Kind::failed, .message = "the objective threw something that is not a std::exception"};
    }
}

}  // namespace sonde::detail

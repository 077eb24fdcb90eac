// Calls the user's objective with the argument that it takes, and turns whatever happens into plain data.
#pragma once

#include <sonde/run/options.hpp>

namespace sonde::detail {

using Objective = std::function<Outcome(const Trial&)>;

template <class Function, class Argument>
Outcome returned_by(Function& function, Argument& argument) {
    if constexpr (std::is_void_v<std::invoke_result_t<Function&, Argument&>>) {
        static_assert(never<Function>, "The objective returns nothing: it must return its value.");
        return {};
    } else {
        return to_outcome(function(argument));
    }
}

template <class Function>
Outcome call_objective(Function& function, const Trial& trial) {
    if constexpr (std::is_invocable_v<Function&, const Point&>) {
        return returned_by(function, trial.point);
    } else if constexpr (std::is_invocable_v<Function&, const Trial&>) {
        return returned_by(function, trial);
    } else if constexpr (std::is_invocable_v<Function&, std::vector<double>&>) {
        std::vector<double> values = trial.point.values();
        return returned_by(function, values);
    } else if constexpr (std::is_invocable_v<Function&, Eigen::VectorXd&>) {
        // Depending on Function keeps Eigen's vector from being compiled for the other kinds of objective.
        auto values = trial.point.vector<std::conditional_t<true, Eigen::VectorXd, Function>>();
        return returned_by(function, values);
    } else {
        static_assert(never<Function>,
                      "An objective takes one argument: a const sonde::Point&, a const sonde::Trial&, an "
                      "Eigen::VectorXd or a std::vector<double>.");
        return {};
    }
}

// Refers to `function`, which is never copied.
template <class Function>
Objective erased(Function& function) {
    return [&function](const Trial& trial) { return call_objective(function, trial); };
}

struct Evaluation {
    enum class Kind { returned, failed, stopped, misused };

    Kind kind = Kind::returned;
    Outcome outcome{};
    std::string message{};
};

inline Evaluation evaluate(const Objective& objective, const Trial& trial) {
    using Kind = Evaluation::Kind;
    try {
        return {.outcome = objective(trial)};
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

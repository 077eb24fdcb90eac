// Everything that a user may set about a run.
#pragma once

#include <chrono>
#include <sonde/run/event_log.hpp>
#include <sonde/space/settings.hpp>
#include <sonde/strategy/auto.hpp>

namespace sonde {

// Thrown by an objective or a callback, it ends the run in good order.
class Stop : public std::runtime_error {
public:
    explicit Stop(const std::string& message = "") : std::runtime_error(message) {}
};

enum class Verdict { proceed, stop };

// An objective's optional second argument: report(step, value) is Optimizer::report() for its trial.
using Reporter = std::function<Verdict(double step, double value)>;

// Sees each trial as it finishes. Made from a function that returns nothing, or a Verdict.
class Callback {
public:
    Callback() = default;

    template <class Function>
        requires(!std::same_as<Function, Callback> && std::invocable<Function&, const Trial&>)
    Callback(Function function) {
        using Returned = std::invoke_result_t<Function&, const Trial&>;
        if constexpr (std::is_void_v<Returned>) {
            call_ = [held = std::move(function)](const Trial& trial) mutable { return held(trial), Verdict::proceed; };
        } else {
            static_assert(std::same_as<Returned, Verdict>, "A callback returns nothing, or a sonde::Verdict.");
            call_ = std::move(function);
            decides_ = true;
        }
    }

    Verdict operator()(const Trial& trial) const { return call_ ? call_(trial) : Verdict::proceed; }
    bool decides() const { return decides_; }

private:
    std::function<Verdict(const Trial&)> call_;
    bool decides_ = false;
};

// {settings, value}: the value is whatever an objective may return.
struct EarlierResult {
    template <class Returned = Outcome>
    EarlierResult(Settings where, const Returned& returned)
        : settings(std::move(where)), outcome(detail::to_outcome(returned)) {}
    EarlierResult(Settings where, std::initializer_list<double> values)
        : settings(std::move(where)), outcome{.values = values} {}

    Settings settings;
    Outcome outcome;
    std::optional<std::int64_t> trial;  // its id in the run that it comes from, by which that run knows it again
};

// The live line that optimize() writes to standard error.
enum class Progress { on_terminal, always, never };

struct Options {
    // What optimize() spends when nothing else would end it.
    static constexpr std::int64_t default_budget = 100;
    static constexpr std::int64_t worker_limit = 4096;

    std::optional<std::int64_t> budget{};  // evaluations, failed and resumed ones included
    std::int64_t seed = 0;
    std::int64_t workers = 1;  // threads on which optimize() evaluates the objective
    Strategy strategy = Auto{};
    Noise noise{};
    std::vector<Settings> starting_points{};                    // tried first, in order
    std::vector<EarlierResult> earlier_results{};               // cost no budget
    std::optional<double> target{};                             // stop at a feasible value this good
    std::optional<std::chrono::duration<double>> time_limit{};  // hand out no trial later than this
    std::optional<std::int64_t> failures_in_a_row{};            // stop at this many
    Callback callback{};
    std::function<std::unique_ptr<EventLog>(const Task&)> journal{};  // a sonde::Journal
    Progress progress = Progress::on_terminal;
    std::optional<double> tolerance{};       // stop once the model expects no more than this to be left to gain
    std::optional<double> cost_limit{};      // hand out no trial once their costs add up to this
    std::vector<double> worst_acceptable{};  // for each objective: the part of the front to search
};

// One direction, or one for each objective.
struct Directions {
    Directions(Direction direction) : each{direction} {}
    Directions(std::initializer_list<Direction> directions) : each(directions) {}
    Directions(std::vector<Direction> directions) : each(std::move(directions)) {}

    std::vector<Direction> each;
};

namespace detail {

// The task that these describe, once they are known to make sense.
inline Task checked_task(const Space& space, const Directions& directions, const Options& options) {
    const auto require = [](bool holds, const char* field, const Piece& value, const char* rule) {
        if (!holds) refuse({field, " is ", value, ": ", rule});
    };
    require(space.size() > 0, "the space", "empty", "it needs at least one parameter");
    require(!directions.each.empty(), "the list of directions", "empty", "it needs one for each objective");
    const std::int64_t budget = options.budget.value_or(0);
    require(budget >= 0, "options.budget", budget, "it must not be negative");
    if (options.workers < 1 || options.workers > Options::worker_limit)
        refuse({"options.workers is ", options.workers, ": it must be from 1 to ", Options::worker_limit});
    if (const std::optional<double> target = options.target) {
        require(std::isfinite(*target), "options.target", *target, "it must be finite");
        require(directions.each.size() == 1, "options.target", *target, "it needs a run with one objective");
    }
    if (const std::optional<double> tolerance = options.tolerance) {
        require(*tolerance > 0 && std::isfinite(*tolerance), "options.tolerance", *tolerance,
                "it must be finite and above 0");
        require(directions.each.size() == 1, "options.tolerance", *tolerance, "it needs a run with one objective");
    }
    const double cost_limit = options.cost_limit.value_or(0);
    require(cost_limit >= 0 && std::isfinite(cost_limit), "options.cost_limit", cost_limit,
            "it must be finite and at least 0");
    const double seconds = options.time_limit ? options.time_limit->count() : 0;
    if (!(seconds >= 0)) refuse({"options.time_limit is ", seconds, " s: it must be at least 0"});
    const std::int64_t failures = options.failures_in_a_row.value_or(1);
    require(failures >= 1, "options.failures_in_a_row", failures, "it must be at least 1");
    if (const std::size_t count = options.noise.deviations.size(); count > 0 && count != directions.each.size()) {
        refuse({"options.noise has ", count, " deviations: it needs ", directions.each.size(),
                ", one for each objective"});
    }
    if (const std::size_t count = options.worst_acceptable.size(); count > 0) {
        require(directions.each.size() > 1, "options.worst_acceptable", "set",
                "it needs a run with several objectives");
        if (count != directions.each.size()) {
            refuse({"options.worst_acceptable has ", count, " values: it needs ", directions.each.size(),
                    ", one for each objective"});
        }
    }
    for (std::size_t k = 0; const double worst : options.worst_acceptable) {
        require(sign(directions.each[k++]) * worst > -HUGE_VAL, "a value of options.worst_acceptable", worst,
                "it must be a number, or for any value infinity in the bad direction");
    }
    return {space,         directions.each,          options.budget,    options.seed,
            options.noise, options.worst_acceptable, options.cost_limit};
}

}  // namespace detail
}  // namespace sonde

// What a strategy is: a description from which each run builds its own search.
#pragma once

#include <sonde/trial/history.hpp>
#include <sonde/trial/task.hpp>

namespace sonde {

// Called once an ask, never from two threads at once. It proposes a point, or nothing if it has no idea.
// Its state may depend only on the task and on the histories that it was shown, and it keeps no reference into them:
// a resumed run shows it the same ones again, and discards its answers in favour of the recorded points.
using Search = std::function<std::optional<Point>(const History&)>;

// start() throws UsageError if the strategy can't serve the task.
template <class T>
concept SearchStrategy = requires(const T& strategy, const Task& task) {
    { strategy.start(task) } -> std::convertible_to<Search>;
};

// Holds a copy of any strategy.
class Strategy {
public:
    template <class T>
        requires(!std::same_as<T, Strategy> && SearchStrategy<T>)
    Strategy(T strategy)
        : start_([held = std::move(strategy)](const Task& task) -> Search { return held.start(task); }) {}

    Search start(const Task& task) const { return start_(task); }

private:
    std::function<Search(const Task&)> start_;
};

}  // namespace sonde

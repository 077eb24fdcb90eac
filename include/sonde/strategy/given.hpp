// Points in which some parameters are given, because the user can't choose them.
#pragma once

#include <sonde/space/given.hpp>
#include <sonde/strategy/allowed.hpp>

namespace sonde::detail {

// An admissible random point under the conditions, or nothing if a long search finds none.
inline std::optional<Point> fresh_point(const Task& task, const History& history, const Given& given) {
    if (given.empty()) return fresh_point(task, history);
    Task narrowed = task;
    narrowed.space = given.pinned_space();
    const std::optional<Point> drawn = find_fresh_point(narrowed, history).point;
    std::optional<Point> point = drawn ? given.imposed_on(*drawn) : std::nullopt;
    return point && admissible(*point, task, history) ? point : std::nullopt;
}

inline bool used_up(Task task, const History& history, const Given& given) {
    if (!given.empty()) task.space = given.pinned_space();
    return used_up(task, history);
}

}  // namespace sonde::detail

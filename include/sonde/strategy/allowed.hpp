// Finds points that the space allows and the run has not tried, or proves that there are none.
#pragma once

#include <sonde/space/enumeration.hpp>
#include <sonde/strategy/sampler.hpp>
#include <sonde/trial/task.hpp>

namespace sonde::detail {

// Rejection keeps draws uniform, so at least this many come before anything else.
inline constexpr std::int64_t plain_draws = 32;
// The most configurations and dead ends that an enumeration visits.
inline constexpr std::int64_t enumeration_limit = 10'000'000;

// Whether the point may be evaluated next.
SONDE_OUTLINE inline bool admissible(const Point& point, const Task& task, const History& history) {
    return point.on_grid() && task.space.allows(point) && (task.noise.declared() || !history.contains(point));
}

// A uniform point whose values are computed on demand.
inline Point lazy_draw(const Task& task, std::int64_t key) {
    return {task.space, std::make_shared<UniformCoordinates>(task.seed, key)};
}

// A point that the space allows, tried before or not. It is empty if a few hundred tests find none.
SONDE_OUTLINE inline std::optional<Point> draw_allowed(const Task& task, const History& history, Random& random) {
    constexpr std::int64_t key_limit = std::int64_t{1} << 53;
    constexpr std::int64_t rejection_tests = 100;
    const Space& space = task.space;
    if (space.large_box() && !space.constrained()) return lazy_draw(task, random.below(key_limit));
    Sampler sampler(space, history, random);
    const std::int64_t draws = affordable_tests(space, sampler.equalities() ? plain_draws : rejection_tests);
    while (sampler.effort() < draws) {
        if (Point point = sampler.uniform(); space.allows(point)) return point;
    }
    return sampler.structured();
}

// The next admissible configuration, within so many steps.
inline std::optional<Point> next_admissible(Enumeration& enumeration, std::int64_t steps, const Task& task,
                                            const History& history) {
    for (; steps > 0 && !enumeration.ended(); --steps) {
        if (std::optional<Point> point = enumeration.next(); point && admissible(*point, task, history)) return point;
    }
    return std::nullopt;
}

struct Found {
    std::optional<Point> point{};
    bool proved = false;  // that there is none
};

// An admissible point, unless a long search finds none. It depends only on its arguments.
SONDE_OUTLINE inline Found find_fresh_point(const Task& task, const History& history) {
    constexpr std::int64_t stream_key = -1;  // apart from the streams that strategies number from 0
    constexpr std::int64_t rejection_tests = 10'000;
    constexpr std::int64_t test_limit = 2'000'000;
    const Space& space = task.space;
    if (space.large_box() && !space.constrained()) {
        if (Point point = lazy_draw(task, history.size()); admissible(point, task, history)) return {point};
        if (space.huge()) return {};
    }

    Random random = Random(task.seed).stream(stream_key).stream(history.size());
    Sampler sampler(space, history, random);
    const auto by_rejection = [&](std::int64_t draws) -> std::optional<Point> {
        for (; draws > 0; --draws) {
            if (Point point = sampler.uniform(); admissible(point, task, history)) return point;
        }
        return std::nullopt;
    };
    const std::int64_t first_draws = sampler.equalities() ? 0 : affordable_tests(space, rejection_tests);
    if (std::optional<Point> point = by_rejection((std::max)(plain_draws, first_draws))) return {point};

    // No one way is best, so they take turns, and all run out together.
    Enumeration enumeration(space, random.stream(stream_key));
    const std::int64_t limit = affordable_tests(space, test_limit);
    while (sampler.effort() < limit && !enumeration.complete()) {
        const std::int64_t before = sampler.effort();
        std::optional<Point> point = sampler.structured();
        if (point && admissible(*point, task, history)) return {point};
        point = by_rejection(sampler.effort() - before);
        const std::int64_t steps = (sampler.effort() - before) * (enumeration_limit / test_limit);
        if (!point) point = next_admissible(enumeration, steps, task, history);
        if (point) return {point};
    }
    return {.proved = enumeration.complete()};
}

// The same, but a run that can't even begin is refused.
inline std::optional<Point> fresh_point(const Task& task, const History& history) {
    const Found found = find_fresh_point(task, history);
    if (found.point || history.size() > 0) return found.point;
    if (found.proved) refuse({"no point meets the known constraints: loosen them"});
    refuse(
        {"no point meets the known constraints, as far as a long search can tell: loosen them, or give a starting "
         "point that meets them"});
}

// Whether it is proved that no point is admissible: every allowed one has been handed out, and may not be repeated.
SONDE_OUTLINE inline bool used_up(const Task& task, const History& history) {
    if (task.space.huge()) return task.space[0].count() == 1 && !admissible(lazy_draw(task, 0), task, history);
    Enumeration enumeration(task.space, Random());
    const std::int64_t steps = affordable_tests(task.space, enumeration_limit);
    return !next_admissible(enumeration, steps, task, history) && enumeration.complete();
}

}  // namespace sonde::detail

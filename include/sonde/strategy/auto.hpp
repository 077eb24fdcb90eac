// The default strategy, which works out for itself what kind of objective it faces.
#pragma once

#include <sonde/numerics/entry.hpp>
#include <sonde/strategy/strategy.hpp>

#if SONDE_DEFINES_ENTRIES
#include <sonde/strategy/auto/search.hpp>
#endif

namespace sonde {

struct Auto {
    static constexpr std::int64_t objective_limit = 4;
    // Of a space with known constraints or conditions, which one model must see whole.
    static constexpr std::int64_t constrained_limit = 10'000;

    [[nodiscard]] SONDE_ENTRY Search start(const Task& task) const;
};

#if SONDE_DEFINES_ENTRIES
Search Auto::start(const Task& task) const {
    if (std::ssize(task.directions) > objective_limit)
        throw UsageError("the run has " + std::to_string(task.directions.size()) + " objectives: Auto serves up to " +
                         std::to_string(objective_limit));
    if (task.space.size() > constrained_limit && !detail::separable(task.space))
        throw UsageError("the space has " + std::to_string(task.space.size()) +
                         " parameters: with known constraints or conditions, Auto serves up to " +
                         std::to_string(constrained_limit));
    return detail::auto_search(task, {});
}
#endif

}  // namespace sonde

// The default strategy, which works out for itself what kind of objective it faces.
#pragma once

#include <sonde/numerics/entry.hpp>
#include <sonde/strategy/auto/stages.hpp>

namespace sonde {

struct Auto {
    static constexpr std::int64_t objective_limit = 4;

    [[nodiscard]] SONDE_ENTRY Search start(const Task& task) const;
};

#if SONDE_DEFINES_ENTRIES
Search Auto::start(const Task& task) const {
    if (std::ssize(task.directions) > objective_limit)
        throw UsageError("the run has " + std::to_string(task.directions.size()) + " objectives: Auto serves up to " +
                         std::to_string(objective_limit));
    return [stages = std::make_shared<detail::Stages>(task)](const History& history) { return (*stages)(history); };
}
#endif

}  // namespace sonde

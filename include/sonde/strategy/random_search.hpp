// Random points that the space allows and the run has not tried: a baseline, and every other strategy's fallback.
#pragma once

#include <sonde/strategy/allowed.hpp>
#include <sonde/strategy/strategy.hpp>

namespace sonde {

struct RandomSearch {
    Search start(const Task& task) const {
        return [task](const History& history) { return detail::fresh_point(task, history); };
    }
};

}  // namespace sonde

// The whole run in one call.
#pragma once

#include <sonde/run/dispatcher.hpp>
#include <thread>

namespace sonde {
namespace detail {

SONDE_ENTRY Result optimize_on_threads(const Objective& objective, const Space& space, const Directions& directions,
                                       const Options& options);

#if SONDE_DEFINES_ENTRIES
Result optimize_on_threads(const Objective& objective, const Space& space, const Directions& directions,
                           const Options& options) {
    Dispatcher dispatcher(space, directions, options);
    std::vector<std::thread> others;
    try {
        while (std::ssize(others) < options.workers - 1) others.emplace_back([&] { dispatcher.work(objective); });
    } catch (...) {
        dispatcher.hold_error();
    }
    dispatcher.work(objective);
    for (std::thread& thread : others) thread.join();
    return dispatcher.close();
}
#endif

}  // namespace detail

// The objective takes a Point, a Trial, an Eigen::VectorXd or a std::vector<double>, and returns a number, a sequence
// of numbers or an Outcome. It may take a Reporter as well. It is not copied; with several workers, it is called from
// several threads at once.
template <class Function>
Result optimize(Function&& objective, const Space& space, const Directions& directions, const Options& options = {}) {
    return detail::optimize_on_threads(detail::erased(objective), space, directions, options);
}

// Only to explain the mistake.
template <class Function>
Result optimize(Function&& /*objective*/, const Space& /*space*/, const Options& /*options*/ = {}) {
    static_assert(detail::never<Function>,
                  "optimize() needs a direction after the space: sonde::minimize or sonde::maximize.");
    return {};
}

}  // namespace sonde

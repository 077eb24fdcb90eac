#include <sonde/trial/events.hpp>

#include "support/catch.hpp"

TEST_CASE("A history's cost and order of finishing stay right as trials are retracted, a huge cost too") {
    using namespace sonde;
    constexpr std::int64_t count = 37, huge = 20;
    const Space space{{0, count}};
    History history;
    for (std::int64_t id = 0; id < count; ++id)
        history.record({.id = id, .point = Point(space, {static_cast<double>(id)})});
    std::vector<std::int64_t> order;
    for (std::int64_t k = 0; k < count; ++k) {
        const std::int64_t id = order.emplace_back((k * 10 + 30) % count);
        history.record(detail::failed(history[id], "no mesh", id == huge ? 1e300 : static_cast<double>(id)));
    }
    CHECK(history.cost() == 1e300);
    for (std::int64_t k = 0; k < count; ++k) {
        const std::int64_t id = (huge + k * 7) % count;
        history.record(detail::retraction(history[id]));
        std::erase(order, id);
        CHECK(history.finished() == order);
        CHECK(history.cost() == std::accumulate(order.begin(), order.end(), 0.0));
    }
}

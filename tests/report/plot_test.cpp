#include <sonde/report/plot.hpp>

#include "support/catch.hpp"

namespace {

namespace drawn = sonde::detail::report;

std::string tick_labels(const drawn::Axis& axis) {
    std::string all;
    for (const drawn::Tick& tick : axis.ticks) all += (all.empty() ? "" : " ") + tick.label;
    return all;
}

std::string parameter_ticks(const sonde::Parameter& parameter) {
    return tick_labels(drawn::parameter_axis({parameter}, 0));
}

// Holes wind the other way, and so count against it.
double enclosed_area(const std::function<double(double, double)>& f, double level) {
    drawn::Field field;
    for (const drawn::Spot& node : drawn::Field::nodes()) field.values.push_back(f(node.x, node.y));
    double area = 0;
    for (const drawn::Spots& loop : field.outlines(level)) {
        for (drawn::Spot last = loop.back(); const drawn::Spot& spot : loop) {
            area += (last.x * spot.y - spot.x * last.y) / 2;
            last = spot;
        }
    }
    return area;
}

}  // namespace

TEST_CASE("Ticks are round, and fit the kind of parameter") {
    CHECK(parameter_ticks(sonde::real("a", -0.13, 0.42)) == "-0.1 0 0.1 0.2 0.3 0.4");
    CHECK(parameter_ticks(sonde::real("a", 1e-5, 0.1, sonde::log_scale)) == "1e-5 0.0001 0.001 0.01 0.1");
    CHECK(parameter_ticks(sonde::real("a", 1, 50, sonde::log_scale)) == "1 2 5 10 20 50");
    CHECK(parameter_ticks(sonde::integer("a", 1, 3)) == "1 2 3");
    CHECK(parameter_ticks(sonde::integer("a", 1, 40)) == "10 20 30 40");
    CHECK(parameter_ticks(sonde::ordinal("a", {8, 16, 1024})) == "8 16 1024");
    CHECK(parameter_ticks(sonde::boolean("a")) == "false true");
    CHECK(tick_labels(drawn::linear_axis("", 1e6, 1e6 + 0.002)) ==
          "1000000 1000000.0005 1000000.001 1000000.0015 1000000.002");
}

TEST_CASE("An axis of any range holds its values, under a few different labels") {
    sonde::Random random(4);
    for (int i = 0; i < 500; ++i) {
        const double low = (random.uniform() - 0.3) * std::pow(10, 580 * random.uniform() - 290);
        const double high = low + std::abs(low) * std::pow(10, 30 * random.uniform() - 18);
        const drawn::Axis axis = drawn::value_axis("", {low, high}, sonde::minimize);
        std::set<std::string> labels;
        for (const drawn::Tick& tick : axis.ticks) labels.insert(tick.label);
        CAPTURE(i, tick_labels(axis));
        CHECK((axis.holds(low) && axis.holds(high)));
        CHECK((labels.size() == axis.ticks.size() && labels.size() >= 2 && labels.size() <= 8));
    }
}

TEST_CASE("Values get a log scale if they span decades, and a penalty doesn't flatten the rest") {
    CHECK(drawn::value_axis("v", {0.01, 1, 5, 300}, sonde::minimize).name == "v (log scale)");
    CHECK(drawn::value_axis("v", {0, 1, 5, 300}, sonde::minimize).name == "v");
    for (const sonde::Direction direction : {sonde::minimize, sonde::maximize}) {
        const double penalty = sonde::sign(direction) * 1e30;
        const drawn::Axis axis = drawn::value_axis("v", {1, 2, penalty, 3, 4, penalty}, direction);
        CHECK(axis.place(4) - axis.place(1) > 0.8);
        CHECK(!axis.holds(penalty));
    }
}

TEST_CASE("Contours enclose the right area: inside the frame, against it, and around a hole") {
    const auto radius = [](double x, double y) { return std::hypot(x - 0.5, y - 0.5); };
    const double disc = std::numbers::pi * 0.09;
    CHECK_THAT(enclosed_area([&](double x, double y) { return -radius(x, y); }, -0.3), WithinAbs(disc, 1e-3));
    CHECK_THAT(enclosed_area(radius, 0.3), WithinAbs(1 - disc, 1e-3));
    CHECK_THAT(enclosed_area([](double x, double y) { return x + y; }, 1.5), WithinAbs(0.125, 1e-9));
    CHECK(enclosed_area(radius, 2) == 0);
}

TEST_CASE("Text is cut between characters, and stray bytes are replaced") {
    CHECK(sonde::detail::legible("größe", 5) == "größe");
    CHECK(sonde::detail::legible("größer", 4) == "grö…");
    CHECK(sonde::detail::legible("\xF0\x9F\x98\x80\n") == "\xF0\x9F\x98\x80\n");
    CHECK(sonde::detail::legible(std::string("a\0\xE9z\xED\xA0\x80\xC3", 8)) ==
          "a\uFFFD\uFFFDz\uFFFD\uFFFD\uFFFD\uFFFD");
}

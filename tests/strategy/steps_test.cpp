// Each kind of step of the default search, on a fake model.
#include <algorithm>
#include <sonde/strategy/auto/search.hpp>

#include "support/catch.hpp"
#include "support/fake_model.hpp"
#include "support/objectives.hpp"

namespace steps_test {

using namespace sonde::detail;
using objectives::square;
using sonde::Random;
using sonde::Vector;

const Tuning tuning;

double bowl(const Vector& x) { return square(x[0] - 0.3) + square(x[1] - 0.6); }

Beliefs believing(std::shared_ptr<const Predictor> objective, const Vector& incumbent, double value) {
    return {.objectives = {std::move(objective)}, .front = {{value}}, .incumbents = {incumbent}, .tie_gaps = {0}};
}

TEST_CASE("A global step goes to the bottom of a bowl, or to the edge of a constraint") {
    Random random(GENERATE(range(0, 5)));
    Beliefs beliefs = believing(FakeOutput::of(bowl, 0.01), vector_of({0.9, 0.1}), 0.61);
    const Domain domain = Domain::unit_cube(2);
    CHECK(bowl(improvement_step(beliefs, domain, {}, tuning, random).value().x) < 2e-3);

    beliefs.limits = {{FakeOutput::of([](const Vector& x) { return -x[0]; }, 1e-4), -0.5}};
    const Vector x = improvement_step(beliefs, domain, {}, tuning, random).value().x;
    CHECK_THAT(x[0], WithinAbs(0.505, 0.005));
    CHECK_THAT(x[1], WithinAbs(0.6, 0.05));
}

TEST_CASE("With no feasible trial, a global step looks for feasibility alone") {
    Random random(GENERATE(range(0, 5)));
    Beliefs beliefs = believing(FakeOutput::of([](const Vector& x) { return -x[0]; }, 0.01), vector_of({0.9, 0.1}), 0);
    beliefs.front.clear();
    beliefs.limits = {{FakeOutput::of(bowl, 0.01), 0.001}};
    CHECK(bowl(improvement_step(beliefs, Domain::unit_cube(2), {}, tuning, random).value().x) < 1e-3);
}

TEST_CASE("A global step leaves a plateau on which trials tie") {
    Random random(GENERATE(range(0, 5)));
    const auto plateau = std::make_shared<FakeOutput>([](const Vector& x) { return x[0] < 0.5 ? 0 : 0.3; },
                                                      [](const Vector& x) { return x[0] < 0.5 ? 0.01 : 0.1; });
    Beliefs beliefs = believing(plateau, vector_of({0.2}), 0);
    CHECK(improvement_step(beliefs, Domain::unit_cube(1), {}, tuning, random).value().x[0] < 0.5);
    beliefs.tie_gaps = {0.3};
    CHECK(improvement_step(beliefs, Domain::unit_cube(1), {}, tuning, random).value().x[0] >= 0.5);
}

TEST_CASE("A flank step goes as far up a noisy bowl as the noise warrants") {
    Random random(GENERATE(range(0, 5)));
    // With a deviation of exp(2x) and a mean of x, the score 2x - (x / rise)² / 2 peaks at 2 rise².
    const auto slope = std::make_shared<FakeOutput>([](const Vector& x) { return x[0]; },
                                                    [](const Vector& x) { return std::exp(2 * x[0]); });
    Beliefs beliefs = believing(slope, vector_of({0}), 0);
    beliefs.noise = GENERATE(0.3, 0.5) / tuning.flank_rise;
    const double peak = 2 * square(tuning.flank_rise * beliefs.noise);
    CHECK_THAT(flank_step(beliefs, Domain::unit_cube(1), tuning, random).value().x[0], WithinAbs(peak, 0.02));
}

TEST_CASE("A front step fills the widest gap of a straight front in its middle") {
    Random random(GENERATE(range(0, 5)));
    const Beliefs beliefs{.objectives = {FakeOutput::of([](const Vector& x) { return x[0]; }, 1e-3),
                                         FakeOutput::of([](const Vector& x) { return 1 - x[0]; }, 1e-3)},
                          .front = {{0, 1}, {0.2, 0.8}, {1, 0}},
                          .incumbents = {vector_of({0}), vector_of({0.2}), vector_of({1})},
                          .tie_gaps = {0, 0}};
    CHECK_THAT(front_step(beliefs, Domain::unit_cube(1), tuning, random).value().x[0], WithinAbs(0.6, 0.03));
}

TEST_CASE("A front step stops hoping to pass an end at which trials tie") {
    Random random(GENERATE(range(0, 5)));
    // The first objective is 0 for any x below 0.1, where the model is unsure of it.
    const auto floored = std::make_shared<FakeOutput>([](const Vector& x) { return std::max(x[0] - 0.1, 0.0); },
                                                      [](const Vector& x) { return x[0] < 0.1 ? 0.2 : 1e-3; });
    Beliefs beliefs{
        .objectives = {floored, FakeOutput::of([](const Vector& x) { return std::min(1.1 - x[0], 1.0); }, 1e-3)},
        .front = {{0, 1}, {0.3, 0.7}, {0.6, 0.4}, {0.9, 0.1}},
        .incumbents = {vector_of({0.05}), vector_of({0.4}), vector_of({0.7}), vector_of({1})},
        .tie_gaps = {0, 0}};
    CHECK(front_step(beliefs, Domain::unit_cube(1), tuning, random).value().x[0] < 0.1);
    beliefs.tie_gaps = {0.3, 0};
    CHECK(front_step(beliefs, Domain::unit_cube(1), tuning, random).value().x[0] > 0.1);
}

TEST_CASE("A point that is on the front by a trifle doesn't move the reference point out") {
    const Front front{{0, 0.2}, {0.1, 0.1}, {0.2, 0}};
    Front with_outlier = front;
    with_outlier.push_back({-1e-9, 0.9});
    CHECK(reference_point(with_outlier, tuning)[1] < reference_point(front, tuning)[1]);
    with_outlier.back() = {-0.2, 0.9};
    CHECK(reference_point(with_outlier, tuning)[1] > reference_point(front, tuning)[1]);
}

TEST_CASE("The share of coordinates on a wall counts the end levels of a discrete axis, and no label") {
    const sonde::Parameter level = sonde::integer("level", 0, 3), label = sonde::boolean("on");
    Domain domain = Domain::unit_cube(4);
    domain.discrete = {nullptr, nullptr, &level, &label};
    CHECK(wall_share(domain, vector_of({0.5, 0.8, 0.375, 0.25}), tuning) == 0);
    CHECK(wall_share(domain, vector_of({0, 0.99, 0.875, 0.25}), tuning) == 0.75);
}

TEST_CASE("A local step goes downhill within its trust region, and keeps the labels") {
    Random random(GENERATE(range(0, 5)));
    const sonde::Parameter label = sonde::boolean("on");
    Domain domain = Domain::unit_cube(2);
    domain.discrete[1] = &label;
    Frame frame(2);
    frame.centre = vector_of({0.5, 0.25});
    frame.radius = 0.01;
    const Beliefs beliefs =
        believing(FakeOutput::of([](const Vector& z) { return 1 - z[0] - z[1]; }, 0.01), frame.centre, 0);
    const Vector x = local_step(beliefs, frame, domain, tuning, random).value().x;
    CHECK(x[0] > 0.503);
    CHECK(x[0] < 0.51);
    CHECK(x[1] == 0.25);
}

TEST_CASE("A frame stretches across a valley, and its note brings it back") {
    const auto valley = FakeOutput::of([](const Vector& z) { return 100 * square(z[0] + z[1] - 1); }, 0.01);
    Frame frame(2);
    frame.restore(reshaped(frame, *valley, Domain::unit_cube(2), tuning));
    Vector across, along;
    frame.local(vector_of({0.1, 0.1}), across);
    frame.local(vector_of({0.1, -0.1}), along);
    const Vector centre = vector_of({0.5, 0.5});
    CHECK(squared_distance(across, centre) > 1.5 * squared_distance(along, centre));
}

TEST_CASE("Uniform steps leave no wide gap") {
    Random random(GENERATE(range(0, 10)));
    Observations observations;
    std::vector<double> places{0, 1};
    for (int i = 0; i < 30; ++i) {
        observations.samples.push_back({.x = uniform_step(observations, Domain::unit_cube(1), random).value()});
        places.push_back(observations.samples.back().x[0]);
    }
    std::ranges::sort(places);
    // Plain uniform points leave a gap this wide 4 times in 5.
    for (std::size_t i = 1; i < places.size(); ++i) CHECK(places[i] - places[i - 1] < 0.1);
}

TEST_CASE("Mutations change one parameter or many, and only to accepted points") {
    Random random;
    Domain domain = Domain::unit_cube(30);
    domain.accepts = [](const Vector& x) { return x[0] <= 0.5; };
    std::vector<std::ptrdiff_t> counts;
    for (int i = 0; i < 100; ++i) {
        const Vector x = mutation_step(Vector::Constant(30, 0.5), domain, tuning, random).value();
        CHECK(x[0] <= 0.5);
        counts.push_back(30 - std::ranges::count(x, 0.5));
    }
    CHECK(std::ranges::count(counts, 1) > 10);
    CHECK(*std::ranges::max_element(counts) > 10);
}

TEST_CASE("A replicate is the same point if that may be repeated, and else a hair away") {
    const Vector x = vector_of({0, 1});
    Domain domain = Domain::unit_cube(2);
    CHECK(repeated(x, domain).value() == x);
    domain.accepts = [&](const Vector& other) { return other != x; };
    const Vector near = repeated(x, domain).value();
    CHECK((near[0] > 0 && near[1] < 1));
    CHECK(cell_of(near, Replicates::resolution) == cell_of(x, Replicates::resolution));

    const sonde::Parameter count = sonde::integer("count", 0, 9);
    domain.discrete = {&count, &count};
    domain.accepts = [](const Vector& other) { return other != vector_of({0.05, 0.95}); };
    CHECK_FALSE(repeated(vector_of({0.05, 0.95}), domain));
}

TEST_CASE("A probe gives each parameter before its cut another value, but for those that are held") {
    using namespace sonde;
    const Space space{real("a", 0, 1),    boolean("b"),
                      integer("c", 0, 2), categorical("d", {"x", "y", "z"}),
                      real("held", 0, 1), real("f", 1, 10, log_scale),
                      real("after", 0, 1)};
    const Task task{.space = space, .directions = {minimize}, .seed = GENERATE(range(0, 20))};
    History history;
    history.record({.point = Point(space, {0, 1, 2, 0, 0.3, 10, 0.3})});
    const Point point = probe({.cut = 6}, {{4, 5}}, task, history, tuning).value().point;
    for (std::int64_t i = 0; i < 7; ++i) CHECK((point[i] == history[0].point[i]) == (i == 4 || i == 6));
}

}  // namespace steps_test

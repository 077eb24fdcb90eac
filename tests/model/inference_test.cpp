// What the model of a run infers of noise and relevance, and that it revises it.
#include <sonde/model/run_model.hpp>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

namespace inference_test {

using namespace sonde::detail;
using objectives::square;
using sonde::Point;
using sonde::Space;

void add(sonde::History& history, const Point& point, double value, std::optional<sonde::Note::Probe> probe = {}) {
    sonde::Trial trial{.id = history.size(), .point = point, .added = true};
    if (probe) trial.note = std::make_shared<const sonde::Note>(sonde::Note{sonde::Note::Step::probe, probe});
    history.record(concluded(trial, {.value = value}));
}

TEST_CASE("Replicates that differ show noise, ties say little, and agreement overrules a jump") {
    const Space line{{0, 1}};
    sonde::History history;
    RunModel model({.space = line, .directions = {sonde::minimize}}, {});
    const auto chance_after = [&](double x, double value) {
        add(history, Point(line, {x}), value);
        model.read(history);
        return model.noises().at(0).chance;
    };
    for (const double x : {0.1, 0.3, 0.5, 0.7, 0.9}) CHECK(chance_after(x, x) == 0.5);
    const double after_tie = chance_after(0.1 + 1e-10, 0.1);
    CHECK((after_tie > 0.2 && after_tie < 0.5));
    CHECK(chance_after(0.5 + 1e-10, 0.6) == 1);
    chance_after(0.3 + 1e-10, 0.3 + 1e-10);
    CHECK(chance_after(0.7 + 1e-10, 0.7 + 1e-10) < 1e-3);
}

TEST_CASE("An interval that seemed idle is found by a later round") {
    const Space space = Space::box(1000, 0, 1);
    const Point any = centre_of(space);
    sonde::History history;
    Relevance relevance;
    add(history, any, 1);
    add(history, any, 2, {{.cut = 1000}});
    add(history, any, 2, {{.cut = 500}});
    relevance.read(history, space, {});
    CHECK(relevance.found() == Ranges{{0, 500}});
    CHECK(relevance.exact());

    add(history, any, 5, {{.round = 1, .base = 2, .cut = 1000}});
    add(history, any, 2, {{.round = 1, .base = 2, .cut = 750}});
    relevance.read(history, space, {});
    CHECK(relevance.found() == Ranges{{0, 500}, {750, 1000}});
}

TEST_CASE("Noise that grows along an axis is told apart from an outlier") {
    sonde::Random random(GENERATE(range(0, 5)));
    sonde::Matrix x(200, 1);
    sonde::Vector y(200);
    for (sonde::Index i = 0; i < 200; ++i) {
        x(i, 0) = static_cast<double>(i) / 200;
        y[i] = (i < 100 ? 0.02 : 0.2) * random.normal();
    }
    y[50] = 3;
    const Tuning tuning;
    ReadingNoise noise(x, y, 0.07, tuning);
    // A model that knows the mean exactly.
    for (int round = 0; round < 3; ++round)
        noise.update({sonde::Vector::Zero(200), noise.own}, sonde::Vector::Zero(200));
    CHECK(noise.local.head(90).mean() < 0.25 * noise.local.tail(90).mean());
    CHECK_THAT(std::sqrt(noise.local.tail(90).mean()), WithinRel(0.2, 0.3));
    CHECK(noise.own[50] > 100 * noise.own[49]);
}

TEST_CASE("One reading, or equal ones, leave the model unsure elsewhere") {
    for (const int count : {1, 5}) {
        sonde::Optimizer optimizer(unit_square(), sonde::minimize);
        for (int i = 0; i < count; ++i) optimizer.add({0.01 * i, 0.1}, 7);
        CHECK(optimizer.result().model().predict({0.9, 0.9}).deviation > 0.01);
    }
}

TEST_CASE("A parameter that matters little is searched in the end, and the model knows that it matters") {
    const auto leaky = [](const Point& x) {
        double sum = square(x[3] - 0.2) + square(x[11] - 0.7);
        for (int i = 0; i < 20; ++i) sum += i == 3 || i == 11 ? 0 : 1e-4 * square(x[i] - 0.8);
        return sum;
    };
    const double with_the_rest_at_the_centre = 18e-4 * square(0.3);
    const sonde::Result result =
        searches::run(leaky, Space::box(20, 0, 1), sonde::minimize, {.budget = 150, .seed = GENERATE(0, 1)});
    CHECK(result.best().value < 0.5 * with_the_rest_at_the_centre);
    CHECK(result.model().parameters().size() == 20);
}

}  // namespace inference_test

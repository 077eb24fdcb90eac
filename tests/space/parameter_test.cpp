#include <limits>
#include <sonde/numerics/random.hpp>
#include <sonde/space/parameter.hpp>

#include "support/refusal.hpp"

TEST_CASE("A parameter that makes no sense is refused, with its name and values") {
    using namespace sonde;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    check_refused([] { return real("rate", 5, -5); }, {"\"rate\"", "5 to -5"});
    check_refused([] { return real("rate", std::nan(""), 1); }, {"\"rate\"", "nan", "finite"});
    check_refused([] { return real("rate", 0, infinity); }, {"\"rate\"", "inf", "finite"});
    check_refused([] { return real("rate", -1e308, 1e308); }, {"difference"});
    check_refused([] { return real("rate", 0, 1, log_scale); }, {"\"rate\"", "0 to 1", "log scale"});
    check_refused([] { return real("rate", 0, 1, step(0)); }, {"step, 0,"});
    check_refused([] { return real("rate", 0, 1, step(1e-20)); }, {"step, 1e-20,"});
    check_refused([] { return integer("n", 0, 9, step(1.5)); }, {"whole"});
    check_refused([] { return integer("n", -(std::int64_t{1} << 62), std::int64_t{1} << 62); }, {"\"n\"", "1e13"});
    check_refused([] { return categorical("loss", {}); }, {"\"loss\"", "no labels"});
    check_refused([] { return categorical("loss", {"l1", "l2", "l1"}); }, {"\"l1\" twice"});
    check_refused([] { return ordinal("tile", {8, 16, 8}); }, {"8 twice"});
    check_refused([] { return ordinal("tile", std::vector<int>{}); }, {"no values"});
    check_refused([] { return boolean(""); }, {"empty name"});
}

TEST_CASE("Steps give the decimals that a user would type") {
    const sonde::Parameter tenths = sonde::real("x", 0.1, 0.7, sonde::step(0.1));
    std::vector<double> values;
    for (std::int64_t i = 0; i < tenths.count(); ++i) values.push_back(tenths.value_at(i));
    CHECK(values == std::vector{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7});
    CHECK(tenths.takes(0.1 + 0.2));
    CHECK_FALSE(tenths.takes(0.35));
    CHECK_FALSE(tenths.takes(0.8));
    CHECK(sonde::integer("odd", 1, 10, sonde::step(2)).high() == 9);
    CHECK(sonde::real("thirds", 0, 1, sonde::step(1.0 / 3)).count() == 4);
    CHECK(sonde::real("wide", 0, 1, sonde::step(5)).count() == 1);
}

TEST_CASE("The map to the unit interval keeps to the bounds, keeps order, and comes back") {
    using namespace sonde;
    constexpr std::int64_t large = 10'000'000'000'000;
    Random random(1);
    for (const Parameter& parameter :
         {real("a", -0.1, 0.2), real("b", 1e-5, 0.1, log_scale), real("c", 2.5, 2.5),
          real("d", 1e-300, 1e300, log_scale), real("e", -1, 1, step(0.01)), real("f", 0, 3.14159, step(3.14159 / 7)),
          integer("g", -large, large), integer("h", 1, large, log_scale), integer("i", 1, 3, log_scale),
          integer("j", 4, 4, log_scale), ordinal("k", {64, 8, 16}), boolean("l"), categorical("m", {"x", "y", "z"})}) {
        CAPTURE(parameter.name());
        CHECK(parameter.from_unit(0) == parameter.low());
        CHECK(parameter.from_unit(1) == parameter.high());
        for (int draw = 0; draw < 300; ++draw) {
            const double near_an_end = std::ldexp(random.uniform(), -draw / 3);
            const double u = draw % 3 == 0 ? random.uniform() : draw % 3 == 1 ? near_an_end : 1 - near_an_end;
            const double value = parameter.from_unit(u);
            const double back = parameter.from_unit(parameter.to_unit(value));
            REQUIRE((value >= parameter.low() && value <= parameter.high() && parameter.takes(value)));
            REQUIRE(value <= parameter.from_unit(u + 0.01));
            REQUIRE((parameter.count() > 0 ? back == value : back == Approx(value).epsilon(1e-11)));
        }
    }
}

TEST_CASE("Each integer owns an equal slice, ends included") {
    const sonde::Parameter parameter = sonde::integer("n", 1, 4);
    std::array<int, 4> counts{};
    for (int i = 0; i < 400; ++i) ++counts.at(static_cast<std::size_t>(parameter.from_unit((i + 0.5) / 400)) - 1);
    CHECK(counts == std::array{100, 100, 100, 100});
}

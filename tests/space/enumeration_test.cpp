#include <set>
#include <sonde/space/enumeration.hpp>

#include "support/catch.hpp"

TEST_CASE("Enumeration gives each allowed configuration once, as brute force does") {
    using namespace sonde;
    const Space free{integer("a", -3, 4), boolean("on"), integer("b", 2, 6).only_if("on", true),
                     real("c", 0.1, 0.5, step(0.1)), ordinal("d", {-2, 1, 8})};
    Random random(1);
    for (int system = 0; system < 200; ++system) {
        Space space = free;
        for (std::int64_t row = random.below(3); row > 0; --row) {
            std::vector<Term> terms;
            for (int k = 0; k < 4; ++k) terms.emplace_back(space.name(random.below(5)), random.below(7) - 3);
            const auto total = static_cast<double>(random.below(9) - 4);
            space = random.below(2) == 0 ? space.exactly(terms, total) : space.at_most(terms, total);
        }
        std::set<std::vector<double>> expected;
        for (std::int64_t code = 0; code < std::int64_t{8} * 2 * 5 * 5 * 3; ++code) {
            std::vector<double> values;
            for (std::int64_t i = 0, rest = code; i < 5; rest /= space[i++].count()) {
                values.push_back(space[i].value_at(rest % space[i].count()));
            }
            if (const Point point(space, values); space.allows(point)) expected.insert(point.values());
        }
        std::set<std::vector<double>> found;
        std::size_t given = 0;
        detail::Enumeration enumeration(space, random);
        while (!enumeration.ended()) {
            const std::optional<Point> point = enumeration.next();
            if (!point || !space.allows(*point)) continue;
            found.insert(point->values());
            ++given;
        }
        CAPTURE(system);
        REQUIRE(enumeration.complete());
        REQUIRE(given == expected.size());
        REQUIRE((found == expected));
    }
}

TEST_CASE("Enumeration is never complete where a continuous parameter is active") {
    using namespace sonde;
    detail::Enumeration enumeration(Space{boolean("on"), real("x", 0, 1).only_if("on", true)}, Random(1));
    while (!enumeration.ended()) enumeration.next();
    CHECK_FALSE(enumeration.complete());
}

#include <sonde/space/settings.hpp>
#include <sstream>

#include "support/refusal.hpp"

namespace {

sonde::Space tuning_space() {
    using namespace sonde;
    return {real("rate", 1e-5, 1, log_scale), categorical("model", {"linear", "tree"}),
            boolean("prune").only_if("model", {"tree"}), integer("depth", 1, 5).only_if("prune", true)};
}

}  // namespace

TEST_CASE("A space is refused if its names or conditions make no sense") {
    using namespace sonde;
    check_refused([] { return Space{real("a", 0, 1), boolean("a")}; }, {"\"a\"", "twice"});
    check_refused([] { return Space(std::vector<Parameter>{}); }, {"0 parameters"});
    check_refused([] { return Space{{0, 1}, {3, 2}}; }, {"\"x1\"", "3 to 2"});
    check_refused([] { return Space::box(0, 0, 1); }, {"size", "0"});
    check_refused([] { return Space{boolean("a").only_if("b", true), boolean("b")}; }, {"\"b\"", "before"});
    check_refused([] { return Space{real("a", 0, 1), boolean("b").only_if("a", true)}; }, {"categorical or boolean"});
    check_refused([] { return Space{boolean("a"), boolean("b").only_if("a", {"yes"})}; }, {"\"yes\"", "false, true"});
}

TEST_CASE("A point is read by position or by name") {
    const sonde::Point x(tuning_space(), {0.01, 1, 1, 4});
    CHECK(x[0] == 0.01);
    CHECK(x["model"] == 1);
    CHECK(x.label("model") == "tree");
    CHECK(x.integer("depth") == 4);
    CHECK(x.unit(0) == Approx(0.6));
    CHECK(x.vector()[3] == 4);
    CHECK((std::ostringstream() << x).str() == "rate = 0.01, model = tree, prune = true, depth = 4");
    check_refused([&] { return x["rat"]; }, {"\"rat\"", "\"rate\", \"model\""});
    check_refused([&] { return x[4]; }, {"no parameter 4"});
    check_refused([&] { return x.integer("rate"); }, {"\"rate\"", "whole"});
}

TEST_CASE("Points that differ only in inactive values are one point, whatever their source") {
    const sonde::Space space = tuning_space();
    const sonde::Point a(space, {0.5, 0, 1, 5});
    const sonde::Point b(space, {0.5, 0, 0, std::nan("")});
    CHECK_FALSE(a.active("depth"));
    CHECK(a == b);
    CHECK(a.fingerprint() == b.fingerprint());
    CHECK(a["depth"] == 3);
    for (std::int64_t key = 0; key < 20; ++key) {
        const sonde::Point lazy(space, std::make_shared<sonde::detail::UniformCoordinates>(0, key));
        const sonde::Point stored(space, lazy.values());
        CHECK(lazy == stored);
        CHECK(lazy.fingerprint() == stored.fingerprint());
        CHECK(lazy != a);
    }
}

TEST_CASE("Settings are checked against the space, and never clipped") {
    using sonde::Settings;
    const sonde::Space space = tuning_space();
    const auto named = [&](std::initializer_list<sonde::Setting> list) { return Settings(list).in(space); };
    CHECK(named({{"model", "tree"}, {"prune", true}, {"depth", 2}, {"rate", 1}}) == Settings{1, 1, 1, 2}.in(space));
    CHECK(named({{"rate", 1}, {"model", "linear"}}) == Settings(Eigen::Vector4d(1, 0, 0, 1)).in(space));
    check_refused([&] { return Settings{1.5, 0, 0, 1}.in(space); }, {"\"rate\" is 1.5", "1e-05 to 1"});
    check_refused([&] { return Settings{1, 1, 1, 2.5}.in(space); }, {"\"depth\" is 2.5"});
    check_refused([&] { return Settings{1, 1}.in(space); }, {"2 values", "needs 4"});
    check_refused([&] { return named({{"rate", 1}, {"model", "tree"}}); }, {"\"prune\" is missing"});
    check_refused([&] { return named({{"rate", 1}, {"model", "bush"}}); }, {"\"bush\"", "linear, tree"});
    check_refused([&] { return named({{"rate", 1}, {"rate", 1}}); }, {"twice"});

    const sonde::Space reordered{sonde::categorical("model", {"tree", "linear"}), sonde::real("rate", 0, 2)};
    CHECK(Settings(named({{"rate", 1}, {"model", "linear"}})).in(reordered).values() == std::vector{1.0, 1.0});
}

TEST_CASE("A point among a trillion parameters is computed on demand") {
    const sonde::Space space = sonde::Space::box(1'000'000'000'000, -1, 1);
    const auto point = [&](std::int64_t key) {
        return sonde::Point(space, std::make_shared<sonde::detail::UniformCoordinates>(0, key));
    };
    CHECK(space.huge());
    CHECK(space.name(123) == "x123");
    CHECK(point(0)["x999999999999"] == point(0)[999'999'999'999]);
    CHECK_FALSE(space.find("x007"));
    CHECK(point(0) == point(0));
    CHECK(point(0) != point(1));
    CHECK((std::ostringstream() << point(0)).str().size() < 300);
    check_refused([&] { return point(0).vector(); }, {"10000000", "x[i]"});
    check_refused([&] { return space.at_most({{"x0", 1}}, 0); }, {"100000"});
}

TEST_CASE("A huge box of zero width has one point, whatever its recipe") {
    const auto drawn = [](double low, double high, std::int64_t key) {
        return sonde::Point(sonde::Space::box(1'000'000'000, low, high),
                            std::make_shared<sonde::detail::UniformCoordinates>(1, key));
    };
    CHECK(drawn(2, 2, 0) == drawn(2, 2, 1));
    CHECK(drawn(2, 2, 0).fingerprint() == drawn(2, 2, 1).fingerprint());
    CHECK_FALSE(drawn(2, 2, 0) == drawn(3, 3, 0));
    CHECK_FALSE(drawn(2, 3, 0) == drawn(2, 2, 0));
    CHECK_FALSE(drawn(2, 3, 0) == drawn(2, 3, 1));
}

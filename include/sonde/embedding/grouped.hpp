// Points of a space of any size that a few numbers set: ranges of parameters, each of which moves as one.
#pragma once

#include <sonde/numerics/random.hpp>
#include <sonde/space/point.hpp>
#include <vector>

namespace sonde {

// The parameters from `first` up to `last`, which is left out.
struct IndexRange {
    std::int64_t first = 0;
    std::int64_t last = 0;

    [[nodiscard]] std::int64_t size() const { return last - first; }
    [[nodiscard]] bool holds(std::int64_t i) const { return i >= first && i < last; }
    bool operator==(const IndexRange&) const = default;
};

// A parameter takes the unit coordinate of the first range that holds it, or 0.5 if none does. A random half of the
// parameters take it mirrored, so that a range is a random direction and not the diagonal.
class GroupedCoordinates final : public Coordinates {
public:
    static constexpr const char* kind = "groups";

    // `range_units` has one number a range.
    GroupedCoordinates(std::int64_t mirror_seed, std::vector<IndexRange> all_ranges, std::vector<double> range_units)
        : seed(mirror_seed), ranges(std::move(all_ranges)), units(std::move(range_units)) {}

    // Null for a point of another kind.
    static const GroupedCoordinates* of(const Point& point) {
        return dynamic_cast<const GroupedCoordinates*>(point.coordinates().get());
    }

    // Its own inverse.
    static double mirror(std::int64_t seed, std::int64_t i, double unit) {
        return (Random(seed).stream(i).bits() & 1U) != 0 ? 1 - unit : unit;
    }

    // Before mirroring.
    [[nodiscard]] double unit(std::int64_t i) const {
        for (std::size_t k = 0; k < ranges.size(); ++k)
            if (ranges[k].holds(i)) return units[k];
        return 0.5;
    }

    [[nodiscard]] double value(const Parameter& parameter, std::int64_t i) const override {
        return parameter.from_unit(mirror(seed, i, unit(i)));
    }

    [[nodiscard]] Recipe recipe() const override {
        Recipe made{kind, {seed}, units};
        for (const IndexRange& range : ranges) {
            made.integers.push_back(range.first);
            made.integers.push_back(range.last);
        }
        return made;
    }

    const std::int64_t seed;
    const std::vector<IndexRange> ranges;
    const std::vector<double> units;
};

}  // namespace sonde

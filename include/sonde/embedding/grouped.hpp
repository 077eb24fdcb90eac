// Points of a space of any size that are set by a few numbers: ranges of indices, each with one unit coordinate.
#pragma once

#include <algorithm>
#include <sonde/numerics/random.hpp>
#include <sonde/space/point.hpp>
#include <vector>

namespace sonde {

// How the parameters of a space fall into groups. Each belongs to one, and follows it upright or mirrored.
struct Grouping {
    std::int64_t seed = 0;
    std::int64_t groups = 1;  // a power of two; doubling it splits each group in two

    [[nodiscard]] std::int64_t group(std::int64_t i) const {
        // Each run of `groups` parameters is dealt out evenly, and in an order that refines the coarser deals.
        std::int64_t group = 0;
        for (std::int64_t bit = 1; bit < groups; bit *= 2) {
            const auto flip = Random(seed).stream(bit).stream(i / (2 * bit) * bit + group).bits() & 1U;
            group += ((i / bit) % 2 == static_cast<std::int64_t>(flip)) ? bit : 0;
        }
        return group;
    }
    [[nodiscard]] bool mirrored(std::int64_t i) const { return (Random(seed).stream(0).stream(i).bits() & 1U) != 0; }

    bool operator==(const Grouping&) const = default;
};

// The parameters from `first` up to `last`, which is left out.
struct IndexRange {
    std::int64_t first = 0;
    std::int64_t last = 0;

    [[nodiscard]] std::int64_t size() const { return last - first; }
    bool operator==(const IndexRange&) const = default;
};

// A parameter in one of `ranges` takes that range's unit coordinate, and any other its group's.
class GroupedCoordinates final : public Coordinates {
public:
    static constexpr const char* kind = "groups";

    // `all_units` has one number a range, then one a group.
    GroupedCoordinates(std::vector<IndexRange> all_ranges, Grouping rest, std::vector<double> all_units)
        : ranges(std::move(all_ranges)), grouping(rest), units(std::move(all_units)) {}

    static const GroupedCoordinates* of(const Point& point) {
        return dynamic_cast<const GroupedCoordinates*>(point.coordinates().get());
    }

    [[nodiscard]] double value(const Parameter& parameter, std::int64_t i) const override {
        for (std::size_t k = 0; k < ranges.size(); ++k) {
            if (i < ranges[k].first || i >= ranges[k].last) continue;
            return parameter.from_unit(ranges[k].size() > 1 && grouping.mirrored(i) ? 1 - units[k] : units[k]);
        }
        const double unit = units[ranges.size() + static_cast<std::size_t>(grouping.group(i))];
        return parameter.from_unit(grouping.mirrored(i) ? 1 - unit : unit);
    }

    [[nodiscard]] Recipe recipe() const override {
        Recipe made{kind, {grouping.seed, grouping.groups}, units};
        for (const IndexRange& range : ranges) made.integers.insert(made.integers.end(), {range.first, range.last});
        return made;
    }

    const std::vector<IndexRange> ranges;
    const Grouping grouping;
    const std::vector<double> units;
};

}  // namespace sonde

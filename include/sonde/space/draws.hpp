// Random points with no regard to rules: uniform ones, and ones with the patterns that rules tend to ask for.
#pragma once

#include <array>
#include <sonde/space/unit_cube.hpp>

namespace sonde::detail {

inline bool coin(Random& random) { return random.below(2) == 0; }

// Keeps a random few of the indices or, with `complement`, all but a few; at least one. That number is log-uniform, so
// that 2 of 100 is not rare.
inline void keep_some(std::vector<std::int64_t>& indices, Random& random, bool complement = false) {
    const auto count = static_cast<std::size_t>(std::pow(static_cast<double>(indices.size() + 1), random.uniform()));
    const std::size_t kept = complement ? indices.size() + 1 - count : count;
    while (indices.size() > (std::max)(kept, std::size_t{1})) {
        indices[random.bits() % indices.size()] = indices.back();
        indices.pop_back();
    }
}

inline std::vector<double> uniform_values(const Space& space, Random& random) {
    std::vector<double> values(static_cast<std::size_t>(space.size()));
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = space[static_cast<std::int64_t>(i)].from_unit(random.uniform());
    }
    return values;
}

inline Point uniform_draw(const Space& space, Random& random) {
    return unchecked_point(space, uniform_values(space, random));
}

// A point that meets the linear constraints but for rounding. Projections pile up on the faces of the polytope, so it
// is a random convex combination of a few.
inline Point polytope_draw(const Space& space, Random& random) {
    constexpr std::int64_t most_projections = 6;
    const Point point = uniform_draw(space, random);
    const std::vector<std::int64_t> movable = movable_parameters(point, true);
    std::vector<double> mean = point.values();
    double total = 0;
    for (std::int64_t left = 1 + random.below(most_projections); left > 0; --left) {
        std::vector<double> values = uniform_values(space, random);
        project(point, movable, values);
        const double weight = -std::log(1 - random.uniform());
        total += weight;
        for (const std::int64_t i : movable) {
            const auto k = static_cast<std::size_t>(i);
            mean[k] = std::lerp(mean[k], values[k], weight / total);
        }
    }
    return nearest_point(space, std::move(mean));
}

// Parameters that a rule may treat together, in order: all of them, those with one range, or a run of neighbours.
inline std::vector<std::int64_t> random_group(const Space& space, Random& random) {
    enum class Group { all, alike, neighbours, count };
    const auto group = static_cast<Group>(random.below(static_cast<std::int64_t>(Group::count)));
    const std::int64_t one = random.below(space.size());
    const std::int64_t other = random.below(space.size());
    std::vector<std::int64_t> members;
    for (std::int64_t i = 0; i < space.size(); ++i) {
        if (group == Group::alike && (space[i].low() != space[one].low() || space[i].high() != space[one].high()))
            continue;
        if (group == Group::neighbours && (i < (std::min)(one, other) || i > (std::max)(one, other))) continue;
        members.push_back(i);
    }
    return members;
}

// Makes the group ascend or descend. Half the time it is spread more evenly, which parts ties and widens gaps.
inline void sort_group(const Space& space, const std::vector<std::int64_t>& group, std::vector<double>& values,
                       Random& random) {
    // Running sums of exponential gaps, scaled by their total, are sorted uniform numbers.
    std::vector<double> sums(group.size() + 1);
    double total = 0;
    for (double& sum : sums) sum = total -= std::log(1 - random.uniform());
    const double evenness = coin(random) ? 0 : random.uniform();
    const bool ascending = coin(random);
    for (std::size_t k = 0; k < group.size(); ++k) {
        const double even = (static_cast<double>(k) + 0.5) / static_cast<double>(group.size());
        const double unit = std::lerp(sums[k] / total, even, evenness);
        values[static_cast<std::size_t>(group[k])] = space[group[k]].from_unit(ascending ? unit : 1 - unit);
    }
}

// Puts a few of the group, or all but a few, on a special value. Now and then they only shrink towards it.
inline void pin_group(const Space& space, std::vector<std::int64_t> group, std::vector<double>& values,
                      Random& random) {
    constexpr double shrinking_share = 0.25;
    keep_some(group, random, coin(random));
    const double shared = values[static_cast<std::size_t>(group[random.bits() % group.size()])];
    const double scale = random.uniform() < shrinking_share ? random.uniform() : 0;
    const std::uint64_t choice = random.bits();
    for (const std::int64_t i : group) {
        const Parameter& parameter = space[i];
        const std::array special{0.0, parameter.low(), parameter.high(), parameter.from_unit(0.5), shared};
        double& value = values[static_cast<std::size_t>(i)];
        value = std::lerp(parameter.nearest(special[choice % special.size()]), value, scale);
    }
}

// A uniform draw with one pattern laid over it, or more.
inline Point patterned_draw(const Space& space, Random& random) {
    constexpr double sorted_share = 0.3;
    constexpr double chance_of_another = 0.3;
    std::vector<double> values = uniform_values(space, random);
    do {
        std::vector<std::int64_t> group = random_group(space, random);
        if (random.uniform() < sorted_share) {
            sort_group(space, group, values, random);
        } else {
            pin_group(space, std::move(group), values, random);
        }
    } while (random.uniform() < chance_of_another);
    return nearest_point(space, std::move(values));
}

}  // namespace sonde::detail

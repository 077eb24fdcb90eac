// A chart with one coordinate for each range of parameters: single axes that matter, or random directions.
#pragma once

#include <sonde/embedding/grouped.hpp>
#include <sonde/model/chart.hpp>

namespace sonde::detail {

class RangeChart final : public Chart {
public:
    // Where ranges overlap, the first counts.
    RangeChart(Space space, std::int64_t seed, std::vector<IndexRange> ranges)
        : space_(std::move(space)), seed_(seed), ranges_(std::move(ranges)) {}

    [[nodiscard]] Domain domain() const override {
        Domain domain = Domain::unit_cube(std::ssize(ranges_));
        for (std::size_t k = 0; k < ranges_.size(); ++k) {
            const Parameter& parameter = space_[ranges_[k].first];
            if (ranges_[k].size() == 1 && parameter.count() > 0) domain.discrete[k] = &parameter;
        }
        return domain;
    }

    [[nodiscard]] Point point(const Vector& x) const override {
        return {space_, std::make_shared<GroupedCoordinates>(coordinates(x))};
    }

    [[nodiscard]] std::optional<Vector> locate(const Point& point) const override {
        const GroupedCoordinates* source = GroupedCoordinates::of(point);
        if (source == nullptr || source->seed != seed_) return std::nullopt;
        Vector x(std::ssize(ranges_));
        for (Index k = 0; k < x.size(); ++k) x[k] = upright(k, source->unit(representative(k)));
        // Both are step functions of the index, so they are equal if they are equal where each step begins.
        const GroupedCoordinates here = coordinates(x);
        for (const GroupedCoordinates* one : {&here, source})
            for (const IndexRange& step : one->ranges)
                for (const std::int64_t i : {step.first, step.last})
                    if (std::abs(here.unit(i) - source->unit(i)) > 1e-15) return std::nullopt;
        return x;
    }

    // The first parameter of range k that no earlier range holds.
    [[nodiscard]] std::int64_t representative(Index k) const {
        std::int64_t i = range(k).first;
        for (Index earlier = 0; earlier < k; ++earlier) {
            if (!range(earlier).holds(i)) continue;
            i = range(earlier).last;
            earlier = -1;
        }
        return i;
    }

private:
    [[nodiscard]] const IndexRange& range(Index k) const { return ranges_[static_cast<std::size_t>(k)]; }

    // A single axis keeps its own orientation, which its discrete values rely on.
    [[nodiscard]] double upright(Index k, double unit) const {
        return range(k).size() == 1 ? GroupedCoordinates::mirror(seed_, range(k).first, unit) : unit;
    }

    [[nodiscard]] GroupedCoordinates coordinates(const Vector& x) const {
        std::vector<double> units;
        for (Index k = 0; k < x.size(); ++k) units.push_back(upright(k, x[k]));
        return {seed_, ranges_, std::move(units)};
    }

    Space space_;
    std::int64_t seed_;
    std::vector<IndexRange> ranges_;
};

}  // namespace sonde::detail

// Values of some parameters that the user can't choose, such as the weather.
#pragma once

#include <sonde/space/draws.hpp>
#include <sonde/space/named.hpp>

namespace sonde::detail {

class Given {
public:
    Given() = default;

    // Refuses a value that its parameter doesn't take.
    Given(const Space& space, const std::vector<Setting>& conditions) : Given(space, by_index(conditions, space)) {}

    Given(Space space, ByIndex values) : space_(std::move(space)), values_(std::move(values)), pinned_(space_) {
        if (empty()) return;
        if (space_.large_box())
            refuse({"conditions can't be given in a box of over ", Space::listed_limit, ": list its parameters"});
        pinned_ = space_.pinned(values_);
        for (auto& [i, value] : values_) value = pinned_[i].low();
    }

    [[nodiscard]] bool empty() const { return values_.empty(); }
    [[nodiscard]] const ByIndex& values() const { return values_; }
    // The space with only the other parameters left to choose.
    [[nodiscard]] const Space& pinned_space() const { return pinned_; }

    // With each fidelity parameter that is not given at its upper bound.
    [[nodiscard]] Given at_full_fidelity() const {
        if (space_.fidelities().empty()) return *this;
        ByIndex all = values_;
        for (const std::int64_t i : space_.fidelities()) all.emplace(i, space_[i].high());
        return {space_, std::move(all)};
    }

    [[nodiscard]] bool met_by(const Point& point) const {
        const auto met = [&](const auto& one) { return !point.active(one.first) || point[one.first] == one.second; };
        return std::ranges::all_of(values_, met);
    }

    // The point with the given values, and the others moved onto the linear constraints. Empty if it is not allowed.
    [[nodiscard]] std::optional<Point> imposed_on(const Point& point) const {
        if (empty()) return point;
        const std::optional<Point> moved = onto_linear_constraints(nearest_point(pinned_, point.values()));
        if (!moved) return std::nullopt;
        Point whole(space_, moved->values());
        return space_.allows(whole) ? std::optional(std::move(whole)) : std::nullopt;
    }

private:
    Space space_;
    ByIndex values_;
    Space pinned_;
};

}  // namespace sonde::detail

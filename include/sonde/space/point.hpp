// One setting of every parameter of a space, in the user's units.
#pragma once

#include <Eigen/Core>
#include <bit>
#include <ostream>
#include <sonde/space/coordinates.hpp>
#include <sonde/space/space.hpp>

namespace sonde {

// Immutable and cheap to copy. An inactive parameter reads as the middle of its range.
class Point {
public:
    // The most values that vector() and values() will produce.
    static constexpr std::int64_t vector_limit = 10'000'000;

    Point() = default;

    Point(Space space, std::shared_ptr<const Coordinates> coordinates)
        : space_(std::move(space)), coordinates_(std::move(coordinates)) {
        if (!coordinates_) detail::refuse({"the coordinates of a point are null: it needs a source"});
    }

    // Refuses a value that its parameter doesn't take. Those of inactive parameters are ignored.
    Point(Space space, std::vector<double> values) : space_(std::move(space)) {
        require_size(values);
        const auto given = [&](std::int64_t i) -> double& { return values[static_cast<std::size_t>(i)]; };
        for (std::int64_t i = 0; i < size(); ++i) {
            const Parameter& parameter = space_[i];
            if (space_.conditional() && !space_.active(i, given)) given(i) = parameter.from_unit(0.5);
            if (!parameter.takes(given(i))) refuse_value(i, given(i));
            given(i) = parameter.nearest(given(i));
        }
        coordinates_ = std::make_shared<detail::StoredCoordinates>(std::move(values));
    }
    Point(Space space, std::initializer_list<double> values) : Point(std::move(space), std::vector<double>(values)) {}

    // What was really run, which the space need not hold: any finite numbers, and `other_labels` by parameter.
    static Point as_run(Space space, std::vector<double> values,
                        std::map<std::int64_t, std::string> other_labels = {}) {
        Point point;
        point.space_ = std::move(space);
        point.require_size(values);
        const auto given = [&](std::int64_t i) -> double& { return values[static_cast<std::size_t>(i)]; };
        for (const auto& [i, label] : other_labels) values.at(static_cast<std::size_t>(i)) = stand_in(label);
        Stray stray{.labels = std::move(other_labels)};
        bool held = true;
        for (std::int64_t i = 0; i < point.size(); ++i) {
            const Parameter& parameter = point.space_[i];
            if (!point.space_.active(i, given)) given(i) = parameter.from_unit(0.5);
            if (parameter.takes(given(i))) {
                given(i) = parameter.nearest(given(i));
                continue;
            }
            if (parameter.unordered() ? !stray.labels.contains(i) : !std::isfinite(given(i)))
                point.refuse_value(i, given(i));
            held = false;
            stray.in_bounds = stray.in_bounds && given(i) >= parameter.low() && given(i) <= parameter.high();
        }
        point.coordinates_ = std::make_shared<detail::StoredCoordinates>(std::move(values));
        if (!held) point.stray_ = std::make_shared<const Stray>(std::move(stray));
        return point;
    }

    // Whether each value is one that its parameter takes; and whether each is at least between its bounds, or one of
    // its labels. Both hold for every point that Sonde suggests.
    bool on_grid() const { return stray_ == nullptr; }
    bool in_bounds() const { return on_grid() || stray_->in_bounds; }

    // Whether each fidelity parameter is at its upper bound.
    bool full_fidelity() const {
        bool full = true;
        for (const std::int64_t i : space_.fidelities()) full = full && source(i) >= space_[i].high();
        return full;
    }

    const Space& space() const { return space_; }
    const std::shared_ptr<const Coordinates>& coordinates() const { return coordinates_; }
    std::int64_t size() const { return space_.size(); }

    // The value, or a label's index.
    double operator[](std::integral auto index) const {
        const auto i = static_cast<std::int64_t>(index);
        return active(i) ? source(i) : space_[i].from_unit(0.5);
    }
    double operator[](std::string_view name) const { return (*this)[space_.index(name)]; }

    double unit(std::int64_t i) const { return space_[i].unit_of((*this)[i]); }

    bool active(std::int64_t i) const {
        return space_[i].parent().empty() || space_.active(i, [&](std::int64_t parent) { return source(parent); });
    }
    bool active(std::string_view name) const { return active(space_.index(name)); }

    std::int64_t integer(std::int64_t i) const {
        const double value = (*this)[i];
        if (space_[i].count() == 0 || value != std::floor(value) || std::abs(value) >= 0x1p63) {
            detail::refuse({"parameter ", detail::in_quotes(space_.name(i)), " is ", value,
                            ": integer() reads only parameters that take whole numbers"});
        }
        return static_cast<std::int64_t>(value);
    }
    std::int64_t integer(std::string_view name) const { return integer(space_.index(name)); }

    // The label of a categorical or boolean parameter; any other's value as text.
    std::string label(std::int64_t i) const {
        return stray_ && stray_->labels.contains(i) && active(i) ? stray_->labels.at(i) : space_[i].text((*this)[i]);
    }
    std::string label(std::string_view name) const { return label(space_.index(name)); }

    std::vector<double> values() const { return whole<std::vector<double>>(); }
    template <class Vector = Eigen::VectorXd>  // a template, so that only its callers pay for compiling Eigen's
    Vector vector() const {
        return whole<Vector>();
    }

    // Equal for equal points.
    std::uint64_t fingerprint() const {
        Random hash;
        const auto absorb = [&](double value) { hash = hash.stream(std::bit_cast<std::int64_t>(value + 0.0)); };
        if (only_point_of_huge_box()) {
            absorb(space_[0].low());
        } else if (space_.huge()) {
            const Recipe recipe = coordinates_->recipe();
            for (const std::int64_t number : recipe.integers) hash = hash.stream(number);
            for (const double number : recipe.reals) absorb(number);
        } else {
            for (std::int64_t i = 0; i < size(); ++i) absorb((*this)[i]);
        }
        return hash.bits();
    }

    // By value, or by recipe in a huge space that has more than one point.
    bool operator==(const Point& other) const {
        if (size() != other.size()) return false;
        if (only_point_of_huge_box() || other.only_point_of_huge_box()) return space_.matches(other.space_);
        if (space_.huge()) return coordinates_->recipe() == other.coordinates_->recipe();
        for (std::int64_t i = 0; i < size(); ++i) {
            if ((*this)[i] != other[i]) return false;
        }
        return true;
    }

private:
    struct Stray {
        bool in_bounds = true;
        std::map<std::int64_t, std::string> labels{};
    };

    // The value of a label that its parameter doesn't have: below every index, and its own.
    static double stand_in(std::string_view label) {
        Random hash;
        for (const char c : label) hash = hash.stream(static_cast<unsigned char>(c));
        return -0.5 - hash.uniform() / 2;
    }

    void require_size(const std::vector<double>& values) const {
        if (std::ssize(values) == size()) return;
        detail::refuse({"the point has ", values.size(), " values: the space needs ", size()});
    }

    [[noreturn]] void refuse_value(std::int64_t i, double value) const {
        detail::refuse(
            {"parameter ", detail::in_quotes(space_.name(i)), " is ", value, ": it takes ", space_[i].domain()});
    }

    bool only_point_of_huge_box() const { return space_.huge() && space_[0].count() == 1; }

    double source(std::int64_t i) const { return coordinates_->value(space_[i], i); }

    template <class Vector>
    Vector whole() const {
        if (size() > vector_limit) {
            detail::refuse({"the point has ", size(), " values, and a vector of it may have ", vector_limit,
                            ": take a sonde::Point and read x[i]"});
        }
        Vector all(static_cast<decltype(Vector().size())>(size()));
        for (std::int64_t i = 0; i < size(); ++i) all.data()[i] = (*this)[i];
        return all;
    }

    Space space_;
    std::shared_ptr<const Coordinates> coordinates_;
    std::shared_ptr<const Stray> stray_;  // null if it is on the grid
};

namespace detail {

// For values that their parameters are known to take. Checking them is most of the cost of a point.
SONDE_OUTLINE inline Point unchecked_point(const Space& space, std::vector<double> values) {
    if (space.conditional()) return {space, std::move(values)};  // which resets the inactive values
    return {space, std::make_shared<StoredCoordinates>(std::move(values))};
}

inline constexpr std::int64_t shown_limit = 64;

// The active parameters that a printout shows: all of them or, past the limit, the first few.
inline std::vector<std::int64_t> shown_parameters(const Point& point) {
    std::vector<std::int64_t> shown;
    for (std::int64_t i = 0; i < (point.size() <= shown_limit ? point.size() : 8); ++i) {
        if (point.active(i)) shown.push_back(i);
    }
    return shown;
}

inline std::string text(const Point& point) {
    const std::vector<std::int64_t> shown = shown_parameters(point);
    std::string all;
    for (const std::int64_t i : shown)
        all = joined({all, all.empty() ? "" : ", ", point.space().name(i), " = ", point.label(i)});
    return point.size() <= shown_limit ? all : joined({all, ", ... (", point.size(), " parameters)"});
}

}  // namespace detail

inline std::ostream& operator<<(std::ostream& out, const Point& point) { return out << detail::text(point); }

}  // namespace sonde

// A point as the user writes it, by position or by name, before it is checked against a space.
#pragma once

#include <sonde/space/named.hpp>

namespace sonde {

// It holds the way to read it, so that a program compiles only the ways that it uses.
class Settings {
public:
    Settings(std::initializer_list<double> values) : Settings(std::vector<double>(values)) {}
    Settings(std::vector<double> values)
        : read_([held = std::move(values)](const Space& space) { return detail::required_in_space({space, held}); }) {}
    Settings(std::initializer_list<Setting> named) : Settings(std::vector<Setting>(named)) {}
    Settings(std::vector<Setting> named)
        : read_([held = std::move(named)](const Space& space) {
              return detail::required_in_space(detail::named_point(held, space));
          }) {}
    Settings(Point point)
        : read_([held = std::move(point)](const Space& space) {
              const Point moved = detail::carried_over(held, space);
              return detail::required_in_space(space.large_box() || !moved.on_grid() ? moved
                                                                                     : Point(space, moved.values()));
          }) {}

    template <class Vector>
    Settings(const Eigen::DenseBase<Vector>& values) : Settings(listed(values)) {}

    // A point that was really run, and so is no typo: it is taken even off the grid or outside the space.
    static Settings as_run(Point point) {
        Settings made(std::vector<double>{});
        made.read_ = [held = std::move(point)](const Space& space) { return detail::carried_over(held, space); };
        return made;
    }

    // Refuses, and never clips, what `space` doesn't hold or allow. A point of another space is read by name.
    Point in(const Space& space) const { return read_(space); }

private:
    template <class Vector>
    static std::vector<double> listed(const Eigen::DenseBase<Vector>& values) {
        std::vector<double> list;
        for (Eigen::Index i = 0; i < values.size(); ++i) list.push_back(values(i));
        return list;
    }

    std::function<Point(const Space&)> read_;
};

}  // namespace sonde

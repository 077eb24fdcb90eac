// What GaussianProcess requires of its arguments, and the errors that say so.
#pragma once

#include <initializer_list>
#include <sonde/gp/fit.hpp>
#include <string>
#include <vector>

namespace sonde::detail {

// The factor of this many takes 5 GB, and fitting twice that.
inline constexpr Index observation_limit = 25'000;

// A vector argument. Eigen alone would read {3, 1} as three uninitialized numbers.
struct Numbers {
    // NOLINTBEGIN(*-explicit-*)
    Numbers(std::initializer_list<double> list) : Numbers(std::vector<double>(list)) {}
    Numbers(const std::vector<double>& list) : all(std::ssize(list)) { std::ranges::copy(list, all.data()); }
    template <class Derived>
    Numbers(const Eigen::DenseBase<Derived>& list) : all(list.reshaped()) {
        if (list.rows() > 1 && list.cols() > 1)
            refuse({"a ", list.rows(), " by ", list.cols(),
                    " matrix was given for a vector: it must have one row or one column"});
    }
    // NOLINTEND(*-explicit-*)

    Vector all;
};

inline void require_not_negative(std::int64_t count, const std::string& name) {
    if (count < 0) refuse({name, " is ", count, ": it must be at least 0"});
}

template <class Dense>
void require_finite(const Dense& numbers, const std::string& name) {
    for (Index i = 0; i < numbers.size(); ++i) {
        if (!(std::abs(numbers.data()[i]) <= largest_number))
            refuse({"row ", i % numbers.rows(), " of ", name, " has ", numbers.data()[i],
                    ": every number must be finite, and within 1e100 of zero"});
    }
}

// For a matrix of `rows` by `columns` that the model would have to hold.
inline void require_room(Index rows, Index columns, const std::string& what) {
    const double numbers = static_cast<double>(rows) * static_cast<double>(columns);
    if (numbers > static_cast<double>(observation_limit * observation_limit))
        refuse({what, " would take a matrix of ", rows, " by ", columns, ", or ", std::round(numbers * 8e-9),
                " GB of memory: the limit is the size of ", observation_limit, " by ", observation_limit});
}

inline void require_points(const Matrix& points, const std::string& name) {
    if (points.cols() == 0) refuse({name, " has no coordinates: a point needs at least one"});
    require_finite(points, name);
}

inline void require_observations(const Matrix& x, const Vector& y, const Vector& known_noise) {
    const auto require_one_a_row = [&](const Vector& numbers, const std::string& name) {
        if (numbers.size() != x.rows())
            refuse(
                {"X has ", x.rows(), " rows, but ", name, " has ", numbers.size(), ": each needs one an observation"});
    };
    require_room(x.rows(), x.rows(), "the observations");
    require_points(x, "X");
    require_one_a_row(y, "y");
    require_finite(y, "y");
    if (known_noise.size() > 0) require_one_a_row(known_noise, "known_noise");
    for (Index i = 0; i < known_noise.size(); ++i) {
        if (!(known_noise[i] >= 0) || std::isinf(known_noise[i]))
            refuse({"row ", i, " of known_noise has ", known_noise[i], ": a variance must be finite and at least 0"});
    }
}

}  // namespace sonde::detail

// A positive number that fitting may choose, and the climb over the logarithms of a list of them.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <sonde/numerics/error.hpp>
#include <sonde/numerics/quasi_newton.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace sonde {

struct Hyperparameter {
    std::string_view name = "hyperparameter";
    double value = 1;
    double typical = value;  // its natural size, which kernels set from the data
    double spread = 0;       // the deviation of a normal prior on log(value / typical); 0 for no prior
    double least = 1e-3;     // the default bounds, as multiples of `typical`
    double most = 1e3;
    bool fixed = false;
    std::optional<std::pair<double, double>> bounds = {};

    // Fitting leaves it at `to`.
    void fix(double to) {
        if (!(to >= 0) || std::isinf(to)) refuse({"can't be fixed at ", to});
        value = to;
        fixed = true;
    }

    // Fitting keeps it within [low, high].
    void bound(double low, double high) {
        if (!(low > 0 && low <= high) || std::isinf(high)) refuse({"can't be bounded to [", low, ", ", high, "]"});
        bounds = {low, high};
        fixed = false;
    }

    // The least and the most that fitting may choose.
    [[nodiscard]] std::pair<double, double> range() const {
        return bounds.value_or(std::pair{least * typical, most * typical});
    }

    void require_positive() const {
        if (!(value > 0) || std::isinf(value)) refuse({"is ", value});
    }

private:
    [[noreturn]] void refuse(detail::Pieces problem) const {
        detail::refuse({name, " ", detail::joined(problem), ": it must be positive and finite, with bounds in order"});
    }
};

using Hyperparameters = std::vector<Hyperparameter*>;

// Returns a criterion at the hyperparameters' present values, and writes its derivatives by their logarithms.
using Criterion = std::function<double(double* gradient)>;

// Leaves `all` at the best values found, and returns the criterion plus the log prior there.
inline double tune(const Hyperparameters& all, const Criterion& criterion, const Climb& limits) {
    const auto size = static_cast<Index>(all.size());
    const auto at = [&](Index i) -> Hyperparameter& { return *all[static_cast<std::size_t>(i)]; };
    Box box{Vector(size), Vector(size)};
    Vector logs(size);
    for (Index i = 0; i < size; ++i) {
        const Hyperparameter& one = at(i);
        const auto [low, high] = one.range();
        box.low[i] = one.fixed ? 0 : std::log(low / one.typical);
        box.high[i] = one.fixed ? 0 : std::log(high / one.typical);
        logs[i] = one.fixed ? 0 : std::log(one.value / one.typical);
    }
    const auto assign = [&](const Vector& x) {
        for (Index i = 0; i < size; ++i) {
            Hyperparameter& one = at(i);
            if (one.fixed) continue;
            one.value = one.typical * std::exp(x[i]);
            if (one.bounds) one.value = std::clamp(one.value, one.bounds->first, one.bounds->second);
        }
    };
    const auto with_prior = [&](const Vector& x, Vector& gradient) {
        assign(x);
        double value = criterion(gradient.data());
        for (Index i = 0; i < size; ++i) {
            if (at(i).fixed) gradient[i] = 0;
            if (at(i).spread == 0) continue;
            const double pull = x[i] / (at(i).spread * at(i).spread);
            value -= pull * x[i] / 2;
            gradient[i] -= pull;
        }
        return value;
    };
    const double best = climb(with_prior, box, logs, limits);
    assign(logs);
    return best;
}

}  // namespace sonde

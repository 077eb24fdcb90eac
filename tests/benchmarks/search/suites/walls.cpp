// Problems whose optima lie on and near the walls of the box, as those of a learner's settings often do.
#include "../problems/formulas.hpp"

namespace bench {
namespace {

Entry entry(const char* name, const std::function<Problem(Random&)>& make, double best) {
    return {name, "walls", [=](Random& random) {
                const Problem problem = make(random);
                return walled(problem, Vector(problem.box.size(), best), random);
            }};
}

// Each parameter helps less and less, up to its best value.
Problem saturating(std::size_t dimension, int budget) {
    const auto formula = [](const Vector& x) {
        double sum = 0;
        for (std::size_t i = 0; i < x.size(); ++i) sum += (std::exp(x[i]) - x[i] - 1) / static_cast<double>(1 + i);
        return std::log1p(sum);
    };
    return {cube(dimension, -2, 2), formula, 0, budget};
}

}  // namespace

const std::vector<Entry>& suite() {
    constexpr double tang = -2.903534027771177;
    static const std::vector<Entry> entries = {
        entry(
            "ackley3", [](Random&) { return ackley(3, 60); }, 0),
        entry(
            "rosenbrock3", [](Random&) { return rosenbrock(3, 60); }, 1),
        entry(
            "styblinski4", [](Random&) { return styblinski_tang(4, 80); }, tang),
        entry(
            "ellipsoid4", [](Random& r) { return ellipsoid(4, 60, r); }, 0),
        entry(
            "levy6", [](Random&) { return levy(6, 100); }, 1),
        entry(
            "saturating8", [](Random&) { return saturating(8, 80); }, 0),
    };
    return entries;
}

}  // namespace bench

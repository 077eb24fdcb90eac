// Places two coolers on a plate so that three chips stay as cool as they can. Each trial solves the heat equation on a
// grid, and most of the search is done on a coarse one.
#include <array>
#include <cmath>
#include <iostream>
#include <numbers>
#include <sonde/sonde.hpp>

namespace {

struct Spot {
    double x, y, strength;

    // Spread over about a tenth of the plate.
    [[nodiscard]] double at(double u, double v) const {
        return strength * std::exp(-(std::pow(u - x, 2) + std::pow(v - y, 2)) / 0.02);
    }
};

constexpr std::array chips{Spot{0.2, 0.3, 900}, Spot{0.75, 0.25, 600}, Spot{0.6, 0.8, 1200}};

// Solves -∇²T + cooling T = heat on the unit square with insulated edges, by successive over-relaxation. The value is
// the root mean square of the chips' temperatures, and the cost is the number of cells that were updated, in millions.
sonde::Outcome solve(const sonde::Point& design) {
    const auto cells = static_cast<std::size_t>(design.integer("cells"));
    const double width = 1 / design["cells"], relaxation = 2 / (1 + std::numbers::pi * width);
    const std::array coolers{Spot{design["x1"], design["y1"], 60}, Spot{design["x2"], design["y2"], 30}};
    std::vector<double> heat(cells * cells), cooling(heat.size()), temperature(heat.size());
    for (std::size_t row = 0, k = 0; row < cells; ++row) {
        for (std::size_t column = 0; column < cells; ++column, ++k) {
            const double u = (static_cast<double>(column) + 0.5) * width, v = (static_cast<double>(row) + 0.5) * width;
            for (const Spot& chip : chips) heat[k] += chip.at(u, v) * width * width;
            for (const Spot& cooler : coolers) cooling[k] += cooler.at(u, v) * width * width;
        }
    }
    double updates = 0;
    for (double largest = 1; largest > 1e-7; updates += static_cast<double>(heat.size())) {
        largest = 0;
        for (std::size_t k = 0; k < heat.size(); ++k) {
            double inflow = heat[k], conductance = cooling[k];
            const auto join = [&](std::size_t neighbour) { inflow += temperature[neighbour], ++conductance; };
            if (k % cells > 0) join(k - 1);
            if (k % cells < cells - 1) join(k + 1);
            if (k >= cells) join(k - cells);
            if (k + cells < heat.size()) join(k + cells);
            const double change = inflow / conductance - temperature[k];
            temperature[k] += relaxation * change;
            largest = std::max(largest, std::abs(change));
        }
    }
    double squares = 0, total = 0;
    for (std::size_t k = 0; k < heat.size(); ++k) squares += heat[k] * std::pow(temperature[k], 2), total += heat[k];
    return {.value = std::sqrt(squares / total), .cost = updates / 1e6};
}

}  // namespace

int main() {
    const sonde::Space space{sonde::real("x1", 0, 1), sonde::real("y1", 0, 1), sonde::real("x2", 0, 1),
                             sonde::real("y2", 0, 1), sonde::fidelity(sonde::integer("cells", 8, 48))};
    std::cout << sonde::optimize(solve, space, sonde::minimize, {.cost_limit = 30});
}

// Chooses a method and its own settings together: which iteration solves a Poisson equation in the fewest sweeps?
#include <algorithm>
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>
#include <vector>

// Solves u'' = -1 with u = 0 at both ends, until no residual is above 1e-6.
int sweeps(const sonde::Point& x) {
    const bool jacobi = x.label("method") == "jacobi";
    const double weight = jacobi ? x["damping"] : x["relaxed"] == 1 ? x["omega"] : 1;
    std::vector<double> u(32);
    for (int count = 1; count < 20'000; ++count) {
        const std::vector<double> before = u;
        const std::vector<double>& seen = jacobi ? before : u;
        double worst = 0;
        for (std::size_t i = 1; i + 1 < u.size(); ++i) {
            const double residual = 1 + seen[i - 1] - 2 * seen[i] + seen[i + 1];
            u[i] += weight * residual / 2;
            worst = std::max(worst, std::abs(residual));
        }
        if (worst < 1e-6) return count;
    }
    throw std::runtime_error("no convergence");
}

int main() {
    const sonde::Space space{sonde::categorical("method", {"jacobi", "gauss-seidel"}),
                             sonde::real("damping", 0.3, 1).only_if("method", {"jacobi"}),
                             sonde::boolean("relaxed").only_if("method", {"gauss-seidel"}),
                             sonde::real("omega", 1, 1.99).only_if("relaxed", true)};
    std::cout << sonde::optimize(sweeps, space, sonde::minimize, {.budget = 30});
}

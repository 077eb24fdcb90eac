#include <cmath>
#include <sonde/numerics/decay.hpp>
#include <vector>

#include "support/catch.hpp"

TEST_CASE("decay is the exponential to rounding, in every lane") {
    using sonde::detail::Pack;
    std::vector<double> in(Pack::size), out(Pack::size);
    double worst = 0;
    for (double a = 0; a < sonde::detail::decay_limit; a += 0.00371) {
        for (std::size_t lane = 0; lane < in.size(); ++lane) in[lane] = a / static_cast<double>(lane + 1);
        sonde::detail::decay(Pack::load(in.data())).store(out.data());
        for (std::size_t lane = 0; lane < in.size(); ++lane) {
            const double error = std::abs(out[lane] / std::exp(-in[lane]) - 1) / (3 + in[lane]);
            if (!(error <= worst)) worst = error;
        }
    }
    CHECK(worst < 0x1p-52);
    CHECK(sonde::detail::decay(0).first() == 1);
}

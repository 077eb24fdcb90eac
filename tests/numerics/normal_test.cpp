#include <sonde/numerics/normal.hpp>

#include "numerics/references.hpp"
#include "support/catch.hpp"

TEST_CASE("the normal tail functions agree with mpmath") {
    const auto close = [](double expected) { return Approx(expected).epsilon(1e-12).margin(1e-15); };
    for (const mpmath::Row& row : mpmath::rows) {
        CAPTURE(row.z);
        CHECK(sonde::log_normal_cdf(row.z).value == close(row.log_cdf));
        CHECK(sonde::log_normal_cdf(row.z).slope == close(row.log_cdf_slope));
        CHECK(sonde::log_expected_excess(row.z).value == close(row.log_excess));
        CHECK(sonde::log_expected_excess(row.z).slope == close(row.log_excess_slope));
    }
}

TEST_CASE("the normal tail functions rise strictly, however far down") {
    for (double z = -1e150; z < -1e-3; z /= 1.37) {
        CAPTURE(z);
        REQUIRE(sonde::log_normal_cdf(z).value < sonde::log_normal_cdf(z / 1.37).value);
        REQUIRE(sonde::log_expected_excess(z).value < sonde::log_expected_excess(z / 1.37).value);
    }
}

// Gaussian process regression alone: learns an enzyme's reaction rate from 60 noisy readings, in their own units.
#include <cmath>
#include <print>
#include <sonde/gp/gaussian_process.hpp>

int main() {
    // The rate peaks at 310 K, saturates with concentration, and ignores stirring.
    const auto rate = [](double kelvin, double molar) {
        return 80 * std::exp(-std::pow((kelvin - 310) / 15, 2)) * molar / (molar + 1e-3);
    };
    sonde::Random random(1);
    sonde::Matrix x(60, 3);
    sonde::Vector y(60);
    for (int i = 0; i < 60; ++i) {
        x.row(i) << 280 + 60 * random.uniform(), 5e-3 * random.uniform(), 900 * random.uniform();
        y[i] = rate(x(i, 0), x(i, 1)) + 1.5 * random.normal();
    }

    sonde::GaussianProcess<sonde::Matern52> model;
    model.fit(x, y);
    const auto& scales = model.kernel().length_scales;
    std::println("length scales: {:.3g} K, {:.3g} mol/L, {:.3g} rpm (a long one means that the input hardly matters)",
                 scales[0].value, scales[1].value, scales[2].value);
    std::println("noise: {:.2f} (truly 1.5)", std::sqrt(model.noise_variance().value));
    std::println("leave-one-out error: {:.2f}\n", (model.leave_one_out().mean - y).norm() / std::sqrt(60));

    const sonde::Matrix queries{{290, 3e-3, 400}, {310, 3e-3, 400}, {330, 3e-3, 400}, {360, 3e-3, 400}};
    const sonde::Prediction prediction = model.predict(queries);
    for (int i = 0; i < queries.rows(); ++i)
        std::println("at {:.0f} K: {:5.1f} ± {:4.1f} (truly {:.1f})", queries(i, 0), prediction.mean[i],
                     2 * std::sqrt(prediction.variance[i]), rate(queries(i, 0), queries(i, 1)));

    model.add({360, 3e-3, 400}, 0.4);
    std::println("after a reading at 360 K: ± {:.1f}", 2 * std::sqrt(model.predict(queries).variance[3]));
}

// The hypervolume's expected gain, and the local frame.
#include <sonde/acquisition/hypervolume.hpp>
#include <sonde/trial/pareto.hpp>

#include "support/catch.hpp"
#include "support/fake_model.hpp"
#include "support/matrices.hpp"

TEST_CASE("The expected gain of hypervolume matches sampling, and its slopes match finite differences") {
    const std::size_t objectives = GENERATE(2U, 3U, 4U);
    sonde::Random random(static_cast<std::int64_t>(objectives));
    std::vector<std::vector<double>> points(7, std::vector<double>(objectives));
    for (std::vector<double>& point : points)
        for (double& value : point) value = 1.1 * random.uniform();
    const std::vector<double> reference(objectives, 1);
    sonde::detail::HypervolumeImprovement worth(points, reference);
    std::vector<sonde::detail::Marginal> belief(objectives, {.mean = 0.3, .deviation = 0.2});

    constexpr int draws = 4000;
    const double before = sonde::hypervolume(points, reference);
    double gain = 0;
    points.emplace_back(objectives);
    for (int draw = 0; draw < draws; ++draw) {
        for (double& value : points.back()) value = 0.3 + 0.2 * random.normal();
        gain += (sonde::hypervolume(points, reference) - before) / draws;
    }
    const double value = worth(belief.data(), true);
    CHECK_THAT(std::exp(value), WithinRel(gain, 0.08));

    std::vector<sonde::detail::Marginal> moved = belief, wider = belief;
    moved[1].mean += 1e-7;
    wider[0].deviation += 1e-7;
    CHECK_THAT((worth(moved.data(), false) - value) / 1e-7, WithinAbs(belief[1].by_mean, 1e-4));
    CHECK_THAT((worth(wider.data(), false) - value) / 1e-7, WithinAbs(belief[0].by_deviation, 1e-4));
}

TEST_CASE("A frame turns and stretches until a narrow bowl looks round") {
    const sonde::Matrix root = matrices::uniform(4, 4, GENERATE(range(0, 3)));
    const sonde::Matrix hessian = root.transpose().lazyProduct(root) + 1e-3 * sonde::Matrix::Identity(4, 4);
    sonde::detail::Frame frame(4);
    const auto local_hessian = [&]() -> sonde::Matrix {
        const sonde::Matrix back = frame.stretch.cwiseInverse().asDiagonal() * frame.axes;
        return sonde::Matrix(back.lazyProduct(hessian)).lazyProduct(back.transpose());
    };
    for (int step = 0; step < 100; ++step) frame.reshape(local_hessian(), {0, 1, 2, 3}, 0.15, true);
    CHECK(matrices::gap(local_hessian() / local_hessian()(0, 0), sonde::Matrix::Identity(4, 4)) < 0.05);
}

TEST_CASE("A score confined to a frame has the gradient of its values") {
    const FakeOutput output([](const sonde::Vector& z) { return std::sin(3 * z[0]) * z[1] - z[2]; },
                            [](const sonde::Vector& z) { return 0.5 + z[0] * z[2]; });
    sonde::detail::Frame frame(3);
    frame.centre.setConstant(0.4);
    frame.radius = 0.2;
    frame.reshape(matrices::uniform(6, 3, 2), {0, 1, 2}, 0.15, true);
    const sonde::AnyAcquisition acquisition = sonde::ExpectedImprovement{};
    sonde::detail::Scorer scorer({&output}, sonde::detail::improvement_worth(acquisition, -0.5, {}));
    scorer.confine_to(frame, 0.8);

    const sonde::Vector x = sonde::Vector::LinSpaced(3, 0.35, 0.5);
    sonde::Vector gradient(3);
    const double score = scorer(x, gradient);
    sonde::Matrix moved = x.transpose().replicate(sonde::detail::padded(4), 1);
    moved.diagonal().array() += 1e-7;
    const sonde::Vector scores = scorer(moved, 4);
    CHECK_THAT(scores[3], WithinAbs(score, 1e-9));
    for (sonde::Index d = 0; d < 3; ++d) CHECK_THAT((scores[d] - score) / 1e-7, WithinAbs(gradient[d], 1e-3));
}

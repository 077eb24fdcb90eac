// Sonde where trials differ in cost. The environment variable SONDE_COSTS names one of the variants below, or one of
// them followed by " ignored": the same run with no costs stated and no cheap level, which is what it is compared with.
//
// A run may spend the cost of half the problem's budget, and has one regret for each such unit of cost.
#include "../ablations.hpp"
#include "driver.hpp"
#include "sonde_space.hpp"

namespace {

using bench::Vector;

// What a cheap level makes of a problem's formula. `roughness` is 1 at the lowest level.
class Distortions {
public:
    Distortions(const bench::Problem& problem, int seed) : problem_(problem) {
        bench::Random random(static_cast<std::uint64_t>(seed));
        Vector values(200), x(problem.box.size());
        for (double& value : values) {
            for (std::size_t i = 0; i < x.size(); ++i) x[i] = snapped(i, random.uniform());
            value = problem.formula(x) - problem.optimum;
        }
        std::ranges::sort(values);
        good_ = values[values.size() / 10];
        const std::vector<Vector> two = bench::directions(2, x.size(), random);
        shift_ = two[0];
        tilt_ = two[1];
        axis_ = static_cast<std::size_t>(random.uniform(0, static_cast<double>(x.size())));
        rising_ = random.uniform() < 0.5;
    }

    // Moved by 4% of the box, a fifth too small, and with a wave added.
    [[nodiscard]] double rough(Vector x, double roughness) const {
        double phase = 1;
        for (std::size_t i = 0; i < x.size(); ++i) {
            phase += 3 * tilt_[i] * unit(i, x[i]);
            x[i] = snapped(i, unit(i, x[i]) + 0.04 * roughness * shift_[i]);
        }
        return (1 - 0.2 * roughness) * problem_.formula(x) + 0.2 * roughness * good_ * std::sin(phase);
    }

    // The same landscape, slid by half the box and wrapped round.
    [[nodiscard]] double unrelated(Vector x) const {
        for (std::size_t i = 0; i < x.size(); ++i) x[i] = snapped(i, std::fmod(unit(i, x[i]) + 0.5, 1));
        return problem_.formula(x);
    }

    // Right wherever points are poor, and upside down among the best tenth.
    [[nodiscard]] double deceptive(const Vector& x) const {
        return problem_.optimum + good_ + std::abs(problem_.formula(x) - problem_.optimum - good_);
    }

    // From 0.1 to 10 along one axis.
    [[nodiscard]] double cost(const Vector& x) const {
        return std::pow(100, (rising_ ? 1 : -1) * (unit(axis_, x[axis_]) - 0.5));
    }

private:
    [[nodiscard]] double unit(std::size_t i, double value) const {
        return (value - problem_.box[i].low) / (problem_.box[i].high - problem_.box[i].low);
    }
    [[nodiscard]] double snapped(std::size_t i, double unit) const {
        const double value = std::lerp(problem_.box[i].low, problem_.box[i].high, std::clamp(unit, 0.0, 1.0));
        return problem_.box[i].kind == bench::Kind::real ? value : std::round(value);
    }

    const bench::Problem& problem_;
    double good_ = 0;  // the gap to the optimum that a tenth of all points beat
    Vector shift_, tilt_;
    std::size_t axis_ = 0;
    bool rising_ = false;
};

void solve(const std::string& variant, bool ignored, bench::Run& run, int seed) {
    const Distortions distortions(run.problem, seed);
    const bool varying = variant == "varying", levels = !varying && !ignored;
    std::vector<sonde::Parameter> parameters = bench::parameters_of(run.problem.box);
    if (levels && variant == "mesh") parameters.push_back(sonde::fidelity(sonde::integer("cells", 20, 200)));
    if (levels && variant != "mesh") parameters.push_back(sonde::fidelity(sonde::boolean("real")));

    const double limit = run.problem.budget /= 2;
    bench::Random noise(static_cast<std::uint64_t>(seed));
    Vector regrets;
    double spent = 0, best = HUGE_VAL;
    const auto measure = [&](const sonde::Point& point) -> sonde::Outcome {
        Vector x = point.values();
        x.resize(run.problem.box.size());
        if (point.full_fidelity()) return {.value = run(x), .cost = varying ? distortions.cost(x) : 1};
        const double error = run.problem.noise * noise.normal();
        if (variant == "mesh") {
            const double size = std::pow(point["cells"] / 200, 2);
            return {.value = distortions.rough(x, (1 / size - 1) / 25) + error, .cost = size};
        }
        const double value = variant == "rough"       ? distortions.rough(x, 1)
                             : variant == "unrelated" ? distortions.unrelated(x)
                                                      : distortions.deceptive(x);
        return {.value = value + error, .cost = 0.1};
    };
    const auto objective = [&](const sonde::Point& point) {
        sonde::Outcome outcome = measure(point);
        spent += *outcome.cost;
        // Until its first result, a run is charged that result's regret.
        if (std::isinf(best) && !run.regrets.empty()) best = run.regrets[0];
        while (static_cast<double>(regrets.size() + 1) < spent - 1e-9) regrets.push_back(best);
        if (!run.regrets.empty()) best = std::min(best, run.regrets.back());
        if (ignored) outcome.cost.reset();
        return outcome;
    };
    sonde::Options options{.seed = seed, .strategy = bench::strategy()};
    options.callback = [&](const sonde::Trial&) {
        return spent < limit ? sonde::Verdict::proceed : sonde::Verdict::stop;
    };
    if (!ignored) options.cost_limit = limit;
    sonde::optimize(objective, parameters, sonde::minimize, options);
    regrets.resize(static_cast<std::size_t>(limit), best);
    run.regrets = regrets;
}

}  // namespace

int main(int argc, char** argv) {
    const char* const named = std::getenv("SONDE_COSTS");
    const std::string text = named != nullptr ? named : "", variant = text.substr(0, text.find(' '));
    return bench::drive(variant == text ? "sonde" : "ignored", argc, argv,
                        [&](bench::Run& run, int seed) { solve(variant, variant != text, run, seed); });
}

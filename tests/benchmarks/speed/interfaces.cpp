// Times each public interface in 6 dimensions. A name ends in the number of observations.
#include <benchmark/benchmark.h>

#include <sonde/sonde.hpp>

#include "../search/problems/formulas.hpp"

namespace {

using benchmark::DoNotOptimize;
using sonde::Index;
using sonde::Matrix;
using sonde::Vector;
using Regression = sonde::GaussianProcess<sonde::AnyKernel>;

constexpr Index dimension = 6;

// Registers `name` at a small size and a large one. `prepare` takes the size, and returns the work to time.
template <class Prepare>
void time_sizes(const std::string& name, const Prepare& prepare, Index small = 30, Index large = 500) {
    const auto timed = [prepare](benchmark::State& state) {
        auto work = prepare(state.range());
        while (state.KeepRunning()) DoNotOptimize(work());
    };
    benchmark::RegisterBenchmark(name.c_str(), timed)->Arg(small)->Arg(large);
}

Matrix points(Index count) {
    sonde::Random random(count);
    return sonde::latin_hypercube(count, dimension, random);
}

double objective(const std::vector<double>& x) {
    static const bench::Formula hartmann = bench::hartmann6().formula;
    return hartmann(x);
}

Vector values(const Matrix& x) {
    Vector y(x.rows());
    for (Index i = 0; i < x.rows(); ++i) y[i] = objective({x.row(i).begin(), x.row(i).end()});
    return y;
}

struct Cauchy {
    sonde::Hyperparameter width{.name = "width"};

    double operator()(const Vector& a, const Vector& b) const { return 1 / (1 + (a - b).squaredNorm() / width.value); }
    sonde::Hyperparameters hyperparameters() { return {&width}; }
};

// `work` takes a conditioned model, its data and 200 queries.
template <class Work>
void time_model(const std::string& name, const sonde::AnyKernel& kernel, const Work& work) {
    time_sizes(name, [=](Index size) {
        const Matrix x = points(size), queries = points(200);
        const Vector y = values(x);
        Regression model(kernel, 1e-4);
        model.condition(x, y);
        return [=] { return work(model, x, y, queries); };
    });
}

void time_kernel(const std::string& name, const sonde::AnyKernel& kernel) {
    time_model("fit/" + name, kernel, [=](auto&, auto& x, auto& y, auto&) {
        Regression model(kernel);
        model.fit(x, y);
        return model.mean();
    });
    time_model("predict 200/" + name, kernel, [](auto& model, auto&, auto&, auto& at) { return model.predict(at); });
}

void time_regression() {
    const sonde::Matern52 kernel;
    time_kernel("squared exponential", sonde::SquaredExponential{});
    time_kernel("matern32", sonde::Matern32{});
    time_kernel("matern52", kernel);
    time_kernel("sum", kernel + sonde::SquaredExponential{});
    time_kernel("product", kernel * sonde::SquaredExponential{});
    time_kernel("custom", Cauchy{});
    time_model("fit by leave-one-out", kernel, [](Regression model, auto& x, auto& y, auto&) {
        model.fit(x, y, {.criterion = sonde::FitOptions::Criterion::leave_one_out});
        return model.mean();
    });
    time_model("copy a model and add 20", kernel, [](Regression model, auto&, auto&, auto& at) {
        for (Index i = 0; i < 20; ++i) model.add(at.row(i), 0);
        return model.size();
    });
    time_model("leave_one_out", kernel, [](auto& model, auto&, auto&, auto&) { return model.leave_one_out(); });
    time_model("covariance of 200", kernel, [](auto& model, auto&, auto&, auto& at) { return model.covariance(at); });
    time_model("10 samples of 200", kernel, [](auto& model, auto&, auto&, auto& at) { return model.sample(at, 10); });
}

sonde::Result run(Index budget, const sonde::Strategy& strategy) {
    return sonde::optimize(objective, sonde::Space::box(dimension, 0, 1), sonde::minimize,
                           {.budget = budget, .strategy = strategy});
}

void time_strategy(const std::string& name, const sonde::Strategy& strategy) {
    const auto prepare = [=](Index budget) { return [=] { return run(budget, strategy); }; };
    time_sizes("a run/" + name, prepare, 30, 200);
}

void time_strategies() {
    using sonde::Bayes;
    time_strategy("default", sonde::Options{}.strategy);
    time_strategy("expected improvement", Bayes{});
    time_strategy("probability of improvement", Bayes{.acquisition = sonde::ProbabilityOfImprovement{}});
    time_strategy("upper confidence bound", Bayes{.acquisition = sonde::UpperConfidenceBound{}});
    time_strategy("Thompson sampling", Bayes{.acquisition = sonde::ThompsonSampling{}});
    const auto hopeful = [](const sonde::Belief& belief) { return belief.gain + 2 * belief.deviation; };
    time_strategy("custom acquisition", Bayes{.acquisition = hopeful});
    time_strategy("custom kernel", Bayes{.kernel = Cauchy{}});
    time_strategy("REMBO", sonde::Rembo{});
    time_strategy("REMBO on clipped x", sonde::Rembo{.kernel = sonde::RemboKernel::clipped});
    time_strategy("REMBO on rounded x", sonde::Rembo{.kernel = sonde::RemboKernel::categorical});
    time_strategy("random search", sonde::RandomSearch{});
}

sonde::Optimizer optimizer_given(const std::vector<sonde::Trial>& trials) {
    sonde::Optimizer optimizer(sonde::Space::box(dimension, 0, 1), sonde::minimize);
    for (const sonde::Trial& trial : trials) optimizer.add(trial.point, trial.value);
    return optimizer;
}

// `work` takes a result of random trials, and an optimizer that was given them.
template <class Work>
void time_result(const std::string& name, const Work& work) {
    const auto prepare = [=](Index size) {
        const sonde::Result result = run(size, sonde::RandomSearch{});
        return [=, optimizer = optimizer_given(result.trials)] { return work(result, optimizer); };
    };
    time_sizes(name, prepare, 30, 10'000);
}

void time_results() {
    time_result("add every trial", [](auto& result, auto&) { return optimizer_given(result.trials); });
    time_result("result", [](auto&, auto& optimizer) { return optimizer.result(); });
    time_result("best", [](auto& result, auto&) { return result.best(); });
    time_result("recommended", [](auto& result, auto&) { return result.recommended(); });
    time_result("importances", [](auto& result, auto&) { return result.importances(); });
}

void hidden_branin(benchmark::State& state) {
    const Index size = state.range();
    const bench::Formula branin = bench::branin().formula;
    const auto hidden = [&](const sonde::Point& x) {
        return branin({2.5 + 7.5 * x[size / 3], 7.5 + 7.5 * x[size - 2]});
    };
    // Other axes meet other rows of A, and so take another path: several seeds even that out.
    for (std::int64_t seed = 0; state.KeepRunning(); ++seed) {
        DoNotOptimize(sonde::optimize(hidden, sonde::Space::box(size, -1, 1), sonde::minimize,
                                      {.budget = 500, .seed = seed, .strategy = sonde::Rembo{2, 4}}));
    }
}
BENCHMARK(hidden_branin)->Arg(25)->Arg(1'000'000'000)->Iterations(10);

void quick_start(benchmark::State& state) {
    const auto bowl = [](const sonde::Point& x) { return std::pow(x[0] - 1, 2) + std::pow(x[1] + 2, 2); };
    while (state.KeepRunning())
        DoNotOptimize(sonde::optimize(bowl, {{-5, 5}, {-5, 5}}, sonde::minimize, {.budget = 30}));
}
BENCHMARK(quick_start);

}  // namespace

int main(int argc, char** argv) {
    time_regression();
    time_strategies();
    time_results();
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}

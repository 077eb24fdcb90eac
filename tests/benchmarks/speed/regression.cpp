// Times GaussianProcess, through its public interface, on the data that regression_parts.py writes.
#include <benchmark/benchmark.h>

#include <fstream>
#include <map>
#include <sonde/gp/gaussian_process.hpp>

namespace {

constexpr sonde::Index dimension = 10, queries = 10'000;

// The columns are the inputs, the noisy value and the true one. The last rows are held out.
const sonde::Matrix& data() {
    static const sonde::Matrix rows = [] {
        sonde::Matrix columns(dimension + 2, 12'000);
        std::ifstream file("friedman.bin", std::ios::binary);
        file.exceptions(std::ios::failbit);
        file.read(reinterpret_cast<char*>(columns.data()), columns.size() * std::streamsize{sizeof(double)});
        return sonde::Matrix(columns.transpose());
    }();
    return rows;
}

sonde::Matrix inputs(sonde::Index size) { return data().topLeftCorner(size, dimension); }
sonde::Vector outputs(sonde::Index size) { return data().col(dimension).head(size); }

template <class Kernel>
void likelihood(benchmark::State& state) {
    const sonde::Matrix x = inputs(state.range());
    const sonde::Vector y = outputs(state.range());
    sonde::GaussianProcess model(Kernel(sonde::Vector::Constant(dimension, 2), 100), 1);
    while (state.KeepRunning()) {
        model.condition(x, y);
        state.counters["likelihood"] = model.log_marginal_likelihood();
        state.counters["gradient"] = model.log_marginal_likelihood_gradient().norm();
    }
}

sonde::GaussianProcess<> fitted(sonde::Index size) {
    sonde::GaussianProcess<> model;
    model.fit(inputs(size), outputs(size));
    return model;
}

void fit(benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(fitted(state.range()));
}

void predict(benchmark::State& state) {
    static std::map<sonde::Index, sonde::GaussianProcess<>> models;
    if (!models.contains(state.range())) models.emplace(state.range(), fitted(state.range()));
    const sonde::Matrix x = data().bottomLeftCorner(queries, dimension);
    sonde::Prediction prediction;
    while (state.KeepRunning()) prediction = models[state.range()].predict(x);
    state.counters["error"] = (prediction.mean - data().col(dimension + 1).tail(queries)).norm() / std::sqrt(queries);
}

void sizes(benchmark::internal::Benchmark* timed) { timed->Arg(100)->Arg(300)->Arg(1000)->Arg(2000); }

BENCHMARK(likelihood<sonde::Matern52>)->Name("matern52")->Apply(sizes);
BENCHMARK(likelihood<sonde::SquaredExponential>)->Name("squared_exponential")->Apply(sizes);
BENCHMARK(fit)->Apply(sizes);
BENCHMARK(predict)->Apply(sizes);

}  // namespace

BENCHMARK_MAIN();

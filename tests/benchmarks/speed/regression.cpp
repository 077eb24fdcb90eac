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

// Of the training set of that number.
sonde::Matrix inputs(sonde::Index size, sonde::Index set = 0) { return data().block(set * size, 0, size, dimension); }
sonde::Vector outputs(sonde::Index size, sonde::Index set = 0) {
    return data().col(dimension).segment(set * size, size);
}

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

sonde::GaussianProcess<> fitted(sonde::Index size, sonde::Index set = 0) {
    sonde::GaussianProcess<> model;
    model.fit(inputs(size, set), outputs(size, set));
    return model;
}

void fit(benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(fitted(state.range()));
}

// The error of one small training set is mostly luck, so it is a mean over as many as 1,000 rows make.
void predict(benchmark::State& state) {
    static std::map<sonde::Index, std::vector<sonde::GaussianProcess<>>> cache;
    const sonde::Index size = state.range(), sets = std::max<sonde::Index>(1000 / size, 1);
    std::vector<sonde::GaussianProcess<>>& models = cache[size];
    while (std::ssize(models) < sets) models.push_back(fitted(size, std::ssize(models)));
    const sonde::Matrix x = data().bottomLeftCorner(queries, dimension);
    while (state.KeepRunning()) benchmark::DoNotOptimize(models.front().predict(x));
    double errors = 0;
    for (const auto& model : models) errors += (model.predict(x).mean - data().col(dimension + 1).tail(queries)).norm();
    state.counters["error"] = errors / std::sqrt(queries) / static_cast<double>(sets);
}

void sizes(benchmark::internal::Benchmark* timed) { timed->Arg(100)->Arg(300)->Arg(1000)->Arg(2000); }

BENCHMARK(likelihood<sonde::Matern52>)->Name("matern52")->Apply(sizes);
BENCHMARK(likelihood<sonde::SquaredExponential>)->Name("squared_exponential")->Apply(sizes);
BENCHMARK(fit)->Apply(sizes);
BENCHMARK(predict)->Apply(sizes);

}  // namespace

BENCHMARK_MAIN();

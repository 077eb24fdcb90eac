// Times Sonde's padded linear algebra beside Eigen's own. Sonde pays for its padding.
#include <benchmark/benchmark.h>

#include <Eigen/Cholesky>
#include <sonde/numerics/cholesky.hpp>

namespace {

using sonde::Index;
using sonde::Matrix;
using sonde::detail::corner;
using sonde::detail::padded;

constexpr Index candidates = 120;

// `work` gets a matrix to overwrite, restored for each call, and a positive definite one.
template <class Work>
void time_work(benchmark::State& state, Index rows, Index size, const Work& work) {
    Matrix given = Matrix::Random(size, size), out;
    given.diagonal().array() += 2 * static_cast<double>(size);
    const Matrix start = rows == size ? given : Matrix(Matrix::Random(rows, size));
    while (state.KeepRunning()) {
        work(out = start, given);
        benchmark::DoNotOptimize(out.data());
        benchmark::ClobberMemory();
    }
}

void sonde_factor(benchmark::State& state) {
    const Index size = padded(state.range());
    time_work(state, size, size, [&](Matrix& out, const Matrix&) { sonde::detail::factorize(corner(out), size, 0); });
}

void eigen_factor(benchmark::State& state) {
    time_work(state, state.range(), state.range(),
              [](Matrix& out, const Matrix&) { Eigen::LLT<Eigen::Ref<Matrix>>{out}; });
}

void sonde_solve(benchmark::State& state) {
    time_work(state, candidates, padded(state.range()), [](Matrix& out, const Matrix& factor) {
        sonde::detail::solve_rows(corner(out), candidates, corner(factor), factor.rows());
    });
}

void eigen_solve(benchmark::State& state) {
    time_work(state, candidates, state.range(), [](Matrix& out, const Matrix& factor) {
        factor.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(out);
    });
}

void sonde_product(benchmark::State& state) {
    const Index size = padded(state.range());
    time_work(state, size, size, [&](Matrix& out, const Matrix& a) {
        sonde::detail::subtract_product(corner(out), corner(a), corner(a), {size, size, size});
    });
}

void eigen_product(benchmark::State& state) {
    time_work(state, state.range(), state.range(),
              [](Matrix& out, const Matrix& a) { out.noalias() -= a * a.transpose(); });
}

void sizes(benchmark::internal::Benchmark* timed) { timed->Arg(30)->Arg(100)->Arg(1000); }

BENCHMARK(sonde_factor)->Apply(sizes);
BENCHMARK(eigen_factor)->Apply(sizes);
BENCHMARK(sonde_solve)->Apply(sizes);
BENCHMARK(eigen_solve)->Apply(sizes);
BENCHMARK(sonde_product)->Apply(sizes);
BENCHMARK(eigen_product)->Apply(sizes);

}  // namespace

BENCHMARK_MAIN();

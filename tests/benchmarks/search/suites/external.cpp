// A suite that Python fills with callbacks, so that the C++ drivers can run on problems written there.
#include "../problems/problem.hpp"

namespace {
std::vector<bench::Entry> entries;
}

const std::vector<bench::Entry>& bench::suite() { return entries; }

extern "C" {
void bench_clear() { entries.clear(); }

void bench_add(const char* name, const char* group, int dimension, const double* low, const double* high,
               double (*formula)(const double*), double optimum, int budget) {
    bench::Problem problem{{}, [formula](const bench::Vector& x) { return formula(x.data()); }, optimum, budget};
    for (int i = 0; i < dimension; ++i) problem.box.push_back({low[i], high[i]});
    entries.push_back({name, group, [problem](bench::Random&) { return problem; }});
}
}

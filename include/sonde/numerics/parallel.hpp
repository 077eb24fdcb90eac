// Loops that OpenMP shares between threads when the program is built with it.
#pragma once

#include <cstddef>
#include <exception>

namespace sonde::detail {

// Calls body(0) to body(count - 1). Each call must own its output, so that results don't depend on the threads.
template <class Body>
void parallel_for(std::ptrdiff_t count, [[maybe_unused]] bool worth_threads, const Body& body) {
#ifdef _OPENMP
    if (worth_threads) {
        std::exception_ptr failure;  // one that left the parallel region would end the program
#pragma omp parallel for schedule(dynamic)
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            try {
                body(i);
            } catch (...) {
#pragma omp critical(sonde_failure)
                failure = std::current_exception();
            }
        }
        if (failure) std::rethrow_exception(failure);
        return;
    }
#endif
    for (std::ptrdiff_t i = 0; i < count; ++i) body(i);
}

}  // namespace sonde::detail

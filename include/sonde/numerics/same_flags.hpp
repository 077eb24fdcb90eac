// Stops the link of source files that were compiled for different widths of vector.
//
// The linker keeps one copy of each inline function, Eigen's among them. Memory that was padded and aligned for one
// width would then be read and freed as if for another.
#pragma once

#include <Eigen/Core>

#if defined(_MSC_VER)
#pragma detect_mismatch("sonde_needs_the_same_cpu_flags_in_every_source_file", EIGEN_MAKESTRING(EIGEN_MAX_ALIGN_BYTES))
#endif

namespace sonde::detail {

// Equal instances merge into one. Two that differ both stay, and define the same symbol twice.
#if defined(__ELF__) || defined(__MINGW32__)
template <int... Layout>
[[gnu::used]] void claim_layout() {
    __asm__(
        ".globl sonde_needs_the_same_cpu_flags_in_every_source_file\n"
        "sonde_needs_the_same_cpu_flags_in_every_source_file:");
}

inline constexpr auto layout_claim =
    &claim_layout<EIGEN_IDEAL_MAX_ALIGN_BYTES, EIGEN_MAX_ALIGN_BYTES, EIGEN_MALLOC_ALREADY_ALIGNED>;
#endif

}  // namespace sonde::detail

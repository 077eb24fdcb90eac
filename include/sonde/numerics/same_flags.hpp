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

// Instances that differ all stay, and define the same symbol twice. Equal ones merge, except where ThinLTO meets plain
// objects. So on ELF the symbol is a number, which may be defined again with the same value.
#if defined(__ELF__) || defined(__MINGW32__)
template <int... Layout>
[[gnu::used]] void claim_layout() {
    // clang-format off
    __asm__(
        ".globl sonde_needs_the_same_cpu_flags_in_every_source_file\n"
#ifdef __ELF__
        ".equiv sonde_needs_the_same_cpu_flags_in_every_source_file, "
        "(" EIGEN_MAKESTRING(EIGEN_IDEAL_MAX_ALIGN_BYTES) ") * 65536 + "
        "(" EIGEN_MAKESTRING(EIGEN_MAX_ALIGN_BYTES) ") * 2 + "
        "(" EIGEN_MAKESTRING(EIGEN_MALLOC_ALREADY_ALIGNED) ")"
#else
        "sonde_needs_the_same_cpu_flags_in_every_source_file:"
#endif
    );
    // clang-format on
}

inline constexpr auto layout_claim =
    &claim_layout<EIGEN_IDEAL_MAX_ALIGN_BYTES, EIGEN_MAX_ALIGN_BYTES, EIGEN_MALLOC_ALREADY_ALIGNED>;
#endif

}  // namespace sonde::detail

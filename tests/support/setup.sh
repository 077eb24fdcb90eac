# shellcheck shell=bash
# What tests/run, examples/run and .ci/run share: installing packages and configuring a build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Installs those of the packages that are missing. Without apt it does nothing, and CMake fetches what it can.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing Debian packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# GCC 16 and CMake 4.4 are newer than Debian 12's, so they are the user's to install.
install_toolchain() { install_packages ninja-build libeigen3-dev nlohmann-json3-dev "$@"; }

# The packages that these examples name in a "// Debian packages:" line.
packages_of() { sed -n 's|^// Debian packages: ||p' "$@"; }

# A compiler with a C library of its own must not see /usr/include, so two libraries from there are copied to a prefix.
portable=$root/build/portable
copy_portable_libraries() {
    install_toolchain catch2
    mkdir -p "$portable"
    env -C /usr cp -ru --parents include/{catch2,nlohmann} lib/{cmake/Catch2,libCatch2WithMain.a} \
        share/cmake/nlohmann_json "$portable"
}

# configure NAME [CMAKE_OPTION...] sets up build/NAME.
configure() {
    # Unlike make, Ninja compiles the programs while sonde::compiled is still being built.
    if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
    cmake -S "$root" -B "$root/build/$1" "${@:2}" >&2
}

# run_tests NAME [CMAKE_OPTION...] builds the tests in build/NAME and runs them.
run_tests() {
    configure "$@" -DSONDE_TESTS=ON
    cmake --build "$root/build/$1" --parallel "$cores" --target tests
    ctest --test-dir "$root/build/$1/tests" --parallel "$cores" --output-on-failure --no-tests=error --timeout 600
}

"""Print references.hpp: the normal tail functions and their slopes, from mpmath at 100 digits."""

import mpmath

mpmath.mp.dps = 100
# Both sides of each point where the method changes, and far into the tail.
POINTS = [
    -1e12,
    -1e6,
    -1e3,
    -100.01,
    -99.99,
    -40,
    -12.01,
    -11.99,
    -8,
    -6.001,
    -6,
    -5.999,
    -3,
    -1,
    0,
    0.5,
    3,
    8,
    40,
    1e6,
]

print(f"// Made by make_references.py with mpmath {mpmath.__version__}.")
print("#pragma once\n\n#include <vector>\n\nnamespace mpmath {\n")
print("struct Row {\ndouble z, log_cdf, log_cdf_slope, log_excess, log_excess_slope;\n};\n")
print("inline const std::vector<Row> rows{")
for z in map(mpmath.mpf, POINTS):
    cdf, density = mpmath.ncdf(z), mpmath.npdf(z)
    excess = density + z * cdf
    row = z, mpmath.log(cdf), density / cdf, mpmath.log(excess), cdf / excess
    print("{" + ", ".join(repr(float(number)) for number in row) + "},")
print("};\n\n}  // namespace mpmath")

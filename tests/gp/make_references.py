"""Print references.hpp: what scikit-learn computes for a small regression."""

import numpy as np
import sklearn
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel


def braces(numbers):
    return "{" + ", ".join(repr(float(number)) for number in np.ravel(numbers, order="F")) + "}"


random = np.random.default_rng(1)
x, queries = random.uniform(-1, 1, (13, 2)).round(3), random.uniform(-1, 1, (3, 2)).round(3)
y = (np.sin(3 * x[:, 0]) + x[:, 1] + 0.1 * random.normal(size=len(x))).round(3)
known_noise = random.uniform(0, 0.1, len(x)).round(3)
SCALES, NOISE = [0.5, 1.5], 0.01
# A variance follows its length scales, as in Sonde's list of hyperparameters.
CASES = {
    "shared": (RBF(0.7) * ConstantKernel(2), 0),
    "squared_exponential": (RBF(SCALES) * ConstantKernel(2), 0),
    "matern32": (Matern(SCALES, nu=1.5) * ConstantKernel(2), 0),
    "matern52": (Matern(SCALES, nu=2.5) * ConstantKernel(2), 0),
    "sum": (RBF(0.7) * ConstantKernel(2) + Matern(SCALES, nu=1.5) * ConstantKernel(0.5), 0),
    "product": (RBF(0.7) * ConstantKernel(2) * Matern(SCALES, nu=2.5) * ConstantKernel(0.5), 0),
    "heteroscedastic": (Matern(SCALES, nu=2.5) * ConstantKernel(2), known_noise),
}

print(f"// Made by make_references.py with scikit-learn {sklearn.__version__}. Matrices are by columns.")
print("#pragma once\n\n#include <vector>\n\nnamespace sklearn {\n")
print("struct Case {\nstd::vector<double> mean, covariance, gradient;\ndouble likelihood;\n};\n")
print(f"inline constexpr double noise = {NOISE};")
for name, numbers in {"x": x, "y": y, "known_noise": known_noise, "queries": queries}.items():
    print(f"inline const std::vector<double> {name}{braces(numbers)};")
for name, (kernel, alpha) in CASES.items():
    model = GaussianProcessRegressor(kernel + WhiteKernel(NOISE), alpha=alpha, optimizer=None).fit(x, y)
    mean, covariance = model.predict(queries, return_cov=True)
    likelihood, gradient = model.log_marginal_likelihood(model.kernel_.theta, eval_gradient=True)
    latent = covariance - NOISE * np.eye(len(queries))
    print(f"\ninline const Case {name}{{{braces(mean)}, {braces(latent)}, {braces(gradient)}, {likelihood}}};")
print("\n}  // namespace sklearn")

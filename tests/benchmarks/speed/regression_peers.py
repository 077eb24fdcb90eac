"""Time scikit-learn, GPyTorch and LAPACK on regression.cpp's work: regression_peers.py likelihood|fit SIZE...

Prints one JSON line a measurement. Everything is in double precision, with exact Cholesky solves.
"""

import json
import math
import sys
import time
import warnings

import gpytorch
import numpy as np
import torch
from scipy.linalg import lapack
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel

DATA = np.fromfile("friedman.bin").reshape(-1, 12)
QUERIES, TRUTH = DATA[-10_000:, :10].copy(), DATA[-10_000:, 11]


def report(peer, name, work, prepare=tuple):
    """The least CPU time of as many repeats as start within a second. `work` returns what else to report."""
    times = []
    while sum(times) < 1:
        arguments = prepare()
        start = time.process_time()
        results = work(*arguments)
        times.append(time.process_time() - start)
    print(json.dumps({"peer": peer, "name": name, "seconds": min(times)} | results), flush=True)


class Torch(gpytorch.models.ExactGP):
    """Its raw parameters are logarithms, so that its gradient is the others'."""

    def __init__(self, x, y, kernel, mean):
        def positive():
            return gpytorch.constraints.Positive(torch.exp, torch.log)

        likelihood = gpytorch.likelihoods.GaussianLikelihood(noise_constraint=positive())
        super().__init__(torch.tensor(x), torch.tensor(y), likelihood)
        shape = gpytorch.kernels.MaternKernel if kernel == "matern52" else gpytorch.kernels.RBFKernel
        inner = shape(ard_num_dims=10, lengthscale_constraint=positive())
        self.kernel, self.mean = gpytorch.kernels.ScaleKernel(inner, outputscale_constraint=positive()), mean

    def forward(self, x):
        return gpytorch.distributions.MultivariateNormal(self.mean(x), self.kernel(x))

    def loss(self):
        self.zero_grad()
        criterion = gpytorch.mlls.ExactMarginalLogLikelihood(self.likelihood, self)
        loss = -criterion(self(*self.train_inputs), self.train_targets)
        loss.backward()
        return loss


def time_likelihood(x, y, kernel):
    name, size = f"{kernel}/{len(y)}", len(y)
    shape = Matern([2.0] * 10, nu=2.5) if kernel == "matern52" else RBF([2.0] * 10)
    scikit = GaussianProcessRegressor(ConstantKernel(100) * shape + WhiteKernel(1), optimizer=None).fit(x, y)
    model = Torch(x, y, kernel, gpytorch.means.ZeroMean())
    model.kernel.base_kernel.lengthscale, model.kernel.outputscale, model.likelihood.noise = 2.0, 100.0, 1.0

    def with_scikit():
        value, gradient = scikit.log_marginal_likelihood(scikit.kernel_.theta, eval_gradient=True, clone_kernel=False)
        return {"likelihood": value, "gradient": np.linalg.norm(gradient)}

    def with_torch():
        value = -size * model.loss().item()
        return {"likelihood": value, "gradient": size * math.hypot(*(one.grad.norm() for one in model.parameters()))}

    def with_lapack(matrix):
        factor, _ = lapack.dpotrf(matrix, lower=True, clean=False, overwrite_a=True)
        lapack.dpotri(factor, lower=True, overwrite_c=True)
        return {}

    report("scikit-learn", name, with_scikit)
    report("GPyTorch", name, with_torch)
    if kernel == "matern52":
        covariance = scikit.kernel_(x)
        report("LAPACK", str(size), with_lapack, lambda: [covariance.copy(order="F")])


def fit_scikit(x, y):
    kernel = ConstantKernel() * Matern([1.0] * 10, nu=2.5) + WhiteKernel()
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)
    return lambda: model.predict(QUERIES, return_std=True)[0]


def fit_torch(x, y):
    model = Torch(x, (y - y.mean()) / y.std(), "matern52", gpytorch.means.ConstantMean())
    torch.optim.LBFGS(model.parameters(), max_iter=200, line_search_fn="strong_wolfe").step(model.loss)

    def predict():
        # In batches, so that it never forms the covariance of all the queries.
        with torch.no_grad():
            batches = [(one.mean, one.variance) for one in map(model.eval(), torch.tensor(QUERIES).split(500))]
        return torch.cat([mean for mean, _ in batches]).numpy() * y.std() + y.mean()

    return predict


def training_set(size, index=0):
    rows = DATA[index * size : (index + 1) * size]
    return rows[:, :10].copy(), rows[:, 10].copy()


def time_fit(peer, fit, size):
    """`fit` climbs once with L-BFGS on standardized outputs, and returns a function that predicts the queries."""
    predictors = [fit(*training_set(size, index)) for index in range(1, 1000 // size)]
    first = []

    def fit_first():
        first[:] = [fit(*training_set(size))]
        return {}

    report(peer, f"fit/{size}", fit_first)
    error = np.mean([math.sqrt(np.mean((predict() - TRUTH) ** 2)) for predict in first + predictors])

    def predict_first():
        first[0]()
        return {"error": error}

    report(peer, f"predict/{size}", predict_first)


def main(job, *sizes):
    warnings.simplefilter("ignore")
    torch.set_default_dtype(torch.float64)
    with gpytorch.settings.max_cholesky_size(10**6), gpytorch.settings.debug(False):
        for size in map(int, sizes):
            if job == "fit":
                time_fit("scikit-learn", fit_scikit, size)
                time_fit("GPyTorch", fit_torch, size)
            else:
                time_likelihood(*training_set(size), "matern52")
                time_likelihood(*training_set(size), "squared_exponential")


if __name__ == "__main__":
    main(*sys.argv[1:])

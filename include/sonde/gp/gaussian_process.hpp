// Exact Gaussian process regression. Matrices of points have one row a point.
#pragma once

#include <optional>
#include <sonde/gp/checks.hpp>
#include <sonde/gp/combined.hpp>
#include <sonde/gp/fit.hpp>
#include <sonde/gp/joint.hpp>
#include <sonde/gp/stationary.hpp>
#include <string>

namespace sonde {

// A call that throws leaves the model as it was. A change to a hyperparameter takes effect at the next fit() or
// condition(). Const members may be called from several threads at once.
template <Kernel K = Matern52>
class GaussianProcess {
    using Numbers = detail::Numbers;

public:
    static constexpr Index observation_limit = detail::observation_limit;

    GaussianProcess() : GaussianProcess(K{}) {}

    explicit GaussianProcess(K covariance, double noise_variance = 0)
        : settings_(matrix_kernel(std::move(covariance))), posterior_(settings_) {
        settings_.noise = {.name = "noise_variance", .value = noise_variance, .least = 1e-8, .most = 1e3};
        require_valid(settings_);
    }

    MatrixForm<K>& kernel() { return settings_.kernel; }
    [[nodiscard]] const MatrixForm<K>& kernel() const { return settings_.kernel; }
    Hyperparameter& noise_variance() { return settings_.noise; }
    [[nodiscard]] const Hyperparameter& noise_variance() const { return settings_.noise; }
    // The kernel's, then the noise variance.
    Hyperparameters hyperparameters() { return detail::all_hyperparameters(settings_); }

    [[nodiscard]] Index size() const { return posterior_->size(); }
    [[nodiscard]] double mean() const { return posterior_->mean(); }      // of the prior
    [[nodiscard]] double jitter() const { return posterior_->jitter(); }  // added to the diagonal, if it was needed

    // Chooses a constant mean and each hyperparameter that isn't fixed.
    void fit(const Matrix& x, const Numbers& y, const FitOptions& options = {}) { fit(x, y, Vector(), options); }

    // `known_noise` has each observation's own variance, on top of noise_variance(). As a template, this yields to the
    // overload above when the third argument is {}.
    template <class = void>
    void fit(const Matrix& x, const Numbers& y, const Numbers& known_noise, const FitOptions& options = {}) {
        if (x.rows() == 0) detail::refuse({"X has no rows: fit() needs at least one observation"});
        detail::require_not_negative(options.restarts, "restarts");
        Posterior next = prepared(x, y.all, known_noise.all);
        detail::fit(next, x, y.all, known_noise.all, options);
        adopt(std::move(next), x, y.all, known_noise.all);
    }

    // The textbook model: a mean of zero, and the hyperparameters as they are.
    void condition(const Matrix& x, const Numbers& y, const Numbers& known_noise = {}) {
        adopt(conditioned(x, y.all, known_noise.all), x, y.all, known_noise.all);
    }

    // One more observation in O(n²), with nothing refitted.
    void add(const Numbers& x, double y, double known_noise = 0) {
        const Matrix point = x.all.transpose();
        if (size() == 0) return condition(point, {y}, {known_noise});
        require_dimension(point, "x");
        detail::require_observations(point, Vector::Constant(1, y), Vector::Constant(1, known_noise));
        detail::require_room(size() + 1, size() + 1, "the observations");
        posterior_->append(point.data(), y, known_noise);
    }

    // With no observations, this and the next two describe the prior.
    [[nodiscard]] Prediction predict(const Matrix& queries) const {
        return answer(queries, [&](const Posterior& posterior) {
            Vector means(detail::padded(queries.rows())), variances(means.size());
            posterior.predict(queries, means.data(), variances.data());
            return Prediction{means.head(queries.rows()), variances.head(queries.rows())};
        });
    }

    // Of the latent function, between each two queries.
    [[nodiscard]] Matrix covariance(const Matrix& queries) const {
        const detail::Joint both = joint(queries);
        Matrix result(queries.rows(), queries.rows());
        for (Index j = 0; j < result.cols(); ++j) {
            result(j, j) = std::max<double>(both.covariance(j, j), 0);
            for (Index i = j + 1; i < result.rows(); ++i) result(i, j) = result(j, i) = both.covariance(i, j);
        }
        return result;
    }

    // One row a query and one column a sample of the latent function.
    [[nodiscard]] Matrix sample(const Matrix& queries, Index count, std::int64_t seed = 0) const {
        detail::require_not_negative(count, "the count of samples");
        detail::require_room(queries.rows(), count, "the samples");
        Random random(seed);
        return detail::sample(joint(queries), queries.rows(), count, random).topRows(queries.rows());
    }

    [[nodiscard]] double log_marginal_likelihood() const { return posterior_->log_marginal_likelihood(); }

    // By the logarithm of each of hyperparameters(), fixed ones included.
    [[nodiscard]] Vector log_marginal_likelihood_gradient() const {
        Vector gradient = Vector::Zero(std::ssize(MatrixForm<K>(posterior_->kernel).hyperparameters()) + 1);
        detail::GradientScratch scratch;
        if (size() > 0)
            detail::likelihood_gradient(*posterior_, scratch, gradient.data(), gradient[gradient.size() - 1]);
        return gradient;
    }

    [[nodiscard]] LeaveOneOut leave_one_out() const {
        return size() > 0 ? detail::leave_one_out(*posterior_) : LeaveOneOut{};
    }

private:
    using Posterior = sonde::Posterior<MatrixForm<K>>;

    static void require_valid(Posterior& posterior) {
        for (const Hyperparameter* one : posterior.kernel.hyperparameters()) one->require_positive();
        if (posterior.noise.value != 0) posterior.noise.require_positive();
    }

    void require_dimension(const Matrix& points, const std::string& name) const {
        if (points.cols() != posterior_->inputs().cols())
            detail::refuse(
                {name, " has ", points.cols(), " coordinates a point: the model has ", posterior_->inputs().cols()});
    }

    // A posterior with the present settings, sized for the data but not yet holding it.
    [[nodiscard]] Posterior prepared(const Matrix& x, const Vector& y, const Vector& known_noise) const {
        detail::require_observations(x, y, known_noise);
        Posterior next = settings_;
        require_valid(next);
        const Extent extent = detail::extent_of(x, y, known_noise);
        next.kernel.adapt(extent);
        next.noise.typical = 1e-2 * extent.variance;
        return next;
    }

    [[nodiscard]] Posterior conditioned(const Matrix& x, const Vector& y, const Vector& known_noise) const {
        Posterior next = prepared(x, y, known_noise);
        next.set_inputs(x, known_noise);
        next.factorize();
        next.set_targets(y.data(), Estimate::nothing);
        return next;
    }

    // No kernel is assigned to: a lambda can't be, and references to hyperparameters must stay valid.
    void adopt(Posterior next, const Matrix& x, const Vector& y, const Vector& known_noise) {
        settings_.kernel.adapt(detail::extent_of(x, y, known_noise));
        const Hyperparameters from = detail::all_hyperparameters(next), to = hyperparameters();
        for (std::size_t i = 0; i < to.size(); ++i) *to[i] = *from[i];
        posterior_.emplace(std::move(next));
    }

    template <class Question>
    [[nodiscard]] auto answer(const Matrix& queries, const Question& question) const {
        detail::require_points(queries, "queries");
        if (size() == 0) return question(conditioned(Matrix(0, queries.cols()), Vector(), Vector()));
        require_dimension(queries, "queries");
        return question(*posterior_);
    }

    [[nodiscard]] detail::Joint joint(const Matrix& queries) const {
        detail::require_room(queries.rows(), queries.rows(), "the queries' covariance");
        return answer(queries, [&](const Posterior& posterior) {
            return detail::joint(posterior, detail::pad_points(queries, 0, queries.rows()));
        });
    }

    Posterior settings_;                  // holds no data: only what the user may change
    std::optional<Posterior> posterior_;  // never empty
};

}  // namespace sonde

// Exact Gaussian process regression. Matrices of points have one row a point.
#pragma once

#include <initializer_list>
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
public:
    // The factor of this many takes 5 GB, and fitting three times that.
    static constexpr Index observation_limit = 25'000;

    GaussianProcess() : GaussianProcess(K{}) {}

    explicit GaussianProcess(K covariance, double noise_variance = 0)
        : settings_(matrix_kernel(std::move(covariance))), posterior_(settings_) {
        settings_.noise.value = noise_variance;
    }

    MatrixForm<K>& kernel() { return settings_.kernel; }
    [[nodiscard]] const MatrixForm<K>& kernel() const { return settings_.kernel; }
    Hyperparameter& noise_variance() { return settings_.noise; }
    [[nodiscard]] const Hyperparameter& noise_variance() const { return settings_.noise; }
    // The kernel's, then the noise variance.
    Hyperparameters hyperparameters() { return detail::all_hyperparameters(settings_); }

    [[nodiscard]] Index size() const { return posterior_.size(); }
    [[nodiscard]] double mean() const { return posterior_.mean(); }      // of the prior
    [[nodiscard]] double jitter() const { return posterior_.jitter(); }  // added to the diagonal, if it was needed

    // Chooses a constant mean and each hyperparameter that isn't fixed.
    void fit(const Matrix& x, const Vector& y, const FitOptions& options = {}) { fit(x, y, Vector(), options); }

    // `known_noise` has each observation's own variance, on top of noise_variance().
    template <std::convertible_to<Vector> Variances>
    void fit(const Matrix& x, const Vector& y, const Variances& known_noise, const FitOptions& options = {}) {
        if (x.rows() == 0) throw UsageError("X has no rows: fit() needs at least one observation");
        if (options.restarts < 0)
            throw UsageError("restarts is " + std::to_string(options.restarts) + ": it must be at least 0");
        Posterior next = checked(x, y, known_noise);
        detail::fit(next, x, y, known_noise, options);
        adopt(std::move(next));
    }

    // The textbook model: a mean of zero, and the hyperparameters as they are.
    void condition(const Matrix& x, const Vector& y, const Vector& known_noise = {}) {
        Posterior next = checked(x, y, known_noise);
        next.kernel.adapt(detail::extent_of(x, y, 1));
        next.set_inputs(x, known_noise);
        next.factorize();
        next.set_targets(y.data(), Estimate::nothing);
        adopt(std::move(next));
    }

    // One more observation in O(n²), with nothing refitted.
    void add(const Vector& x, double y, double known_noise = 0) {
        const Vector value = Vector::Constant(1, y), noise = Vector::Constant(1, known_noise);
        if (size() == 0) return condition(x.transpose(), value, noise);
        require_points(x.transpose(), "x");
        require_observations(size() + 1, value, noise);
        posterior_.append(x.data(), y, known_noise);
    }
    void add(std::initializer_list<double> x, double y, double known_noise = 0) {
        add(Vector::Map(x.begin(), static_cast<Index>(x.size())), y, known_noise);
    }

    // With no observations, this and the next two describe the prior.
    [[nodiscard]] Prediction predict(const Matrix& queries) const {
        if (!ready(queries)) return prior(queries).predict(queries);
        // Chunks bound the memory, and are the threads' unit of work.
        const Index chunk = size() > 128 ? 384 : 96, count = queries.rows();
        Prediction result{Vector(detail::padded(count)), Vector(detail::padded(count))};
        detail::parallel_for((count + chunk - 1) / chunk, count * size() > 100'000, [&](Index index) {
            const Index top = index * chunk;
            posterior_.predict(detail::pad(queries.middleRows(top, std::min<Index>(chunk, count - top))),
                               &result.mean[top], &result.variance[top]);
        });
        result.mean.conservativeResize(count);
        result.variance.conservativeResize(count);
        return result;
    }

    // Of the latent function, between each two queries.
    [[nodiscard]] Matrix covariance(const Matrix& queries) const {
        if (!ready(queries)) return prior(queries).covariance(queries);
        const Matrix lower = joint(queries).covariance.topLeftCorner(queries.rows(), queries.rows());
        return lower.selfadjointView<Eigen::Lower>();
    }

    // One row a query and one column a sample of the latent function.
    [[nodiscard]] Matrix sample(const Matrix& queries, Index count, std::int64_t seed = 0) const {
        if (count < 0) throw UsageError("the count of samples is " + std::to_string(count) + ": it must be at least 0");
        if (!ready(queries)) return prior(queries).sample(queries, count, seed);
        Random random(seed);
        return detail::sample(joint(queries), queries.rows(), count, random).topRows(queries.rows());
    }

    [[nodiscard]] double log_marginal_likelihood() const { return posterior_.log_marginal_likelihood(); }

    // By the logarithm of each of hyperparameters(), fixed ones included.
    [[nodiscard]] Vector log_marginal_likelihood_gradient() const {
        Vector gradient = Vector::Zero(std::ssize(MatrixForm<K>(posterior_.kernel).hyperparameters()) + 1);
        detail::GradientScratch scratch;
        if (size() > 0)
            detail::likelihood_gradient(posterior_, scratch, gradient.data(), gradient[gradient.size() - 1]);
        return gradient;
    }

    [[nodiscard]] LeaveOneOut leave_one_out() const {
        return size() > 0 ? detail::leave_one_out(posterior_) : LeaveOneOut{};
    }

private:
    using Posterior = sonde::Posterior<MatrixForm<K>>;

    static void require_finite(const Matrix& numbers, const std::string& name) {
        for (Index i = 0; i < numbers.size(); ++i) {
            if (!std::isfinite(numbers(i)))
                throw UsageError("row " + std::to_string(i % numbers.rows()) + " of " + name + " has " +
                                 detail::text(numbers(i)) + ": every number must be finite");
        }
    }

    static void require_size(Index count, const std::string& what) {
        if (count > observation_limit)
            throw UsageError("there are " + std::to_string(count) + " " + what + ", whose matrix would take " +
                             std::to_string(count * count / 125'000'000) + " GB of memory: the limit is " +
                             std::to_string(observation_limit));
    }

    static void require_observations(Index count, const Vector& y, const Vector& known_noise) {
        require_size(count, "observations");
        require_finite(y, "y");
        require_finite(known_noise, "known_noise");
        for (const double variance : known_noise)
            if (variance < 0) throw UsageError("known_noise has " + detail::text(variance) + ": it must be at least 0");
    }

    void require_points(const Matrix& points, const std::string& name) const {
        require_finite(points, name);
        if (size() > 0 && points.cols() != posterior_.inputs().cols())
            throw UsageError(name + " has " + std::to_string(points.cols()) + " coordinates a point: the model has " +
                             std::to_string(posterior_.inputs().cols()));
    }

    // A posterior with the present settings and no data, if both are valid.
    [[nodiscard]] Posterior checked(const Matrix& x, const Vector& y, const Vector& known_noise) const {
        if (y.size() != x.rows() || (known_noise.size() > 0 && known_noise.size() != x.rows()))
            throw UsageError("X has " + std::to_string(x.rows()) + " rows, y has " + std::to_string(y.size()) +
                             " and known_noise " + std::to_string(known_noise.size()) +
                             ": each needs one an observation");
        if (x.cols() == 0) throw UsageError("X has no columns: it needs at least one");
        require_observations(x.rows(), y, known_noise);
        require_finite(x, "X");
        Posterior next = settings_;
        for (const Hyperparameter* one : next.kernel.hyperparameters()) one->require_positive();
        if (next.noise.value != 0) next.noise.require_positive();
        return next;
    }

    // Values are copied one by one where they can be, so that references to hyperparameters stay valid.
    void adopt(Posterior next) {
        settings_.kernel = next.kernel;
        settings_.noise = next.noise;
        posterior_ = std::move(next);
    }

    [[nodiscard]] bool ready(const Matrix& queries) const {
        require_points(queries, "queries");
        return size() > 0 || is_prior_;
    }

    [[nodiscard]] GaussianProcess prior(const Matrix& queries) const {
        GaussianProcess model = *this;
        model.condition(Matrix(0, queries.cols()), Vector());
        model.is_prior_ = true;
        return model;
    }

    [[nodiscard]] detail::Joint joint(const Matrix& queries) const {
        require_size(queries.rows(), "queries");
        return detail::joint(posterior_, detail::pad(queries));
    }

    Posterior settings_;  // holds no data: only what the user may change
    Posterior posterior_;
    bool is_prior_ = false;
};

}  // namespace sonde

// Chooses every free hyperparameter of a posterior from data in any units.
#pragma once

#include <limits>
#include <sonde/gp/likelihood.hpp>
#include <sonde/gp/scales.hpp>
#include <sonde/numerics/random.hpp>
#include <vector>

namespace sonde {

struct FitOptions {
    enum class Criterion { likelihood, leave_one_out };

    Criterion criterion = Criterion::likelihood;
    std::int64_t restarts = 2;  // beyond the starts at the hyperparameters' typical sizes and at their given values
    std::int64_t seed = 0;
};

namespace detail {

template <class K>
Hyperparameters all_hyperparameters(Posterior<K>& posterior) {
    Hyperparameters all = posterior.kernel.hyperparameters();
    all.push_back(&posterior.noise);
    return all;
}

// Exact data pull the signal variance up until the matrix is singular. Jitter that came only then would put a cliff in
// the criterion, so fitting always has this share.
inline constexpr double fitting_jitter = 1e-12;

template <class K>
void set_fitted_targets(Posterior<K>& posterior, const Vector& y, FitOptions::Criterion criterion) {
    const bool likelihood = criterion == FitOptions::Criterion::likelihood;
    posterior.set_targets(y.data(), likelihood ? Estimate::mean : Estimate::nothing, mean_of(y));
}

// False if the kernel is no covariance here: a user's may be one for some values only. If for none, the last
// factorization of the fit says so.
template <class K>
bool try_present_values(Posterior<K>& posterior, const Vector& y, FitOptions::Criterion criterion) {
    try {
        posterior.factorize(fitting_jitter);
    } catch (const UsageError&) {
        return false;
    }
    set_fitted_targets(posterior, y, criterion);
    return true;
}

inline constexpr double ruled_out = -std::numeric_limits<double>::infinity();

// One climb from the present values, on the posterior's inputs.
template <class K>
double climb_criterion(Posterior<K>& posterior, const Vector& y, FitOptions::Criterion criterion) {
    const Hyperparameters all = all_hyperparameters(posterior);
    GradientScratch scratch;
    const auto evaluate = [&](double* gradient) {
        double& noise_gradient = gradient[all.size() - 1];
        if (!try_present_values(posterior, y, criterion)) {
            std::fill_n(gradient, all.size(), 0.0);
            return ruled_out;
        }
        if (criterion == FitOptions::Criterion::leave_one_out)
            return leave_one_out_gradient(posterior, scratch, gradient, noise_gradient);
        likelihood_gradient(posterior, scratch, gradient, noise_gradient);
        return posterior.log_marginal_likelihood();
    };
    return tune(all, evaluate, {.evaluations = 200, .tolerance = 1e-4});
}

// Moves the values within their bounds, and returns their log prior.
inline double confine(const Hyperparameters& all) {
    const auto flat = [&](double* gradient) {
        std::fill_n(gradient, all.size(), 0.0);
        return 0.0;
    };
    return tune(all, flat, {.evaluations = 1});
}

// Whether the user, or an earlier fit, has moved it from the value that kernels (1) and the noise (0) start with.
inline bool was_given(const Hyperparameter* one) {
    return !one->fixed && one->value != 1 && one->value != 0 && one->value != one->typical;
}

// The criterion has a hill for each explanation of the data, such as smooth and noisy, or wiggly and exact. Each start
// finds its hill on a part of the rows, at a small part of the cost. Only all the rows say which hill is the best.
template <class K>
class HillSearch {
public:
    HillSearch(Posterior<K>& posterior, const Matrix& x, const Vector& y, const Vector& known_noise,
               const FitOptions& options)
        : posterior_(posterior),
          x_(x),
          y_(y),
          known_noise_(known_noise),
          options_(options),
          extent_(extent_of(x, y, known_noise)),
          neighbourly_(neighbourly_lengths(x, extent_)),
          all_(all_hyperparameters(posterior)),
          typical_(read(&Hyperparameter::typical)),
          wiggly_(typical_values(neighbourly_)),
          part_(std::min<Index>(x.rows(), std::max<Index>(least_part, x.rows() / 3))),
          random_(Random(options.seed).stream(1)) {}

    // Leaves the hyperparameters at the top of the best hill.
    void run() {
        const Values defaults = read(&Hyperparameter::least);
        // The default bounds follow the range of the inputs, which says nothing of how fine a detail they show.
        for (std::size_t i = 0; i < all_.size(); ++i) all_[i]->least *= std::min<double>(wiggly_[i] / typical_[i], 1);

        const std::vector<Index> scattered = scattered_rows();
        if (std::ranges::any_of(all_, was_given)) explore(given_or(typical_), scattered);
        explore(typical_, scattered);
        if (options_.restarts > 0) explore_finely(neighbourly_);
        Random random(options_.seed);
        for (std::int64_t start = 2; start <= options_.restarts; ++start) explore(shaken(typical_, random), scattered);
        if (options_.restarts > 0) explore_ripple();
        if (part_ < x_.rows()) climb_contenders();

        assign(hills_.front().values);
        for (std::size_t i = 0; i < all_.size(); ++i) all_[i]->least = defaults[i];
    }

private:
    using Values = std::vector<double>;  // one for each hyperparameter, with the noise last

    // Both scores are of all the rows, and include the log prior.
    struct Hill {
        Values values;
        double height = ruled_out;    // the criterion
        double held_out = ruled_out;  // the leave-one-out log probability
    };

    static constexpr Index least_part = 200;         // fewer rows would save little time
    static constexpr Index patch_count = 4;          // few, so that each holds several wiggles
    static constexpr double little_noise = 1e-2;     // of the leader's noise
    static constexpr double shake = 1.5;             // the deviation of a random start's logarithms
    static constexpr double noise_shake = 4.5;       // the noise is far less certain
    static constexpr double climb_gain_a_row = 0.1;  // generous for what a part's top gains by a climb on all the rows
    static constexpr double decisive_gain = 1.5;     // times the root of the count, which is about what chance gives
    static constexpr double chance_gain = 3;         // of wiggles that only follow the noise
    static constexpr double chance_gain_a_row = 0.01;  // few rows can't prove that much, even for real wiggles

    [[nodiscard]] Values read(double Hyperparameter::* member) const {
        Values values;
        for (const Hyperparameter* one : all_) values.push_back(one->*member);
        return values;
    }

    void assign(const Values& values) {
        for (std::size_t i = 0; i < all_.size(); ++i)
            if (!all_[i]->fixed) all_[i]->value = values[i];
    }

    // What would be typical if these were the typical lengths. Only the kernel knows which values follow them.
    [[nodiscard]] Values typical_values(const Vector& lengths) const {
        K kernel = posterior_.kernel;
        kernel.adapt({lengths, extent_.variance, extent_.unordered, extent_.point});
        Values values;
        for (const Hyperparameter* one : kernel.hyperparameters()) values.push_back(one->typical);
        values.push_back(posterior_.noise.typical);
        return values;
    }

    [[nodiscard]] Values given_or(Values values) const {
        for (std::size_t i = 0; i < all_.size(); ++i)
            if (was_given(all_[i])) values[i] = all_[i]->value;
        return values;
    }

    static Values shaken(Values values, Random& random) {
        for (double& value : values)
            value *= std::exp((&value == &values.back() ? noise_shake : shake) * random.normal());
        return values;
    }

    // The part with the least keys, in the data's order.
    std::vector<Index> least_rows(const Vector& keys) {
        std::vector<Index> rows = order_by(keys.data(), keys.size(), random_);
        rows.resize(static_cast<std::size_t>(part_));
        std::ranges::sort(rows);
        return rows;
    }

    std::vector<Index> scattered_rows() { return least_rows(Vector::Zero(x_.rows())); }

    // Thinned data would make wiggles look like noise, so these are all the rows around a few random ones.
    std::vector<Index> patches(const Vector& lengths) {
        Vector nearest = Vector::Constant(x_.rows(), std::numeric_limits<double>::infinity());
        for (Index patch = 0; patch < patch_count; ++patch) {
            const Index centre = random_.below(x_.rows());
            for (Index i = 0; i < x_.rows(); ++i) {
                double squared = 0;
                for (Index d = 0; d < x_.cols(); ++d) squared += std::pow((x_(i, d) - x_(centre, d)) / lengths[d], 2);
                nearest[i] = std::min<double>(nearest[i], squared);
            }
        }
        return least_rows(nearest);
    }

    // Climbs on `rows`, keeps the top, and leaves the posterior with all the inputs.
    void explore(const Values& start, const std::vector<Index>& rows) {
        Matrix x(part_, x_.cols());
        Vector y(part_), known_noise = Vector::Zero(part_);
        for (Index i = 0; i < part_; ++i) {
            const Index row = rows[static_cast<std::size_t>(i)];
            for (Index d = 0; d < x_.cols(); ++d) x(i, d) = x_(row, d);
            y[i] = y_[row];
            if (known_noise_.size() > 0) known_noise[i] = known_noise_[row];
        }
        posterior_.set_inputs(x, known_noise);
        assign(start);
        climb_criterion(posterior_, y, options_.criterion);
        posterior_.set_inputs(x_, known_noise_);
        keep_present();
    }

    // Tries whether most of what the leader takes for noise is wiggles of these lengths.
    void explore_finely(const Vector& lengths) {
        Values start = typical_values(lengths);
        start.back() = little_noise * std::min<double>(start.back(), hills_.front().values.back());
        explore(start, patches(lengths));
    }

    // Wiggles along one input of several are too fine for any other start to see, but they show in the residuals.
    void explore_ripple() {
        assign(hills_.front().values);
        if (!try_present_values(posterior_, y_, options_.criterion)) return;
        // A weight is a residual over its noise variance.
        const Ripple ripple = find_ripple(x_, extent_, posterior_.weights().data(), random_);
        if (ripple.length == 0) return;
        Vector lengths = extent_.lengths;
        lengths[ripple.input] = ripple.length;
        explore_finely(lengths);
    }

    // Climbs on all the rows: the leader, and each other hill that might overtake it.
    void climb_contenders() {
        for (const Hill& hill : std::exchange(hills_, {})) {
            if (!hills_.empty() && !contends(hill)) continue;
            assign(hill.values);
            climb_criterion(posterior_, y_, options_.criterion);
            keep_present();
        }
    }

    // A point with no valley halfway to a top that is known would only lead there again.
    bool contends(const Hill& hill) {
        if (!beats(hill, hills_.front(), climb_gain_a_row * count())) return false;
        for (const Hill& top : hills_) {
            Values halfway = hill.values;
            for (std::size_t i = 0; i < halfway.size(); ++i)
                halfway[i] = std::sqrt(halfway[i]) * std::sqrt(top.values[i]);
            assign(halfway);
            if (measure_present().height >= std::min<double>(hill.height, top.height)) return false;
        }
        return true;
    }

    Hill measure_present() {
        const double log_prior = confine(all_);
        Hill hill{read(&Hyperparameter::value)};
        if (!try_present_values(posterior_, y_, options_.criterion)) return hill;
        const double held_out = log_prior + leave_one_out(posterior_).log_probability;
        const bool likelihood = options_.criterion == FitOptions::Criterion::likelihood;
        const double height = likelihood ? log_prior + posterior_.log_marginal_likelihood() : held_out;
        if (!std::isnan(height + held_out)) hill.height = height, hill.held_out = held_out;
        return hill;
    }

    // The likelihood trusts the kernel. Where that suits the data badly, as one length scale does a ripple on a long
    // trend, the likelier hill can predict far worse. So a decisive gain in prediction comes first.
    [[nodiscard]] bool beats(const Hill& hill, const Hill& other, double allowance = 0) const {
        const double gain = hill.held_out - other.held_out;
        if (std::abs(gain) > decisive_gain * std::sqrt(count())) return gain > 0;
        return hill.height - handicap(hill) + allowance > other.height - handicap(other);
    }

    // Wiggles too short to reach a neighbour can pass for any noise, so they must fit better than chance lets them.
    [[nodiscard]] double handicap(const Hill& hill) const {
        for (std::size_t i = 0; i < all_.size(); ++i) {
            if (wiggly_[i] < typical_[i] && hill.values[i] < wiggly_[i] && !all_[i]->fixed)
                return std::min<double>(chance_gain, chance_gain_a_row * count());
        }
        return 0;
    }

    void keep_present() {
        Hill hill = measure_present();
        auto place = hills_.begin();
        while (place != hills_.end() && !beats(hill, *place)) ++place;
        hills_.insert(place, std::move(hill));
    }

    [[nodiscard]] double count() const { return static_cast<double>(x_.rows()); }

    Posterior<K>& posterior_;
    const Matrix& x_;
    const Vector &y_, &known_noise_;
    FitOptions options_;
    Extent extent_;
    Vector neighbourly_;
    Hyperparameters all_;
    Values typical_, wiggly_;  // at the typical lengths, and at the neighbourly ones
    Index part_;
    Random random_;
    std::vector<Hill> hills_;  // the best first
};

// Equal outputs give the criterion no top: it rises for ever as the variances shrink, towards certainty about places
// never seen. So the kernel keeps its typical sizes. Two outputs that agree do show that there is no noise.
template <class K>
void keep_typical_sizes(Posterior<K>& posterior, Index observations) {
    const Hyperparameters all = all_hyperparameters(posterior);
    for (Hyperparameter* one : all)
        if (!one->fixed) one->value = one->typical;
    if (observations > 1 && !posterior.noise.fixed) posterior.noise.value *= posterior.noise.least;
    confine(all);
}

// `known_noise` is empty or has one variance an observation. The kernel has been adapted to the data.
template <class K>
void fit(Posterior<K>& posterior, const Matrix& x, const Vector& y, const Vector& known_noise,
         const FitOptions& options) {
    if (varies(y)) {
        HillSearch<K>(posterior, x, y, known_noise, options).run();
    } else {
        keep_typical_sizes(posterior, y.size());
    }
    posterior.set_inputs(x, known_noise);

    // The jitter stood in for noise, so it is counted as that where it may be.
    if (Hyperparameter& noise = posterior.noise; !noise.fixed) {
        Vector variances(posterior.inputs().rows());
        posterior.kernel.diagonal(posterior.inputs(), variances.data());
        noise.value += fitting_jitter * variances.maxCoeff();
        if (noise.bounds) noise.value = std::min<double>(noise.value, noise.bounds->second);
    }
    posterior.factorize();
    set_fitted_targets(posterior, y, options.criterion);
}

}  // namespace detail
}  // namespace sonde

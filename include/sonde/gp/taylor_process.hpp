// A Gaussian process of many outputs around one point, whose prior is a Taylor series with random coefficients.
//
// For offsets a and b from that point, k = Σ s_d a_d b_d + c (exp(t) - 1 - t) with t = Σ w_d a_d b_d: a slope along
// each axis, and terms of every higher order. The variance grows quickly with the offset, so far readings count for
// little. All outputs share the kernel, and with it one factorization.
#pragma once

#include <sonde/gp/likelihood.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

class TaylorProcess {
public:
    // Row i of `changes` is how the outputs at row i of `offsets` differ from their readings at the centre. Those
    // readings are scaled to a length of 1.
    TaylorProcess(Matrix offsets, Matrix changes, bool noisy, const Tuning& tuning)
        : offsets_(std::move(offsets)), changes_(std::move(changes)), evidence_(tuning.residual_evidence) {
        const double least_offset = noisy ? tuning.residual_noisy_offset : 1e-15;
        std::vector<double> slopes;
        for (Index i = 0; i < size(); ++i)
            slopes.push_back(row_squares(changes_, i) / (row_squares(offsets_, i) + least_offset * least_offset));
        std::ranges::sort(slopes);
        // The very steepest may be where an output explodes, and most of the others along a valley.
        const double slope = slopes.data()[std::max<Index>(size() / 2, size() - dimension())] + 1e-20;
        const double reach = tuning.residual_length * tuning.residual_length * static_cast<double>(dimension());
        const auto add = [&](Index count, const Hyperparameter& one) {
            all_.insert(all_.end(), static_cast<std::size_t>(count), one);
        };
        add(dimension(), {.value = slope, .spread = tuning.residual_slope_spread, .least = 1e-12, .most = 1e4});
        add(dimension(), {.value = 1 / reach, .spread = tuning.residual_length_spread, .least = 1e-3, .most = 4});
        add(1, {.value = slope * reach, .spread = tuning.residual_curvature_spread, .least = 1e-12, .most = 1e6});
        add(1, {.value = noisy ? tuning.residual_noise : 1e-12,
                .spread = tuning.exact_nugget_spread,
                .least = 1e-12,
                .most = 1e14});
        choose_noise(noisy);
        Hyperparameters pointers;
        for (Hyperparameter& one : all_) pointers.push_back(&one);
        const auto criterion = [&](double* gradient) { return log_likelihood(gradient); };
        tune(pointers, criterion, {static_cast<int>(tuning.residual_fit_evaluations), 0.02, 0.7});
        log_likelihood(nullptr);
    }

    // False if the readings span more than doubles can hold.
    [[nodiscard]] bool usable() const { return std::isfinite(misfit_); }
    [[nodiscard]] Index dimension() const { return offsets_.cols(); }

    // The expected change of each output, and its derivatives: one row an output.
    [[nodiscard]] Vector mean(const Vector& offset, Matrix* jacobian = nullptr) const {
        Matrix slopes(rows(), jacobian != nullptr ? dimension() : 0);
        const Vector k = covariances(offset, slopes);
        Vector change(weights_.cols());
        if (jacobian != nullptr) jacobian->resize(change.size(), dimension());
        for (Index output = 0; output < change.size(); ++output) {
            change[output] = dot(k.data(), &weights_(0, output), rows());
            for (Index d = 0; d < slopes.cols(); ++d)
                (*jacobian)(output, d) = dot(&slopes(0, d), &weights_(0, output), rows());
        }
        return change;
    }

    // The expected squared error of that mean, summed over the outputs.
    [[nodiscard]] double variance(const Vector& offset) const {
        Matrix none;
        Vector k = covariances(offset, none);
        solve_forward(factor_, k.data());
        const double prior = pair(offset.data(), 1, offset.data(), 1).value;
        return (std::max<double>(prior - dot(k.data(), k.data(), rows()), 0) + jitter * prior) * misfit_ /
               static_cast<double>(size());
    }

    // The share of an error's square that lies along `direction`, times that direction's squared length.
    [[nodiscard]] double share_along(const Vector& direction) const {
        Vector along = Vector::Zero(rows());
        for (Index output = 0; output < direction.size(); ++output)
            add_multiple(along.data(), direction[output], &whitened_(0, output), rows());
        return dot(along.data(), along.data(), rows()) / (misfit_ + 1e-300);
    }

    // Takes the outputs there to come out as predicted.
    void fantasize(const Vector& offset) {
        append_row(changes_, mean(offset));
        append_row(offsets_, offset);
        log_likelihood(nullptr);
    }

private:
    static constexpr double jitter = 1e-11;

    struct Pair {
        double value;   // the kernel, with the centre's own noise, which every change shares
        double higher;  // exp(t) - 1 - t
        double rise;    // its derivative by t
    };

    [[nodiscard]] Index size() const { return offsets_.rows(); }
    [[nodiscard]] Index rows() const { return padded(size()); }
    [[nodiscard]] double slope(Index d) const { return all_.data()[d].value; }
    [[nodiscard]] double weight(Index d) const { return all_.data()[dimension() + d].value; }
    [[nodiscard]] double curvature() const { return all_[all_.size() - 2].value; }
    [[nodiscard]] double noise() const { return all_.back().value; }

    static double row_squares(const Matrix& matrix, Index row) {
        double sum = 0;
        for (Index j = 0; j < matrix.cols(); ++j) sum += matrix(row, j) * matrix(row, j);
        return sum;
    }

    static void append_row(Matrix& matrix, const Vector& row) {
        Matrix longer(matrix.rows() + 1, matrix.cols());
        for (Index j = 0; j < matrix.cols(); ++j) *std::copy_n(&matrix(0, j), matrix.rows(), &longer(0, j)) = row[j];
        matrix.swap(longer);
    }

    [[nodiscard]] Pair pair(const double* a, Index a_stride, const double* b, Index b_stride) const {
        double linear = 0, t = 0;
        for (Index d = 0; d < dimension(); ++d) {
            const double product = a[d * a_stride] * b[d * b_stride];
            linear += slope(d) * product;
            t += weight(d) * product;
        }
        const double higher = std::abs(t) < 1e-3 ? t * t * (0.5 + t / 6 + t * t / 24) : std::expm1(t) - t;
        return {linear + curvature() * higher + noise(), higher, higher + t};
    }

    // No gradient leads from too little noise to enough, so each size is tried outright.
    void choose_noise(bool noisy) {
        Hyperparameter& noise = all_.back();
        std::pair<double, double> best{-std::numeric_limits<double>::infinity(), noise.value};
        for (const double rival : {1e-12, 1e-7, 1e-4, 1e-2, 0.3}) {
            if (!noisy && rival > 1e-7) break;  // exact outputs may still be rounded
            noise.value = rival;
            const double score =
                log_likelihood(nullptr) - std::pow(std::log(rival / noise.typical) / noise.spread, 2) / 2;
            if (score > best.first) best = {score, rival};
        }
        noise.value = best.second;
    }

    // In the units of the factor. It fills as many columns of `slopes` as that has.
    [[nodiscard]] Vector covariances(const Vector& offset, Matrix& slopes) const {
        Vector k = Vector::Zero(rows());
        slopes.setZero();
        for (Index i = 0; i < size(); ++i) {
            const Pair one = pair(&offsets_(i, 0), size(), offset.data(), 1);
            k[i] = one.value * units_[i];
            for (Index d = 0; d < slopes.cols(); ++d)
                slopes(i, d) = (slope(d) + curvature() * one.rise * weight(d)) * offsets_(i, d) * units_[i];
        }
        return k;
    }

    // Offsets span decades, so what is factorized is the correlation. Outputs are far from independent, and count as
    // only `evidence_` of them.
    double log_likelihood(double* gradient) {
        std::vector<Pair> pairs;
        factor_.setIdentity(rows(), rows());
        for (Index j = 0; j < size(); ++j)
            for (Index i = j; i < size(); ++i)
                factor_(i, j) = pairs.emplace_back(pair(&offsets_(i, 0), size(), &offsets_(j, 0), size())).value;
        units_.setZero(rows());
        for (Index i = 0; i < size(); ++i) units_[i] = 1 / std::sqrt(factor_(i, i) + noise());
        for (Index j = 0; j < size(); ++j)
            for (Index i = j; i < size(); ++i)
                factor_(i, j) = i == j ? 1 + jitter : factor_(i, j) * units_[i] * units_[j];
        misfit_ = std::numeric_limits<double>::infinity();
        if (!factorize(corner(factor_), rows(), 1e-14)) return -misfit_;

        double log_root_determinant = 0;
        for (Index i = 0; i < size(); ++i) log_root_determinant += std::log(factor_(i, i) / units_[i]);
        whitened_.setZero(rows(), changes_.cols());
        for (Index output = 0; output < changes_.cols(); ++output) {
            for (Index i = 0; i < size(); ++i) whitened_(i, output) = changes_(i, output) * units_[i];
            solve_forward(factor_, &whitened_(0, output));
        }
        misfit_ = dot(whitened_.data(), whitened_.data(), whitened_.size());
        weights_ = whitened_;
        for (Index output = 0; output < changes_.cols(); ++output) solve_backward(factor_, &weights_(0, output));
        if (gradient != nullptr) differentiate(pairs, gradient);
        return -evidence_ * (misfit_ / 2 + log_root_determinant);
    }

    // By the hyperparameters' logarithms, as in gp/likelihood.hpp.
    void differentiate(const std::vector<Pair>& pairs, double* gradient) const {
        Matrix pulls, negated = weights_;
        negated *= -1;
        invert_factor(factor_, pulls);
        negate_square(corner(pulls), rows());
        subtract_product(corner(pulls), corner(weights_), corner(negated), {rows(), rows(), weights_.cols(), true});
        std::fill_n(gradient, all_.size(), 0.0);
        const Pair* one = pairs.data();
        for (Index j = 0; j < size(); ++j) {
            for (Index i = j; i < size(); ++i, ++one) {
                const double both = evidence_ * pulls(i, j) * units_[i] * units_[j], pull = i == j ? both / 2 : both;
                for (Index d = 0; d < dimension(); ++d) {
                    const double product = pull * offsets_(i, d) * offsets_(j, d);
                    gradient[d] += product * slope(d);
                    gradient[dimension() + d] += product * curvature() * one->rise * weight(d);
                }
                gradient[2 * dimension()] += pull * curvature() * one->higher;
                gradient[2 * dimension() + 1] += both * noise();
            }
        }
    }

    Matrix offsets_, changes_;
    double evidence_;
    std::vector<Hyperparameter> all_;  // each s, each w, c, and the noise
    Matrix factor_, whitened_, weights_;
    Vector units_;       // one over each reading's prior deviation
    double misfit_ = 0;  // the sum of the whitened squares
};

}  // namespace sonde::detail

// The variance of each noisy reading. Noise may be larger in some places than in others, and a reading may be an
// outlier.
#pragma once

#include <sonde/gp/likelihood.hpp>
#include <sonde/model/selection.hpp>

namespace sonde::detail {

// Expectation-maximization, after the most likely heteroscedastic Gaussian process (Kersting et al., ICML 2007).
class ReadingNoise {
public:
    // `common` is the one variance that was fitted to all the rows.
    ReadingNoise(const Matrix& x, const Vector& readings, double common, const Tuning& tuning)
        : local(Vector::Constant(x.rows(), common)), own(local), readings_(readings), tuning_(tuning) {
        const auto size = static_cast<std::size_t>(x.rows());
        Vector distances(x.rows());
        Ranking all;
        for (Index i = 0; i < x.rows(); ++i) {
            distances.setZero();
            for (Index d = 0; d < x.cols(); ++d)
                for (Index j = 0; j < x.rows(); ++j) distances[j] += (x(j, d) - x(i, d)) * (x(j, d) - x(i, d));
            all.resize(size);
            for (std::size_t j = 0; j < size; ++j) all[j] = {distances.data()[j], j};
            keep_least(all, static_cast<std::size_t>(tuning.noise_neighbours));
            neighbours_.push_back(all);
            tied_.push_back(std::ranges::count(readings, readings[i]) > 1);
        }
    }

    Vector local;  // the variance around each row
    Vector own;    // the same, or more for an outlier, which is never dropped

    // `held_out` is of a model with the variances `own`, and none may fall below `least`.
    void update(const LeaveOneOut& held_out, const Vector& least) {
        const Index size = own.size();
        Vector squares(size), ordinary(size);  // the expected squares of the errors; the same with outliers cut down
        Ranking everywhere;
        for (Index i = 0; i < size; ++i) {
            const double share = std::min<double>(own[i] / held_out.variance[i], 1);
            squares[i] = std::pow(share * (readings_[i] - held_out.mean[i]), 2) + (1 - share) * own[i];
            everywhere.emplace_back(0, i);
        }
        const double overall = robust_variance(everywhere, squares);
        for (Index i = 0; i < size; ++i) {
            const double usual = std::max<double>({overall, robust_variance(neighbours(i), squares), least[i]});
            const double limit = usual * tuning_.outlier_deviations * tuning_.outlier_deviations;
            ordinary[i] = tied_[static_cast<std::size_t>(i)] || squares[i] < limit
                              ? squares[i]
                              : limit * std::sqrt(limit / squares[i]);
        }
        const double common = std::accumulate(ordinary.begin(), ordinary.end(), 0.0) / static_cast<double>(size);
        for (Index i = 0; i < size; ++i) {
            double sum = tuning_.noise_prior_readings * common;
            for (const auto& [distance, j] : neighbours(i)) sum += ordinary.data()[j];
            local[i] = std::max<double>(
                sum / (tuning_.noise_prior_readings + static_cast<double>(neighbours(i).size())), least[i]);
            own[i] = local[i] * (ordinary[i] < squares[i] ? squares[i] / ordinary[i] : 1);
        }
    }

private:
    [[nodiscard]] const Ranking& neighbours(Index i) const { return neighbours_[static_cast<std::size_t>(i)]; }

    // From the median of these rows' squares. A reading that others share exactly, as draws of 0 or 1 do, is no
    // accident: it is never an outlier, and says nothing of what is one.
    [[nodiscard]] double robust_variance(const Ranking& rows, const Vector& squares) const {
        constexpr double median_of_chi_square = 0.455;
        std::vector<double> untied;
        for (const auto& [distance, i] : rows)
            if (!tied_[i]) untied.push_back(squares.data()[i]);
        std::ranges::sort(untied);
        return untied.empty() ? 0 : untied[untied.size() / 2] / median_of_chi_square;
    }

    const Vector& readings_;
    const Tuning& tuning_;
    std::vector<Ranking> neighbours_;
    std::vector<bool> tied_;
};

}  // namespace sonde::detail

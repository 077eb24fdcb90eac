// The step that runs a trial again, to see whether its readings change. model/noise.hpp reads the pairs.
#pragma once

#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

// The point itself if it may be repeated, or else with its continuous parameters moved by a hair. The longer hair is
// for a range so narrow that rounding swallows the shorter.
inline std::optional<Vector> repeated(const Vector& original, const Domain& domain) {
    for (const double hair : {0.0, 1e-3, 1e-1}) {
        Vector x = original;
        for (Index d = 0; d < x.size(); ++d)
            if (domain.steps(d) == nullptr) x[d] += (x[d] > 0.5 ? -hair : hair) * Replicates::resolution;
        if (domain.admit(x) && std::sqrt(squared_distance(x, original)) < Replicates::resolution) return x;
    }
    return std::nullopt;
}

// It takes a good trial whose reading the others explain badly: if there is noise, that one is the least likely to tie.
// Each pair that has settled nothing makes that count for more. It avoids readings that have been tested, and the
// centre, where many a formula has a jump.
inline std::optional<Vector> replicate_step(const Surrogates& models, const Replicates& replicates,
                                            const Domain& domain) {
    const Samples& rows = models.rows();
    Vector surprise = Vector::Zero(std::ssize(rows)), expected;
    for (std::size_t k = models.size(); k-- > 0;) {
        const Posterior<AnyKernel>& posterior = models[k].posterior();
        expected = leave_one_out(posterior).mean;
        const double doubt = models[k].noise.certain() ? 0 : std::sqrt(models[k].noise.chance / NoiseBelief::untested);
        for (Index i = 0; i < surprise.size(); ++i)
            surprise[i] = std::max<double>(surprise[i], doubt * std::abs(posterior.targets()[i] - expected[i]));
    }
    const double* readings = models[0].posterior().targets().data();
    Ranking ranking;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const double unfit = replicates.like(*rows[i]) + (rows[i]->id == 0 ? 1 : 0);
        ranking.emplace_back(std::max<double>(expected.data()[i], 0) + readings[i] -
                                 (1 + replicates.count()) * surprise.data()[i] + unfit,
                             i);
    }
    keep_least(ranking, effort::blind_tries);
    for (const auto& [rank, i] : ranking)
        if (std::optional<Vector> x = repeated(rows[i]->x, domain)) return x;
    return std::nullopt;
}

}  // namespace sonde::detail

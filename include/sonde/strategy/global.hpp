// One model over a whole domain, and the point that an acquisition likes best in it.
#pragma once

#include <sonde/acquisition/maximize.hpp>
#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

// Candidates lie near the `centres`, along their axes, and anywhere. `breadth` multiplies the effort.
inline std::optional<Choice> search_globally(Scorer& scorer, const Domain& domain, const std::vector<Vector>& centres,
                                             Random& random, int breadth = 1) {
    const Index axes = 6 * std::min<Index>(domain.dimension(), 32), count = Index{64} * breadth + axes;
    const Vector reach = Vector::Constant(domain.dimension(), 0.5);
    Candidates candidates(domain, count);
    for (const Vector& centre : centres) {
        candidates.add_near(centre, reach, (count - axes) / 2 / std::ssize(centres), random);
        candidates.add_along_axes(centre, axes / std::ssize(centres), random);
    }
    candidates.add_uniform(count - candidates.size(), random);
    return Maximizer(scorer, domain, reach, random)(candidates, {.starts = 2 * breadth});
}

}  // namespace sonde::detail

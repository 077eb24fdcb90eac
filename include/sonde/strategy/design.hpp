// The initial design: the first points of a search, before there is a model.
#pragma once

#include <optional>
#include <sonde/acquisition/domain.hpp>
#include <sonde/numerics/design.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// The centre, a Latin hypercube, and uniform points past its size.
class Design {
public:
    // The hypercube fills `spread` of each range, around its centre. One `seed` gives every point of one design.
    Design(Index size, double spread, const Random& seed, const Tuning& tuning)
        : size_(size), spread_(spread), seed_(seed), tries_(static_cast<int>(tuning.design_tries)) {}

    [[nodiscard]] Index size() const { return size_; }

    // Empty if the domain allowed none of a few tries.
    std::optional<Vector> point(Index index, const Domain& domain, Random& random) const {
        constexpr int attempts = 32;
        const Matrix hypercube = maximin_hypercube(domain);
        Vector x(domain.dimension());
        for (int attempt = 0; attempt < attempts; ++attempt) {
            for (Index d = 0; d < x.size(); ++d) {
                const bool centred = has_centre(domain, d);
                const bool planned = attempt == 0 && index < size_ && (index > 0 || centred);
                const double place = !planned ? random.uniform() : index == 0 ? 0.5 : hypercube(index - 1, d);
                x[d] = std::lerp(domain.box.low[d], domain.box.high[d],
                                 planned && centred ? 0.5 + spread_ * (place - 0.5) : place);
            }
            if (attempt >= attempts / 2 && domain.draw && !domain.draw(x, random)) break;
            if (domain.admit(x)) return x;
        }
        return std::nullopt;
    }

private:
    // No label, nor any of a few values, is more central than another.
    static bool has_centre(const Domain& domain, Index d) {
        constexpr std::int64_t few_values = 8;
        return domain.steps(d) == nullptr || (!domain.unordered(d) && domain.steps(d)->count() >= few_values);
    }

    // Of a few hypercubes, the one whose closest two points, the centre among them, are furthest apart. Only axes
    // with a centre count, so that no value of the others is favoured.
    [[nodiscard]] Matrix maximin_hypercube(const Domain& domain) const {
        const Index dimension = domain.dimension();
        Random random = seed_;
        Matrix best;
        double widest = -1;
        for (int k = 0; k < tries_; ++k) {
            Matrix points = latin_hypercube(size_ - 1, dimension, random);
            double closest = (std::numeric_limits<double>::max)();
            for (Index i = 0; i < points.rows(); ++i) {
                for (Index j = 0; j <= i; ++j) {
                    double squared = 0;
                    for (Index d = 0; d < dimension; ++d)
                        if (has_centre(domain, d)) squared += std::pow(points(i, d) - (j < i ? points(j, d) : 0.5), 2);
                    closest = std::min<double>(closest, squared);
                }
            }
            if (closest > widest) best.swap(points);
            widest = std::max<double>(widest, closest);
        }
        return best;
    }

    Index size_;
    double spread_;
    Random seed_;
    int tries_;
};

}  // namespace sonde::detail

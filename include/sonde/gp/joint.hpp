// The posterior at several points together: its covariance, and samples of it.
#pragma once

#include <sonde/gp/posterior.hpp>
#include <sonde/numerics/random.hpp>

namespace sonde::detail {

// Both are padded, and only the lower triangle of the covariance is filled.
struct Joint {
    Vector mean;
    Matrix covariance;
    double prior_variance = 0;  // the largest, which sets the size of rounding errors in the covariance
};

// For padded `queries`.
template <class K>
Joint joint(const Posterior<K>& posterior, const Matrix& queries) {
    const Index count = queries.rows();
    if (count == 0) return {};
    Joint result{Vector(count), Matrix::Zero(count, count)};
    const Matrix explained = posterior.explain(queries, result.mean.data());
    posterior.kernel.matrix(queries, queries, result.covariance);
    for (Index i = 0; i < count; ++i)
        result.prior_variance = std::max<double>(result.prior_variance, posterior.scale() * result.covariance(i, i));
    if (posterior.size() > 0)
        subtract_product(corner(result.covariance), corner(explained), corner(explained),
                         {count, count, explained.cols(), true});
    result.covariance *= posterior.scale();
    return result;
}

// One column a sample, at the first `size` of the points. Rows are padded.
inline Matrix sample(const Joint& joint, Index size, Index count, Random& random) {
    const Index rows = joint.mean.size();
    Matrix factor(rows, rows), samples(rows, count);
    if (rows == 0) return samples;
    factorize_with_jitter(factor, size, 1e-13, [&] {
        factor = joint.covariance;
        return joint.prior_variance;
    });
    for (Index s = 0; s < count; ++s) {
        std::copy_n(joint.mean.data(), rows, &samples(0, s));
        for (Index j = 0; j < size; ++j) {
            const Index top = j / block * block;
            add_multiple(&samples(top, s), random.normal(), &factor(top, j), rows - top);
        }
    }
    return samples;
}

}  // namespace sonde::detail

#include <Eigen/Cholesky>
#include <sonde/numerics/cholesky.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace {

// Diagonally dominant, and so positive definite.
sonde::Matrix definite_matrix(sonde::Index size) {
    sonde::Matrix result = matrices::uniform(size, size).selfadjointView<Eigen::Lower>();
    result.diagonal().array() += static_cast<double>(size) + 1;
    return result;
}

sonde::Matrix lower_part(const sonde::Matrix& matrix) { return matrix.triangularView<Eigen::Lower>(); }

}  // namespace

TEST_CASE("the product agrees with Eigen's in every shape") {
    using namespace sonde;
    // Each height of tile, then one and several bands and slabs.
    Index rows = 0, columns = 0, depth = 0;
    std::tie(rows, columns, depth) = GENERATE(table<Index, Index, Index>(
        {{8, 8, 8}, {16, 8, 24}, {24, 16, 24}, {40, 40, 40}, {184, 72, 240}, {208, 208, 208}, {272, 272, 272}}));
    const bool lower_result = GENERATE(false, true) && rows == columns;
    const bool upper_left = GENERATE(false, true);
    CAPTURE(rows, columns, depth, lower_result, upper_left);
    Matrix a = matrices::uniform(rows, depth, 1), b = matrices::uniform(columns, depth, 2);
    if (upper_left) a = a.triangularView<Eigen::Upper>();
    Matrix c = matrices::uniform(rows, columns, 3);
    const Matrix expected = c - a * b.transpose();
    detail::subtract_product(detail::corner(c), detail::corner(a), detail::corner(b),
                             {rows, columns, depth, lower_result, upper_left});
    CHECK((lower_result ? matrices::gap(lower_part(c), lower_part(expected)) : matrices::gap(c, expected)) < 1e-12);
}

TEST_CASE("the factor, its solves and its inverse agree with Eigen's") {
    using namespace sonde;
    const Index size = detail::padded(GENERATE(1, 8, 12, 20, 40, 68, 132, 520));
    CAPTURE(size);
    Matrix factor = definite_matrix(size);
    const Eigen::LLT<Matrix> expected(factor);
    factor.triangularView<Eigen::StrictlyUpper>().setConstant(std::nan(""));
    REQUIRE(detail::factorize(detail::corner(factor), size, 0));
    CHECK(matrices::gap(lower_part(factor), expected.matrixL()) < 1e-12);

    const Matrix given = matrices::uniform(24, size, 1);
    const Matrix solved = expected.matrixL().solve(given.transpose());
    Matrix rows = given;
    detail::solve_rows(detail::corner(rows), rows.rows(), detail::corner(factor), size);
    CHECK(matrices::gap(rows.transpose(), solved) < 1e-13);

    Vector x = given.row(0);
    detail::solve_forward(factor, x.data());
    CHECK(matrices::gap(x, solved.col(0)) < 1e-13);
    detail::solve_backward(factor, x.data());
    CHECK(matrices::gap(definite_matrix(size) * x, given.row(0).transpose()) < 1e-13);

    Matrix upper = Matrix::Zero(size, size);
    detail::invert_transposed(detail::corner(upper), detail::corner(factor), size);
    CHECK(matrices::gap(upper.transpose() * given.transpose(), solved) < 1e-13);
    const Matrix square = upper * upper.transpose();
    detail::negate_square(detail::corner(upper), size);
    CHECK(matrices::gap(lower_part(upper), lower_part(-square)) < 1e-15);
}

TEST_CASE("a matrix that is not positive definite is found out, wherever the fault is") {
    const sonde::Index row = GENERATE(0, 7, 8, 39);
    sonde::Matrix matrix = definite_matrix(40);
    matrix(row, row) = GENERATE(0.0, -1.0, std::nan(""));
    CHECK_FALSE(sonde::detail::factorize(sonde::detail::corner(matrix), 40, 0));
}

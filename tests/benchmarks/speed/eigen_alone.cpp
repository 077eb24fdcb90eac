// The yardstick for compile time: one Cholesky solve and one product.
#include <Eigen/Cholesky>
#include <iostream>

int main() {
    const Eigen::MatrixXd a = Eigen::MatrixXd::Random(50, 50);
    const Eigen::MatrixXd product = a * a.transpose();
    const Eigen::VectorXd solution = product.llt().solve(Eigen::VectorXd::Ones(50));
    std::cout << solution[0] << '\n';
}

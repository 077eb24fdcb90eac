// Any kernel behind one type, so that searches are compiled once. It costs one virtual call a matrix.
#pragma once

#include <memory>
#include <sonde/gp/kernel.hpp>
#include <type_traits>
#include <utility>

namespace sonde {

class AnyKernel {
public:
    template <class K>
        requires(!std::is_same_v<K, AnyKernel> && Kernel<K>)
    AnyKernel(K kernel)  // NOLINT(*-explicit-*)
        : held_(new Holder<MatrixForm<K>>(matrix_kernel(std::move(kernel)))) {}

    AnyKernel(const AnyKernel& other) : held_(other.held_->clone()) {}
    AnyKernel(AnyKernel&&) noexcept = default;
    AnyKernel& operator=(const AnyKernel& other) { return *this = AnyKernel(other); }
    AnyKernel& operator=(AnyKernel&&) noexcept = default;
    ~AnyKernel() = default;

    void adapt(const Extent& extent) { held_->adapt(extent); }
    Hyperparameters hyperparameters() { return held_->hyperparameters(); }
    void matrix(const Matrix& a, const Matrix& b, Matrix& out) const { held_->matrix(a, b, out); }
    void diagonal(const Matrix& x, double* out) const { held_->diagonal(x, out); }
    void column(const Matrix& x, const double* query, Column& out) const { held_->column(x, query, out); }
    void gradient(const Matrix& x, const Matrix& weights, double* out) const {
        gradient_from_memo(x, weights, Matrix(), out);
    }
    void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const { held_->matrix_with_memo(x, out, memo); }
    void gradient_from_memo(const Matrix& x, const Matrix& weights, const Matrix& memo, double* out) const {
        held_->gradient_from_memo(x, weights, memo, out);
    }

private:
    struct Interface {
        virtual ~Interface() = default;
        [[nodiscard]] virtual Interface* clone() const = 0;
        virtual void adapt(const Extent&) = 0;
        virtual Hyperparameters hyperparameters() = 0;
        virtual void matrix(const Matrix&, const Matrix&, Matrix&) const = 0;
        virtual void diagonal(const Matrix&, double*) const = 0;
        virtual void column(const Matrix&, const double*, Column&) const = 0;
        virtual void matrix_with_memo(const Matrix&, Matrix&, Matrix&) const = 0;
        virtual void gradient_from_memo(const Matrix&, const Matrix&, const Matrix&, double*) const = 0;
    };

    template <class K>
    struct Holder final : Interface {
        explicit Holder(K held) : kernel(std::move(held)) {}
        [[nodiscard]] Interface* clone() const override { return new Holder(kernel); }
        void adapt(const Extent& extent) override { kernel.adapt(extent); }
        Hyperparameters hyperparameters() override { return kernel.hyperparameters(); }
        void matrix(const Matrix& a, const Matrix& b, Matrix& out) const override { kernel.matrix(a, b, out); }
        void diagonal(const Matrix& x, double* out) const override { kernel.diagonal(x, out); }
        void column(const Matrix& x, const double* query, Column& out) const override { kernel.column(x, query, out); }
        void matrix_with_memo(const Matrix& x, Matrix& out, Matrix& memo) const override {
            detail::matrix_with_memo(kernel, x, out, memo);
        }
        void gradient_from_memo(const Matrix& x, const Matrix& weights, const Matrix& memo,
                                double* out) const override {
            detail::gradient_from_memo(kernel, x, weights, memo, out);
        }
        K kernel;
    };

    std::unique_ptr<Interface> held_;
};

}  // namespace sonde

// The residuals of one trial. They may be many, so the copies of a trial share them.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace sonde {

// Reads like a const std::vector<double>, and converts to one.
class Residuals {
public:
    static constexpr std::size_t limit = 100'000;

    Residuals() = default;
    explicit Residuals(std::vector<double> values)
        : values_(values.empty() ? nullptr : std::make_shared<const std::vector<double>>(std::move(values))) {}

    bool empty() const { return !values_; }
    std::size_t size() const { return values_ ? values_->size() : 0; }
    const double* begin() const { return values_ ? values_->data() : nullptr; }
    const double* end() const { return begin() + size(); }
    double operator[](std::size_t i) const { return (*values_)[i]; }

    operator std::vector<double>() const { return {begin(), end()}; }
    bool operator==(const Residuals& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

private:
    std::shared_ptr<const std::vector<double>> values_;
};

}  // namespace sonde

// A sum whose terms can change.
#pragma once

#include <cstddef>
#include <vector>

namespace sonde::detail {

// Taking a huge term back out of a running sum would take the others' digits with it. So terms are added in pairs, as
// are those sums in turn, and a change adds up again only the few that hold it.
class Total {
public:
    [[nodiscard]] double value() const { return levels_.back().empty() ? 0 : levels_.back().front(); }

    // A term that was never set is 0.
    void set(std::size_t index, double term) {
        if (term == at(0, index)) return;
        while (index >> (levels_.size() - 1) > 0) levels_.emplace_back(1, value());
        for (std::size_t level = 0; level < levels_.size(); ++level, index /= 2) {
            if (index >= levels_[level].size()) levels_[level].resize(index + 1);
            levels_[level][index] = term;
            term += at(level, index ^ 1U);
        }
    }

private:
    [[nodiscard]] double at(std::size_t level, std::size_t index) const {
        return index < levels_[level].size() ? levels_[level][index] : 0;
    }

    std::vector<std::vector<double>> levels_ = std::vector<std::vector<double>>(1);  // from the terms up to their sum
};

}  // namespace sonde::detail

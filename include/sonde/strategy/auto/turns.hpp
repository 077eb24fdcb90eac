// Whether the next step is local or global. Each kind keeps the turn for as long as it makes progress.
#pragma once

#include <cmath>
#include <cstdint>
#include <sonde/trial/history.hpp>
#include <vector>

namespace sonde::detail {

class Turns {
public:
    [[nodiscard]] bool local() const { return local_; }
    [[nodiscard]] bool awaits_local() const { return !pending_.empty(); }

    void give(bool local) {
        if (local && !local_) ++failed_turns_;
        local_ = local;
        misses_ = 0;
    }

    // Gains are the expected ones, in the objective's units.
    void expect_global(double gain) { global_gain_ = gain; }
    void expect_local(std::int64_t id, double gain) {
        if (pending_.empty()) pending_gain_ = gain;
        pending_.push_back(id);
    }

    // Whether a local step adds enough to those that are pending.
    [[nodiscard]] bool adds(double gain) const { return pending_.empty() || gain > 0.1 * pending_gain_; }

    // Whether polishing should wait for a far greater promise elsewhere. Promises that have failed count for less.
    [[nodiscard]] bool outbid(double gain) const { return gain < std::ldexp(0.002 * global_gain_, -failed_turns_); }

    // Whether the trial was a pending local step, which it then no longer is.
    bool settle(std::int64_t id) { return std::erase(pending_, id) > 0; }

    // Every global turn that fails makes the next local one more patient. But once the basin is `spent`, another
    // is the better hope.
    void count(bool local, bool progress, bool spent) {
        if (local != local_) return;
        misses_ = progress ? 0 : misses_ + 1;
        if (progress && !local) failed_turns_ = 0;
        const double local_patience = 0.5 + (spent ? 0.21 : 0.7) * failed_turns_, global_patience = spent ? 6 : 1;
        if (misses_ >= (local ? local_patience : global_patience)) give(!local_);
    }

    // A step that was abandoned or lost never settles.
    void forget_lost(const History& history) {
        std::erase_if(pending_, [&](std::int64_t id) { return !history.expected(id); });
    }

private:
    bool local_ = false;
    int misses_ = 0;
    int failed_turns_ = 0;
    double global_gain_ = 0;
    double pending_gain_ = 0;
    std::vector<std::int64_t> pending_;
};

}  // namespace sonde::detail

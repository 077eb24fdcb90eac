// Which of a run's trials may be compared, where some of their parameters were given.
#pragma once

#include <sonde/space/named.hpp>
#include <sonde/trial/trial.hpp>

namespace sonde::detail {

class Conditions {
public:
    explicit Conditions(const std::vector<Trial>& trials) {
        std::set<std::string> names;
        const Trial* latest = nullptr;
        for (const Trial& trial : trials) {
            names.insert(trial.given.begin(), trial.given.end());
            if (trial.done()) latest = &trial;
        }
        if (names.empty() || latest == nullptr) return;
        latest_ = latest->point;
        for (const std::string& name : names) {
            const std::optional<std::int64_t> i = latest_.space().find(name);
            const auto differs = [&](const Trial& trial) { return trial.done() && trial.point[*i] != latest_[*i]; };
            if (i && std::ranges::any_of(trials, differs)) varied_.push_back(*i);
        }
    }

    // Whether the done trials had different ones, so that the best may only have had the easiest.
    [[nodiscard]] bool vary() const { return !varied_.empty(); }

    [[nodiscard]] bool has(std::int64_t i) const { return std::ranges::count(varied_, i) > 0; }

    // The rest speak of the conditions of the latest done trial.
    [[nodiscard]] bool shared_by(const Trial& trial) const {
        return std::ranges::all_of(varied_, [&](std::int64_t i) { return trial.point[i] == latest_[i]; });
    }

    // Such as: air = 22.
    [[nodiscard]] std::string text() const {
        return listed([&](std::int64_t i) { return joined({latest_.space().name(i), " = ", latest_.label(i)}); });
    }

    // Such as: recommended({{"air", 22}}).
    [[nodiscard]] std::string call() const {
        const auto setting = [&](std::int64_t i) {
            const bool quoted = latest_.space()[i].kind() == Parameter::Kind::categorical;
            return joined({"{", in_quotes(latest_.space().name(i)), ", ",
                           quoted ? in_quotes(latest_.label(i)) : latest_.label(i), "}"});
        };
        return joined({"recommended({", listed(setting), "})"});
    }

    // An amended trial may lie between the steps, where no condition can be given.
    [[nodiscard]] std::vector<Setting> settings() const {
        std::vector<Setting> all;
        for (const std::int64_t i : varied_) {
            const Parameter& parameter = latest_.space()[i];
            if (parameter.unordered()) all.emplace_back(parameter.name(), latest_.label(i));
            if (!parameter.unordered()) all.emplace_back(parameter.name(), parameter.nearest(latest_[i]));
        }
        return all;
    }

private:
    template <class Text>
    [[nodiscard]] std::string listed(const Text& one) const {
        std::string all;
        for (const std::int64_t i : varied_) all = joined({all, all.empty() ? "" : ", ", one(i)});
        return all;
    }

    Point latest_;
    std::vector<std::int64_t> varied_;
};

}  // namespace sonde::detail

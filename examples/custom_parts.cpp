// A kernel, an acquisition and a whole strategy of your own.
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>

// A kernel needs only its value. It sees points of the unit cube, and the search fits what hyperparameters() lists.
struct Cauchy {
    sonde::Hyperparameter width{.name = "width", .value = 0.5};

    double operator()(const Eigen::VectorXd& a, const Eigen::VectorXd& b) const {
        return 1 / (1 + (a - b).squaredNorm() / (width.value * width.value));
    }
    sonde::Hyperparameters hyperparameters() { return {&width}; }
};

// An acquisition scores a belief, and higher is better. This one explores less as the data grow.
struct Cooling {
    double operator()(const sonde::Belief& belief) const {
        return belief.gain + 6 * belief.deviation / std::sqrt(static_cast<double>(belief.observations));
    }
};

// A strategy starts a search: a function from the trials so far to the next point. This one steps around the best.
struct HillClimb {
    double step = 0.1;

    sonde::Search start(const sonde::Task& task) const {
        return [task, size = step, random = sonde::Random(task.seed)](
                   const sonde::History& history) mutable -> std::optional<sonde::Point> {
            const double sign = sonde::sign(task.directions[0]);
            const sonde::Trial* best = nullptr;
            for (const sonde::Trial& trial : history.trials())
                if (trial.feasible() && (best == nullptr || sign * trial.value < sign * best->value)) best = &trial;
            if (best == nullptr) return std::nullopt;  // the optimizer then draws a point at random

            std::vector<double> unit;
            for (std::int64_t i = 0; i < task.space.size(); ++i)
                unit.push_back(best->point.unit(i) + size * random.normal());
            return sonde::point_at(task.space, unit);
        };
    }
};

int main() {
    const auto run = [](const sonde::Strategy& strategy) {
        const auto bowl = [](const sonde::Point& x) { return std::pow(x[0] - 1, 2) + std::pow(x[1] + 2, 2); };
        return sonde::optimize(bowl, {{-5, 5}, {-5, 5}}, sonde::minimize, {.budget = 30, .strategy = strategy});
    };
    std::cout << "Bayes with our own kernel and acquisition\n" << run(sonde::Bayes{Cauchy{}, Cooling{}});
    std::cout << "\nOur own strategy\n" << run(HillClimb{});
}

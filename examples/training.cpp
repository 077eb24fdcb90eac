// Tunes a small neural network that learns to tell two spirals apart. Each training reports its loss after every epoch,
// and hopeless ones are stopped early.
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>

namespace {

struct Example {
    double x, y, label;
};

std::vector<Example> spirals(int count, sonde::Random random) {
    std::vector<Example> all;
    for (int i = 0; i < count; ++i) {
        const double radius = std::sqrt(random.uniform()), label = i % 2 == 0 ? 1 : -1;
        all.push_back({label * radius * std::cos(7 * radius) + 0.04 * random.normal(),
                       label * radius * std::sin(7 * radius) + 0.04 * random.normal(), label});
    }
    return all;
}

// One hidden layer of rectifiers, trained on the logistic loss by stochastic gradient descent.
class Network {
public:
    Network(std::int64_t width, double scale) : units_(static_cast<std::size_t>(width)) {
        sonde::Random random;
        for (Unit& unit : units_)
            unit = {scale * random.normal(), scale * random.normal(), scale * random.normal() / 2, 0};
    }

    void learn(const Example& example, double rate, double decay) {
        const double push = rate * example.label / (1 + std::exp(example.label * output(example)));
        for (Unit& unit : units_) {
            const double activation = unit.activation(example), back = activation > 0 ? push * unit.out : 0;
            unit = {unit.by_x + back * example.x, unit.by_y + back * example.y, unit.bias + back,
                    unit.out * (1 - rate * decay) + push * activation};
        }
    }

    [[nodiscard]] double loss(const std::vector<Example>& examples) const {
        double total = 0;
        for (const Example& example : examples) total += std::log1p(std::exp(-example.label * output(example)));
        return total / static_cast<double>(examples.size());
    }

private:
    struct Unit {
        double by_x, by_y, bias, out;

        [[nodiscard]] double activation(const Example& at) const {
            return std::max(by_x * at.x + by_y * at.y + bias, 0.0);
        }
    };

    [[nodiscard]] double output(const Example& example) const {
        double total = 0;
        for (const Unit& unit : units_) total += unit.out * unit.activation(example);
        return total;
    }

    std::vector<Unit> units_;
};

}  // namespace

int main() {
    constexpr int epochs = 40;
    const std::vector<Example> training = spirals(500, sonde::Random(1)), validation = spirals(500, sonde::Random(2));
    const auto train = [&](const sonde::Point& x, const sonde::Reporter& report) {
        Network network(x.integer("width"), x["initial scale"]);
        double loss = 0;
        for (int epoch = 1; epoch <= epochs; ++epoch) {
            const double rate = x["rate"] * (1 - (epoch - 1.0) / epochs);
            for (const Example& example : training) network.learn(example, rate, x["decay"]);
            loss = network.loss(validation);
            if (report(epoch, loss) == sonde::Verdict::stop) break;
        }
        return loss;
    };
    const sonde::Space space{
        sonde::real("rate", 1e-4, 1, sonde::log_scale), sonde::real("decay", 1e-6, 0.1, sonde::log_scale),
        sonde::real("initial scale", 0.01, 10, sonde::log_scale), sonde::integer("width", 4, 128, sonde::log_scale)};
    std::cout << sonde::optimize(train, space, sonde::minimize, {.cost_limit = 20 * epochs});
}

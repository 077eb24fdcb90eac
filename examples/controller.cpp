// Tunes the PID controller of a simulated robot joint: a motor that turns a load through a springy gear, with a delayed
// and quantized sensor and a limit on torque. Gains that set the joint swinging fail their trial, and the run goes on.
#include <algorithm>
#include <cmath>
#include <deque>
#include <iostream>
#include <sonde/sonde.hpp>
#include <stdexcept>

namespace {

constexpr double time_step = 1e-4;  // s

// In SI units.
struct Joint {
    double motor_angle = 0;
    double motor_speed = 0;
    double load_angle = 0;
    double load_speed = 0;

    void advance(double motor_torque, double load_torque) {
        constexpr double motor_inertia = 0.01, load_inertia = 0.04, stiffness = 60, damping = 0.03, friction = 0.02;
        const double gear_torque = stiffness * (motor_angle - load_angle) + damping * (motor_speed - load_speed);
        motor_speed += time_step * (motor_torque - gear_torque - friction * motor_speed) / motor_inertia;
        load_speed += time_step * (gear_torque - load_torque) / load_inertia;
        motor_angle += time_step * motor_speed;
        load_angle += time_step * load_speed;
    }

    // What an encoder with 4,096 counts a turn reads.
    double measured_angle() const {
        constexpr double count = 1.534e-3;
        return count * std::round(load_angle / count);
    }
};

// Turns the load by one radian, and hangs a weight on it after a second. The cost is the angle's error over time, plus
// a price on the motor's heat.
double cost_of(const sonde::Point& gains) {
    constexpr double target = 1, torque_limit = 5, heat_price = 0.01, duration = 3;
    const double proportional = gains["proportional"], integral = gains["integral"], derivative = gains["derivative"];
    const double filter_time = gains["filter_time"], setpoint_weight = gains["setpoint_weight"];

    Joint joint;
    std::deque<double> readings(40);  // each takes 4 ms to arrive
    double error_sum = 0, smoothed = 0, cost = 0;
    for (int step = 0; step * time_step < duration; ++step) {
        readings.push_back(joint.measured_angle());
        const double angle = readings.front();
        readings.pop_front();

        const double speed = (angle - smoothed) / filter_time;
        smoothed += time_step * speed;
        const double demand =
            proportional * (setpoint_weight * target - angle) + integral * error_sum - derivative * speed;
        const double torque = std::clamp(demand, -torque_limit, torque_limit);
        if (torque == demand) error_sum += time_step * (target - angle);

        joint.advance(torque, step * time_step > 1 ? 1.5 : 0);
        if (std::abs(joint.load_angle) > 6) throw std::runtime_error("the joint hit its end stop");
        cost += time_step * (std::abs(target - joint.load_angle) + heat_price * torque * torque);
    }
    return cost;
}

}  // namespace

int main() {
    // A log scale suits a gain that is known only to within a few powers of ten.
    const sonde::Space space{
        sonde::real("proportional", 0.1, 100, sonde::log_scale),
        sonde::real("integral", 0.1, 1000, sonde::log_scale),
        sonde::real("derivative", 0.01, 10, sonde::log_scale),
        sonde::real("filter_time", 1e-3, 0.1, sonde::log_scale),
        sonde::real("setpoint_weight", 0, 1),
    };

    // The textbook gains for a rigid joint: three poles at -5 rad/s.
    const sonde::Point textbook(space, {3.75, 6.25, 0.75, 0.02, 0.5});
    std::cout << "Textbook gains cost " << cost_of(textbook) << ".\n\n";

    std::cout << sonde::optimize(cost_of, space, sonde::minimize, {.budget = 100});
}

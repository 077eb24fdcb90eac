// Sizes a two-stage CMOS operational amplifier with ngspice: the least power that meets its specification.
// Debian packages: ngspice
// Programs: ngspice
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sonde/sonde.hpp>
#include <stdexcept>

// The transistors follow the square law, with round numbers in place of a real process. Widths are in micrometres.
constexpr const char* amplifier = R"(
.model n nmos level=1 vto=0.7 kp=110u lambda=0.04 tox=14n cgso=0.2n cgdo=0.2n
.model p pmos level=1 vto=-0.7 kp=50u lambda=0.05 tox=14n cgso=0.2n cgdo=0.2n
vdd vdd 0 3.3
vin plus 0 dc 1.65 ac 1
* The mirror that sets both stages' currents
ibias vdd bias 2u
m8 bias bias 0 0 n l=1u w=2u
m5 tail bias 0 0 n l=1u w={tail_current*1u}
m7 out bias 0 0 n l=1u w={output_current*1u}
* The differential pair and its load
m1 left minus tail 0 n l=1u w={pair_width*1u}
m2 right plus tail 0 n l=1u w={pair_width*1u}
m3 left left vdd vdd p l=1u w={load_width*1u}
m4 right left vdd vdd p l=1u w={load_width*1u}
* The second stage, its Miller capacitor, and what it drives
m6 out right vdd vdd p l=1u w={output_width*1u}
cc right out {miller_pf*1p}
cl out 0 5p
* Feedback at DC alone, so that the sweep sees the open loop
lf out minus 1g
cf minus 0 1
.control
op
let milliwatts = -3300 * i(vdd)
let offset = 1000 * (v(out) - v(plus))
echo $&milliwatts $&offset > amplifier.txt
ac dec 20 10 10g
let degrees = 180 + cph(out) * 180 / pi
meas ac gain find vdb(out) at=10
meas ac unity when vdb(out)=0
meas ac margin find degrees when vdb(out)=0
echo $&gain $&unity $&margin >> amplifier.txt
quit
.endc
.end
)";

sonde::Outcome simulate(const sonde::Point& x) {
    std::ofstream netlist("amplifier.cir");
    netlist << "Two-stage amplifier\n";
    for (std::int64_t i = 0; i < x.size(); ++i) netlist << ".param " << x.space().name(i) << '=' << x.label(i) << '\n';
    netlist << amplifier << std::flush;

    double milliwatts = 0, offset = 0, gain = 0, hertz = 0, margin = 0;
    if (std::system("ngspice -b amplifier.cir > amplifier.log 2>&1") != 0 ||
        !(std::ifstream("amplifier.txt") >> milliwatts >> offset >> gain >> hertz >> margin)) {
        throw std::runtime_error("ngspice measured nothing");  // fails this trial, and the run goes on
    }
    sonde::Outcome outcome{.value = milliwatts};
    outcome.limits = {sonde::at_least("gain, dB", gain, 80), sonde::at_least("bandwidth, MHz", hertz / 1e6, 10),
                      sonde::at_least("phase margin", margin, 60), sonde::within("offset, mV", offset, -0.2, 0.2)};
    return outcome;
}

int main() {
    const sonde::Space space{sonde::real("tail_current", 2, 200, sonde::log_scale),  // in microamperes
                             sonde::real("output_current", 10, 1000, sonde::log_scale),
                             sonde::real("pair_width", 1, 100, sonde::log_scale),
                             sonde::real("load_width", 1, 100, sonde::log_scale),
                             sonde::real("output_width", 5, 500, sonde::log_scale),
                             sonde::real("miller_pf", 0.5, 10, sonde::log_scale)};
    std::cout << sonde::optimize(simulate, space, sonde::minimize, {.budget = 80});
}

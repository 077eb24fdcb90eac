// All of Sonde that needs only Eigen. The journal, the report, child processes and MPI have their own headers.
#pragma once

#include <sonde/run/optimize.hpp>
#include <sonde/run/warm_start.hpp>

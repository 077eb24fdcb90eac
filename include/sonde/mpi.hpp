// Sonde on a cluster, which needs MPI.
#pragma once

#include <sonde/mpi/optimize.hpp>
#include <sonde/sonde.hpp>

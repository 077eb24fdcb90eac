// All of Sonde that needs only Eigen. The journal, the report, child processes and MPI have their own headers.
#pragma once

#include <sonde/embedding/restore.hpp>
#include <sonde/gp/additive.hpp>
#include <sonde/gp/gaussian_process.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/gp/rational_quadratic.hpp>
#include <sonde/numerics/design.hpp>
#include <sonde/run/optimize.hpp>
#include <sonde/run/warm_start.hpp>
#include <sonde/strategy/auto.hpp>
#include <sonde/strategy/bayes.hpp>
#include <sonde/strategy/rembo.hpp>

// main() for Catch2 2.13; v3 brings its own.
#define CATCH_CONFIG_MAIN
#include "catch.hpp"

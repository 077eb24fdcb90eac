cmake_minimum_required(VERSION 4.4)
project(sonde VERSION 0.2.0 DESCRIPTION "Bayesian optimization in C++" LANGUAGES CXX)

# The installed package makes this check too. The cross compilers that are packaged for Windows and ARM are older.
set(tool_check [[
if(CMAKE_VERSION VERSION_LESS 4.4)
    message(FATAL_ERROR "Sonde needs CMake 4.4 or later, and this is ${CMAKE_VERSION}.")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Sonde needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()
]])
cmake_language(EVAL CODE "${tool_check}")

option(SONDE_TESTS "Build the tests" OFF)
option(SONDE_EXAMPLES "Build the examples" OFF)
option(SONDE_STRICT "In tests and examples, a warning or a missing optional dependency is an error" OFF)
option(SONDE_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})

include(FetchContent)
include(GNUInstallDirs)

# Eigen's version file refuses a range that spans 3.4 and 5, so no version is asked for.
if(NOT TARGET Eigen3::Eigen)
    find_package(Eigen3 QUIET NO_MODULE)
endif()
if(NOT TARGET Eigen3::Eigen)
    message(STATUS "Sonde: Eigen is not installed, fetching it")
    # SOURCE_SUBDIR names no real folder, which keeps Eigen's own targets out of the build.
    FetchContent_Declare(eigen GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git GIT_TAG 5.0.1 GIT_SHALLOW ON
                         SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(eigen)
    add_library(Eigen3::Eigen INTERFACE IMPORTED)
    target_include_directories(Eigen3::Eigen INTERFACE ${eigen_SOURCE_DIR})
elseif(Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "Sonde needs Eigen 3.4 or later, and found ${Eigen3_VERSION} in ${Eigen3_DIR}. "
                        "Configure with -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON to fetch a newer one.")
endif()
find_package(Threads REQUIRED)
if(SONDE_TESTS OR SONDE_EXAMPLES)
    find_package(nlohmann_json 3.10 QUIET)  # this early, so that sonde::compiled holds the journal
endif()

add_library(sonde INTERFACE)
add_library(sonde::sonde ALIAS sonde)
target_compile_features(sonde INTERFACE cxx_std_23)
target_include_directories(sonde INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sonde INTERFACE Eigen3::Eigen Threads::Threads)

# sonde::compiled is built by the project that links it, because Eigen's memory layout depends on the compiler's flags.
# The installed package therefore carries this recipe in place of a binary.
set(compiled_target [[
if(NOT TARGET sonde_compiled)
    file(CONFIGURE OUTPUT sonde_compiled.cpp CONTENT "#include <sonde/compile.hpp>\n")
    add_library(sonde_compiled STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/sonde_compiled.cpp")
    # Not an alias: a library that links an imported target can be exported, and its users then build their own.
    add_library(sonde::compiled INTERFACE IMPORTED GLOBAL)
    target_link_libraries(sonde::compiled INTERFACE sonde_compiled)
    set_target_properties(sonde_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
    target_compile_options(sonde_compiled PRIVATE "$<$<CXX_COMPILER_ID:MSVC>:/bigobj;/utf-8>")
    target_compile_definitions(sonde_compiled PUBLIC SONDE_COMPILED)
    target_link_libraries(sonde_compiled PUBLIC sonde::sonde)
    if(TARGET nlohmann_json::nlohmann_json)
        target_link_libraries(sonde_compiled PRIVATE nlohmann_json::nlohmann_json)
    else()
        include(CheckCXXSourceCompiles)
        check_cxx_source_compiles("#if !__has_include(<nlohmann/json.hpp>)\n#error\n#endif\nint main() {}"
                                  SONDE_FINDS_JSON)
        if(NOT SONDE_FINDS_JSON)
            target_compile_definitions(sonde_compiled PUBLIC SONDE_INLINE_JOURNAL)
        endif()
    endif()
endif()
]])
cmake_language(EVAL CODE "${compiled_target}")

if(SONDE_INSTALL)
    include(CMakePackageConfigHelpers)
    file(CONFIGURE OUTPUT sonde-config.cmake @ONLY CONTENT [[
@tool_check@
include(CMakeFindDependencyMacro)
if(NOT TARGET Eigen3::Eigen)
    find_dependency(Eigen3 NO_MODULE)
endif()
if(Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS 3.4)
    set(sonde_FOUND FALSE)
    set(sonde_NOT_FOUND_MESSAGE "Sonde needs Eigen 3.4 or later, and found ${Eigen3_VERSION} in ${Eigen3_DIR}.")
    return()
endif()
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/sonde-targets.cmake")
@compiled_target@]])
    write_basic_package_version_file(sonde-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
    set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/sonde)
    install(DIRECTORY include/sonde TYPE INCLUDE)
    install(FILES LICENSE TYPE DOC)
    install(TARGETS sonde EXPORT sonde-targets)
    install(EXPORT sonde-targets NAMESPACE sonde:: DESTINATION ${package_folder})
    install(FILES ${PROJECT_BINARY_DIR}/sonde-config.cmake ${PROJECT_BINARY_DIR}/sonde-config-version.cmake
            DESTINATION ${package_folder})
endif()

if(NOT SONDE_TESTS AND NOT SONDE_EXAMPLES)
    return()
endif()

# What follows is for Sonde's own programs.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and a scanned file is left out of a unity build

function(leave_out program dependency)
    if(SONDE_STRICT)
        message(FATAL_ERROR "${program} needs ${dependency}, which is not installed.")
    endif()
    message(STATUS "Sonde: leaving out ${program}, which needs ${dependency}")
endfunction()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT nlohmann_json_FOUND)
    message(STATUS "Sonde: nlohmann/json is not installed, fetching it")
    FetchContent_Declare(json GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0 GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(json)
endif()

add_library(sonde_program INTERFACE)
target_link_libraries(sonde_program INTERFACE sonde::compiled nlohmann_json::nlohmann_json)
if(NOT MSVC)
    set(SONDE_LIBRARY_LEVEL -O2 CACHE STRING "How sonde::compiled is optimized for tests and examples")
    set(SONDE_PROGRAM_LEVEL -O1 CACHE STRING "How tests and examples are optimized")
    set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${SONDE_STRICT}>:-Werror>)
    target_compile_options(sonde_compiled PRIVATE ${warnings} ${SONDE_LIBRARY_LEVEL})
    target_compile_options(sonde_program INTERFACE ${warnings} ${SONDE_PROGRAM_LEVEL})
endif()

enable_testing()
if(SONDE_TESTS)
    add_subdirectory(tests)
endif()
if(SONDE_EXAMPLES)
    add_subdirectory(examples)
endif()

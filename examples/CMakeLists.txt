# Every NAME.cpp here and every C++ block of the manual is a program, and a test that it runs.
add_custom_target(examples)

# By default Open MPI refuses to run as root or on fewer cores than ranks, and looks for a network.
set(on_four_ranks ${CMAKE_COMMAND} -E env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
                  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4)

# Parsing Sonde is half of an example's build, so those that include all of it share that work.
file(CONFIGURE OUTPUT parsed.cpp CONTENT "")
add_library(parsed OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/parsed.cpp)
target_link_libraries(parsed PRIVATE sonde_program)
target_precompile_headers(parsed PRIVATE <sonde/sonde.hpp>)

# The words of the source's "// HEADING:" line.
function(read_needs result source heading)
    file(STRINGS ${source} words REGEX "^// ${heading}: ")
    string(REPLACE "// ${heading}: " "" words "${words}")
    separate_arguments(words)
    set(${result} ${words} PARENT_SCOPE)
endfunction()

# An example names what it runs in a "// Programs:" line, and what else it links in a "// Libraries:" line. It is left
# out where one of them is missing.
function(add_example name source)
    read_needs(program_names ${source} Programs)
    foreach(program IN LISTS program_names)
        find_program(${program}_PROGRAM ${program})
        if(NOT ${program}_PROGRAM)
            leave_out(${name} ${program})
            return()
        endif()
    endforeach()

    read_needs(library_names ${source} Libraries)
    foreach(library IN LISTS library_names)
        find_library(${library}_LIBRARY ${library})
        if(NOT ${library}_LIBRARY)
            leave_out(${name} "lib${library}")
            return()
        endif()
        list(APPEND libraries ${${library}_LIBRARY})
    endforeach()

    file(STRINGS ${source} uses_mpi REGEX "^#include <sonde/mpi.hpp>")
    if(uses_mpi)
        if(NOT MPI_FOUND)
            leave_out(${name} MPI)
            return()
        endif()
        list(APPEND libraries MPI::MPI_CXX)
        set(launcher ${on_four_ranks})
    endif()

    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE sonde_program ${libraries} ${CMAKE_DL_LIBS})
    file(STRINGS ${source} uses_all REGEX "^#include <sonde/sonde.hpp>")
    if(uses_all AND NOT uses_mpi)
        target_precompile_headers(${name} REUSE_FROM parsed)
    endif()
    add_dependencies(examples ${name})
    add_test(NAME ${name} COMMAND sh -c [[rm -rf "$0" && mkdir -p "$0" && cd "$0" && exec "$@"]] output/${name}
                                  ${launcher} $<TARGET_FILE:${name}>)
endfunction()

function(add_examples_of_page page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    cmake_path(GET page STEM topic)
    file(READ ${page} rest)
    set(count 0)
    while(rest MATCHES "```cpp\r?\n(.*)")
        set(rest "${CMAKE_MATCH_1}")
        string(FIND "${rest}" "```" length)
        string(SUBSTRING "${rest}" 0 ${length} program)
        math(EXPR count "${count} + 1")
        set(source ${CMAKE_CURRENT_BINARY_DIR}/manual/${topic}_${count}.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT "@program@" @ONLY)
        add_example(manual_${topic}_${count} ${source})
    endwhile()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_example(${name} ${source})
endforeach()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB readme CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
foreach(page IN LISTS readme pages)
    add_examples_of_page(${page})
endforeach()

if(TEST lp_solve_crash)
    set_tests_properties(lp_solve_crash PROPERTIES PASS_REGULAR_EXPRESSION "Segmentation fault.*The best took")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME interrupted COMMAND ${PROJECT_SOURCE_DIR}/tests/platform/interrupt $<TARGET_FILE:manual_long-runs_2>)
endif()

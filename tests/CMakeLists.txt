# Every FOLDER/TOPIC_test.cpp joins one Catch2 program. The folders mirror those of include/sonde, except that run/ is
# tested in loop/, because tests/run is the script.
set(SONDE_TEST_FOLDERS "*" CACHE STRING "The folders of tests/ to build, as a list")
set(SONDE_TEST_FILES "." CACHE STRING "A regular expression for the test files to build, of those in the folders")

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
    message(STATUS "Sonde: Catch2 is not installed, fetching it")
    FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.16.0 GIT_SHALLOW ON
                         SYSTEM)
    FetchContent_MakeAvailable(Catch2)
endif()
if(Catch2_FOUND AND Catch2_VERSION VERSION_LESS 3)
    add_library(catch_main STATIC support/catch_main.cpp)
    target_link_libraries(catch_main PUBLIC Catch2::Catch2)
else()
    add_library(catch_main INTERFACE)
    target_link_libraries(catch_main INTERFACE Catch2::Catch2WithMain)
endif()

add_custom_target(tests)

# A folder with programs of its own has a CMakeLists.txt. Those of package/ and benchmarks/ are projects apart.
list(TRANSFORM SONDE_TEST_FOLDERS APPEND /CMakeLists.txt OUTPUT_VARIABLE patterns)
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
list(TRANSFORM lists REPLACE /.* "" OUTPUT_VARIABLE folders)
list(REMOVE_ITEM folders package benchmarks)
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
    get_directory_property(programs DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(program IN LISTS programs)
        add_dependencies(tests ${program})
    endforeach()
endforeach()

list(TRANSFORM SONDE_TEST_FOLDERS APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
list(FILTER sources INCLUDE REGEX "${SONDE_TEST_FILES}")
if(NOT sources)
    return()
endif()

# Files that are compiled together share Eigen's instantiations, which are most of the cost.
add_executable(sonde_tests ${sources})
add_dependencies(tests sonde_tests)
set_target_properties(sonde_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(sonde_tests PRIVATE .)
target_link_libraries(sonde_tests PRIVATE sonde_program catch_main)

list(TRANSFORM sources REPLACE ".*/(.*)\\.cpp" "\\1" OUTPUT_VARIABLE topics)
list(REMOVE_DUPLICATES topics)
foreach(topic IN LISTS topics)
    add_test(NAME ${topic} COMMAND sonde_tests --filenames-as-tags "[#${topic}]")
    set_tests_properties(${topic} PROPERTIES FAIL_REGULAR_EXPRESSION "No tests ran")
endforeach()

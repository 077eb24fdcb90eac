if(NOT MPI_FOUND)
    leave_out("the test on real ranks" MPI)
    return()
endif()

add_executable(mpi_ranks ranks.cpp)
target_include_directories(mpi_ranks PRIVATE ..)
target_link_libraries(mpi_ranks PRIVATE sonde_program MPI::MPI_CXX)
add_test(NAME mpi_ranks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:mpi_ranks>)

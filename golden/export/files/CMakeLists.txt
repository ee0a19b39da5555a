# Builds one kernel and its host program. run.sh gives KERNEL, RUN_MODE, SOC_VERSION and ASCEND_CANN_PACKAGE_PATH.
cmake_minimum_required(VERSION 3.16)
project(ascheck_bundle CXX)

set(source "${CMAKE_CURRENT_SOURCE_DIR}/kernels/${KERNEL}.cpp")
file(STRINGS "${source}" kind LIMIT_COUNT 1)
string(REGEX MATCH "[01]$" is_cube "${kind}")
add_executable(host host.cpp)
target_compile_definitions(host PRIVATE KERNEL=${KERNEL} ASCHECK_CUBE=${is_cube})

if(RUN_MODE STREQUAL "cpu")
    list(APPEND CMAKE_PREFIX_PATH "${ASCEND_CANN_PACKAGE_PATH}/tools/tikicpulib/lib/cmake")
    find_package(tikicpulib REQUIRED)
    target_sources(host PRIVATE "${source}")
    target_compile_options(host PRIVATE -std=c++17)
    target_link_libraries(host PRIVATE tikicpulib::${SOC_VERSION})
else()
    # The module's folder differs between installs.
    file(GLOB modules
        "${ASCEND_CANN_PACKAGE_PATH}/*/tikcpp/ascendc_kernel_cmake/ascendc.cmake"
        "${ASCEND_CANN_PACKAGE_PATH}/tikcpp/ascendc_kernel_cmake/ascendc.cmake")
    if(NOT modules)
        message(FATAL_ERROR "There is no ascendc.cmake under ${ASCEND_CANN_PACKAGE_PATH}")
    endif()
    list(GET modules 0 module)
    # The host calls the launch stub and has no <<<>>>, so the kernel needs no pass of the host compiler.
    set(ASCEND_KERNEL_LAUNCH_ONLY ON)
    include("${module}")
    ascendc_library(kernels SHARED "${source}")
    target_link_libraries(host PRIVATE host_intf_pub kernels ascendcl)
endif()

# Stands in for the vendor's module. The kernel is not compiled; a runtime that misbehaves on request takes its place.
get_filename_component(stand_in "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
add_library(host_intf_pub INTERFACE)
target_include_directories(host_intf_pub INTERFACE "${stand_in}/include")
add_library(ascendcl INTERFACE)

function(ascendc_library name type source)
    if(source MATCHES "_Abs.cpp$")
        message(FATAL_ERROR "this kernel does not build")
    endif()
    add_library(${name} ${type} "${stand_in}/runtime.cpp")
    target_compile_definitions(${name} PRIVATE LAUNCH=aclrtlaunch_${KERNEL})
endfunction()

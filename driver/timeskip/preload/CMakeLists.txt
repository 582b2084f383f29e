# It is loaded into other people's programs, so it has no sanitizer and needs nothing but libc.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS "")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(faultdrill_preload MODULE ${sources})
target_include_directories(faultdrill_preload PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(faultdrill_preload PRIVATE -O2 -fno-sanitize=all -fno-exceptions -fno-rtti -fvisibility=hidden
                       -ftls-model=initial-exec -U_GLIBCXX_ASSERTIONS -Wno-ignored-attributes)
target_link_options(faultdrill_preload PRIVATE -fno-sanitize=all -nodefaultlibs -s LINKER:-z,defs,-z,now)
target_link_libraries(faultdrill_preload PRIVATE c gcc)

# Option structs are filled with designated initializers that leave the rest at their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# g++ 12 reports impossible overlaps inside std::string's operator+ (GCC bug 105329).
add_compile_options(-Wno-restrict)
# It takes a source in a batch for a header, where a member of an unnamed type would be a risk.
add_compile_options(-Wno-subobject-linkage)

# Beast 1.81 asserts wrongly, and so aborts, when the last chunk of an empty body arrives in two pieces.
add_compile_definitions(BOOST_DISABLE_ASSERTS)

if(FAULTDRILL_SANITIZE)
  add_compile_options(-fsanitize=${FAULTDRILL_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${FAULTDRILL_SANITIZE})
  # That check opens a pipe, so it gives false alarms in the tests that use up every descriptor.
  if(FAULTDRILL_TESTS)
    add_compile_options(-fno-sanitize=vptr)
  endif()
endif()

# Makes the library faultdrill_NAME from every source in the current folder and below.
function(faultdrill_folder name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  # That folder is a library for other programs.
  list(FILTER sources EXCLUDE REGEX "/timeskip/preload/")
  add_library(faultdrill_${name} STATIC ${sources})
  target_include_directories(faultdrill_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(faultdrill_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})

  set_target_properties(faultdrill_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS faultdrill_${name} EXPORT faultdrill)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/faultdrill/${folder} FILES_MATCHING PATTERN *.hpp
          PATTERN catalog EXCLUDE PATTERN preload EXCLUDE)
endfunction()

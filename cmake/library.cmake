# retrace_image(LAYER NAME FOLDER FILES...) compiles JavaScript to one image of bytecode, which the layer's
# NAME_image.S takes in.
function(retrace_image layer name folder)
  set(image ${PROJECT_BINARY_DIR}/${name}.image)
  add_custom_command(
    OUTPUT ${image}
    COMMAND retrace_precompiler ${name} ${image} ${folder}/ ${ARGN}
    DEPENDS retrace_precompiler ${ARGN}
    COMMENT "Compiling ${name}.image"
    VERBATIM)
  target_sources(retrace_${layer} PRIVATE ${image})
  set_source_files_properties(src/${layer}/${name}_image.S PROPERTIES OBJECT_DEPENDS ${image})
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/host/lib/*.js)
retrace_image(host library ${PROJECT_SOURCE_DIR}/src/host/lib ${library_sources})

# built_in_module(NAME FILE IS_TYPED)
function(built_in_module name file is_typed)
  set(module ${PROJECT_BINARY_DIR}/built_ins/${name}.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/builtins/js/${file})
  file(READ src/builtins/js/${file} text)
  string(REPLACE "$isTyped" ${is_typed} text "${text}")
  file(CONFIGURE OUTPUT ${module} CONTENT "@text@" @ONLY)
  set(built_in_sources ${built_in_sources} ${module} PARENT_SCOPE)
endfunction()

built_in_module(Array sequence.js false)
built_in_module(TypedArray sequence.js true)
built_in_module(MergeSort merge_sort.js false)
retrace_image(builtins built_ins ${PROJECT_BINARY_DIR}/built_ins ${built_in_sources})

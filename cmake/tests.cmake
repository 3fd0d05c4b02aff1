# The unit tests of a layer are tests/LAYER/*.cpp, and make the executable LAYER_tests.
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
enable_testing()

foreach(folder IN LISTS retrace_layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS tests/${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  # From the runtime up, a test may run JavaScript, which takes the whole engine.
  if(folder MATCHES "^(runtime|interpreter|builtins|jit|cache)$")
    set(layer retrace_api)
  else()
    set(layer retrace_${folder})
  endif()
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE tests)
  target_compile_definitions(${folder}_tests PRIVATE RETRACE_JS_TESTS="${PROJECT_SOURCE_DIR}/tests/js")
  target_compile_options(${folder}_tests PRIVATE -fexceptions -frtti -O0)  # RapidCheck reports by throwing.
  target_compile_options(${folder}_tests PRIVATE -fno-sanitize=vptr)  # It would need the engine's type information.
  target_link_libraries(${folder}_tests PRIVATE ${layer} GTest::gtest_main rapidcheck)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endforeach()

target_compile_definitions(api_tests PRIVATE $<$<BOOL:${RETRACE_JIT}>:RETRACE_JIT>)

# The tests labelled whole-engine need only the command to be built.
add_test(NAME js COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-js --engine $<TARGET_FILE:retrace>
                         $<$<NOT:$<BOOL:${RETRACE_JIT}>>:--no-counters> COMMAND_EXPAND_LISTS)
if(RETRACE_JIT)
  add_test(NAME random COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-random --engine $<TARGET_FILE:retrace>
                               --count $<IF:$<BOOL:${RETRACE_SANITIZE}>,20,200>)  # scripts/check-all runs more.
  set_tests_properties(random PROPERTIES LABELS whole-engine)
endif()
add_test(NAME node COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-node --engine $<TARGET_FILE:retrace>)
add_test(NAME command COMMAND ${PROJECT_SOURCE_DIR}/tests/command/test_command.py)
add_test(NAME cache-command COMMAND ${PROJECT_SOURCE_DIR}/tests/command/test_cache.py)
add_test(NAME compiler-command COMMAND ${PROJECT_SOURCE_DIR}/tests/command/test_compiler.py)
add_test(NAME report COMMAND ${PROJECT_SOURCE_DIR}/tests/command/test_report.py)
add_test(NAME repl COMMAND ${PROJECT_SOURCE_DIR}/tests/command/test_repl.py)
set_tests_properties(command cache-command compiler-command report repl
                     PROPERTIES ENVIRONMENT RETRACE=$<TARGET_FILE:retrace>)
set_tests_properties(js node command cache-command compiler-command report repl PROPERTIES LABELS whole-engine)

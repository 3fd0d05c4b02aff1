find_path(quickjs_INCLUDE quickjs.h PATHS ${RETRACE_QUICKJS} PATH_SUFFIXES include/quickjs REQUIRED NO_DEFAULT_PATH)
find_library(quickjs_LIBRARY quickjs PATHS ${RETRACE_QUICKJS} PATH_SUFFIXES lib/quickjs REQUIRED NO_DEFAULT_PATH)

add_executable(embedding_bench main.cpp)
set_target_properties(embedding_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(embedding_bench SYSTEM PRIVATE ${quickjs_INCLUDE})
target_compile_options(embedding_bench PRIVATE -fexceptions)
target_link_libraries(embedding_bench PRIVATE retrace::retrace ${quickjs_LIBRARY})

# How everything is compiled and linked. No flag names an absolute path, so checkouts can share one ccache.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(
  -Wall -Wextra -Werror -Wno-invalid-offsetof
  -fno-exceptions -fno-rtti -fno-strict-aliasing
  -ffp-contract=off  # JavaScript rounds after every operation: no fused multiply-add.
  -fno-pie -ffunction-sections -fdata-sections)
add_link_options(-no-pie LINKER:--gc-sections)
add_link_options(LINKER:--build-id)  # The code cache knows a build by it.

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  add_compile_options(-fno-stack-protector -fcf-protection=none)
  # At -O2, GCC otherwise vectorizes no loop of unknown length, such as a scan of a string.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fvect-cost-model=cheap>)
  # Pairing up scalars loads two fresh stores as one vector, which stalls; and `rep stos` is slow to start.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-tree-slp-vectorize>)
  if(has_back_end)
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-mstringop-strategy=libcall>)
  endif()
  # GCC 12 sees an overlap that is not there when it inlines std::string::assign (GCC bug 105329).
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
endif()

if(RETRACE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # This check moves local variables off the stack, where the collector would not find them.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=asan-use-after-return=0>
                      $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fsanitize-address-use-after-return=never>)
  add_link_options(-fsanitize=address,undefined)
endif()

if(RETRACE_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

if(RETRACE_FAST_START)
  # Loading libstdc++ would almost double the time of an empty program.
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--as-needed)
else()
  find_program(MOLD mold)
  if(MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()

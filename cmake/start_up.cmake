# Puts together what a short run of the command touches, so that it takes few page faults: the functions that
# scripts/order-start-up has listed, and the engine's string literals, which would be merged among ICU's.
set(order ${CMAKE_CURRENT_LIST_DIR}/start_up_order.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${order})
file(STRINGS ${order} functions REGEX "^[^#]")
list(TRANSFORM functions REPLACE "([CD])[12]E" "\\1?E")  # A constructor has two names, and one section.
list(TRANSFORM functions REPLACE ".+" "*(.text.\\0)")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT start_up.ld CONTENT [[
SECTIONS { .text.first : { *crt*.o(.text) *libgcc.a:_popcount*(.text) *(.text.startup .text.startup.*) ${functions} } } INSERT BEFORE .text;
SECTIONS { .rodata.first : { *.cpp.o(.rodata*.str1.*) } } INSERT BEFORE .rodata;
]])
target_link_options(retrace PRIVATE LINKER:--script=${PROJECT_BINARY_DIR}/start_up.ld)
set_property(TARGET retrace APPEND PROPERTY LINK_DEPENDS ${PROJECT_BINARY_DIR}/start_up.ld)

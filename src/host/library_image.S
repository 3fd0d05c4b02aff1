// What the precompiler made of src/host/lib.
  .section .rodata.library, "a"
  .balign 8
  .globl retrace_library_image
retrace_library_image:
  .incbin "library.image"

  .section .note.GNU-stack, "", %progbits

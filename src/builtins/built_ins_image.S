// What the precompiler made of src/builtins/js.
  .section .rodata.built_ins, "a"
  .balign 8
  .globl retrace_built_ins_image
  .hidden retrace_built_ins_image
retrace_built_ins_image:
  .incbin "built_ins.image"

  .section .note.GNU-stack, "", %progbits

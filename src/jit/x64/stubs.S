// The machine code that all units share. See registers.h for the conventions.
.intel_syntax noprefix
.text

.macro FUNCTION name
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 4
\name:
.endm

// uint64_t (Vm&, const void* argument, const void* entry)
FUNCTION retrace_enter
  push rbx
  push r12
  push r13
  push r14
  push r15
  mov r14, rdi
  movabs r15, 0xfffe000000000000
  call rdx
  pop r15
  pop r14
  pop r13
  pop r12
  pop rbx
  ret

FUNCTION retrace_no_tree
  push rbp
  mov rbp, rsp
  push rsi
  mov eax, -2
  leave
  ret

FUNCTION retrace_select_variant
  push rsi
  call retrace_entry_of_variant@PLT
  pop rsi
  mov rdi, r14
  jmp rax

// Jumped to with the exit's number in eax and the link table in r11. Saves a MachineState, and returns from the unit
// with what the handler gives.
FUNCTION retrace_exit_stub
  sub rsp, 256
  .set slot, 0
  .irp register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    mov [rsp + slot * 8], \register
    .set slot, slot + 1
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
    movsd [rsp + (16 + \number) * 8], xmm\number
  .endr
  mov rdi, r14
  mov rsi, [r11 + 1 * 8]
  mov edx, eax
  mov rcx, rsp
  mov r8, [rbp - 8]
  call [r11 + 2 * 8]
  leave
  ret

// Calls r11(vm, a, b), where b and then a were pushed, and pops them. Changes only rax, r11 and xmm15. The collector
// finds the saved registers on the stack.
FUNCTION retrace_preserving_stub
  .cfi_startproc  // For profilers, which find the calling code with it.
  .irp register, rcx, rdx, rsi, rdi, r8, r9, r10
    push \register
    .cfi_adjust_cfa_offset 8
  .endr
  sub rsp, 128
  .cfi_adjust_cfa_offset 128
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
    movsd [rsp + \number * 8], xmm\number
  .endr
  mov rdi, r14
  mov rsi, [rsp + 192]
  mov rdx, [rsp + 200]
  call r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
    movsd xmm\number, [rsp + \number * 8]
  .endr
  add rsp, 128
  .cfi_adjust_cfa_offset -128
  .irp register, r10, r9, r8, rdi, rsi, rdx, rcx
    pop \register
    .cfi_adjust_cfa_offset -8
  .endr
  ret 16
  .cfi_endproc

.section .note.GNU-stack, "", @progbits

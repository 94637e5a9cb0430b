; Unrolled hashing, vector and string routines, ROUNDS of each, written with macros.
bits 64
default rel

struc state
  .words: resd 8
  .length: resq 1
endstruc

%define rotation(i) (((i) * 7 + 3) % 31 + 1)
%macro mix 4-5 0x5a827999
  mov eax, %2
  %if %4 & 1
    xor eax, %3
  %else
    and eax, %3
  %endif
  lea %1, [%1 + eax + %5]
  add %1, [rsi + 4 * (%4 % 16)]
  rol %1, rotation(%4)
%endmacro

%macro routine 1-*
  global %1
  align 16
  %1:
  %rep %0 - 1
    %rotate 1
    %ifnidni %1, rax
      push %1
    %endif
  %endrep
%endmacro

section .text
extern report
%assign n 0
%rep ROUNDS
routine hash %+ n, rbx, rbp
  mov ebx, [rdi + state.words]
.block:
  %assign i 0
  %rep n % 12 + 2
    mix ebx, ecx, edx, i
    mix edx, ebx, ecx, i, 0x6ed9eba1
    %assign i i + 1
  %endrep
  add rsi, 64
  sub qword [rdi + state.length], 64
  ja .block
  vmovups ymm0, [weights + 32 * (n & 3)]
  vfmadd231ps ymm1, ymm0, [rsi + rcx * 8]
  pshufd xmm2, xmm1, 0b00011011
  cmp byte [rsi], 'a'
  jne .done
  lea rdi, [message]
  call report
.done:
  pop rbp
  pop rbx
  ret
%assign n n + 1
%endrep

section .data
weights: times 8 dd 0.25, 1.5, -3.0e2, 7.125
message: db "block done", 10, 0
length equ $ - message
section .bss
buffer: resb 4096

# The inner loop of a dot product of floats, eight at a time. Each multiply-add waits for the one
# before it, so the loop is as slow as that instruction's latency.
.Lloop:
	vmovups	(%rdi,%rax,4), %ymm1
	vfmadd231ps	(%rsi,%rax,4), %ymm1, %ymm0
	addq	$8, %rax
	cmpq	%rdx, %rax
	jb	.Lloop

define i32 @f(i32 %x) {
  %small = icmp slt i32 %x, 7
  br i1 %small, label %yes, label %no
yes:
  ret i32 %x
no:
  ret i32 7
}

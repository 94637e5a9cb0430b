/* Names a part of a run, for `cyclecast record`. It is C and C++, and needs no library.
 *
 *   CYCLECAST_REGION_BEGIN("parse");
 *   parse(text);
 *   CYCLECAST_REGION_END("parse");
 *
 * A region holds all that its thread runs between the two markers. They may be in different
 * functions, and regions may nest or overlap. A marker is a no-op instruction with the name's
 * address in a register. The compiler moves no memory access across it. */
#ifndef CYCLECAST_REGION_H
#define CYCLECAST_REGION_H

#if defined(__x86_64__) && defined(__GNUC__)
/* The bytes are `nop dword ptr [rax + d]`, where d spells "cyc" and then the kind of marker. */
#define CYCLECAST_REGION_MARKER(kind, name)                               \
  __asm__ __volatile__(".byte 0x0f, 0x1f, 0x80, 0x63, 0x79, 0x63, " #kind \
                       :                                                  \
                       : "a"(&(name)[0])                                  \
                       : "memory")
#else
#define CYCLECAST_REGION_MARKER(kind, name) ((void)(name))
#endif

#define CYCLECAST_REGION_BEGIN(name) CYCLECAST_REGION_MARKER(1, name)
#define CYCLECAST_REGION_END(name) CYCLECAST_REGION_MARKER(2, name)

#endif

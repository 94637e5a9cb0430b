// Guards against misreading a listing: redundant information in it must agree, and everything that
// looks like code must have been read. A function that fails either check is marked as damaged,
// with the line and the cause, and is never costed.
#pragma once

#include "program/input/text/assembly/syntax.h"
#include "program/input/text/listings/listing.h"

namespace cyclecast::input {

/// Throws Failure if the bytes are those of another architecture.
void check_architecture(const Text& text, const std::vector<Entry>& entries);

/// Gives each entry its length, from the address of the next. Where the addresses skip, a new part
/// starts, and the entries on both sides are damaged unless the listing accounts for the gap.
void follow_addresses(const Text& text, std::span<Entry> part);

/// A row with both bytes and text is damaged if they are not the same instruction.
void check_bytes_against_text(const Text& text, std::vector<Entry>& entries);

/// A row without bytes is damaged if it jumps to what is neither an address nor a name, or
/// further than its length allows.
void check_jump_targets(const Text& text, std::vector<Entry>& entries);

/// A line that was neither read nor `skipped` damages its function if it looks like code, unless
/// the addresses prove that it is not, as they do for source lines between the rows.
void check_lines_left_out(const Text& text, std::vector<unsigned> skipped, Dialect dialect,
                          std::vector<Entry>& entries);

/// Whether the line holds an instruction of that dialect, after any columns.
bool holds_instruction(StringRef line, Dialect dialect);

}  // namespace cyclecast::input

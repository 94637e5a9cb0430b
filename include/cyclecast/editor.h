/* Editing a block and updating its cost, in C. Include it through cyclecast.h. */
#ifndef CYCLECAST_EDITOR_H
#define CYCLECAST_EDITOR_H

#include <cyclecast/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Creates an editor, which holds a copy of a block and updates its search cost after each edit.
 * It reuses its work on unchanged instructions, which saves most in mode CYCLECAST_CALL.
 *
 * Each edit returns CYCLECAST_OK, or else leaves the block unchanged. Indices count from 0.
 * @param predictor Supplies the model. It may be released before the editor.
 * @param block Instructions from cyclecast_decode, in program order.
 * @param count Number of instructions in `block`.
 * @param mode How the block is repeated. Pass CYCLECAST_LOOP for an edited loop, whose jump
 *   may no longer point at its start.
 * @return An editor to release with cyclecast_editor_free, or NULL if memory runs out. */
cyclecast_editor* cyclecast_editor_new(cyclecast_predictor* predictor,
                                       const cyclecast_instruction* block, size_t count,
                                       cyclecast_mode mode);

/** Releases an editor.
 * @param editor The editor to release, or NULL. */
void cyclecast_editor_free(cyclecast_editor* editor);

/** Replaces an instruction.
 * @param editor The editor that holds the block.
 * @param index Position of the instruction to replace.
 * @param instruction The new instruction, which is copied. */
cyclecast_status cyclecast_editor_replace(cyclecast_editor* editor, size_t index,
                                          const cyclecast_instruction* instruction);

/** Inserts an instruction.
 * @param editor The editor that holds the block.
 * @param index Position that it will have. Pass the block's length to append.
 * @param instruction The new instruction, which is copied. */
cyclecast_status cyclecast_editor_insert(cyclecast_editor* editor, size_t index,
                                         const cyclecast_instruction* instruction);

/** Removes an instruction.
 * @param editor The editor that holds the block.
 * @param index Position of the instruction to remove. */
cyclecast_status cyclecast_editor_erase(cyclecast_editor* editor, size_t index);

/** Exchanges two instructions.
 * @param editor The editor that holds the block.
 * @param first Position of one instruction.
 * @param second Position of the other. */
cyclecast_status cyclecast_editor_swap(cyclecast_editor* editor, size_t first, size_t second);

/** Undoes the last edit, or does nothing if that edit failed. There is one level of undo.
 * @param editor The editor that holds the block. */
void cyclecast_editor_undo(cyclecast_editor* editor);

/** Returns the search cost of the edited block.
 * @param editor The editor that holds the block.
 * @param limit Lets the editor stop early: if the cost is above `limit`, any value above `limit`
 *   may be returned. Pass INFINITY for the exact cost. */
cyclecast_cost cyclecast_editor_cost(cyclecast_editor* editor, float limit);

/** Returns the edited block. The array is valid until the next edit or undo.
 * @param editor The editor that holds the block.
 * @param count Receives the number of instructions. */
const cyclecast_instruction* cyclecast_editor_block(const cyclecast_editor* editor, size_t* count);

#ifdef __cplusplus
}
#endif

#endif

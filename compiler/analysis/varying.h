/* Which values differ between threads, or between the rounds of a loop. The answers are flags by
 * id. A construct's own flag says that threads may take different paths through it. */
#pragma once

#include "compiler/ir/ir.h"

/* What depends on a FOR's params, or on memory that it writes. */
bool *varying_in_loop(const Function *function, Inst *loop);
/* What depends on `value`, within a block. */
bool *varying_with(const Function *function, const Block *block, const Inst *value);
/* What may differ between the threads of a group. */
bool *varying_in_group(const Function *function);
/* The same for a subgroup, where a group's rows hold whole ones. */
bool *varying_in_subgroup(const Function *function);
/* What depends on memory, on a check or on another thread. */
bool *varying_with_data(const Function *function);
/* Whether some threads may reach the instruction while others do not. */
bool is_divergent(const bool *varying, const Inst *inst);

/* What is installed beside a command, made from its options. */
#pragma once

#include "base/usage.h"

/* Ends with NULL. */
extern const Usage *const commands[];

void write_man_page(Text *out, const Usage *usage);
void write_bash_completion(Text *out, const Usage *usage);
void write_zsh_completion(Text *out, const Usage *usage);
void write_fish_completion(Text *out, const Usage *usage);

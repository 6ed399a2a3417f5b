/* The command line of `tornado-lsp`. */
#pragma once

#include "base/usage.h"

extern const Usage lsp_usage;

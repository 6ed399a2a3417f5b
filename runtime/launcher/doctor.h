/* `tornado --doctor`: what this machine has, what it lacks, and the commands that fix that. */
#pragma once

#include "base/text.h"

typedef struct Checkup {
    Text report;
    const char *root; /* The folder that holds /etc, /sys and /dev: "" for this machine. */
    int problem_count;
} Checkup;

/* False if something is missing. */
bool doctor_run(Arena *arena);

typedef enum { CARD_NVIDIA, CARD_AMD, CARD_INTEL, CARD_VENDOR_COUNT } CardVendor;

/* Reports each GPU on the PCI bus whose vendor has none that a driver offers. */
void check_cards(Checkup *checkup, const bool has_driver[CARD_VENDOR_COUNT]);
/* The command that gets a JDK, or advice in words where it is not known. */
const char *jdk_remedy(Checkup *checkup);

/* The commands, in the order of --help. */
#include "compiler/cli/command.h"

extern const Command command_check, command_run, command_show, command_steady, command_linearize, command_sweep,
    command_fit, command_test;

const Command *const commands[] = {
    &command_check, &command_run,  &command_show, &command_steady, &command_linearize, &command_sweep,
    &command_fit,   &command_test, NULL,
};

/* The commands, in the order of --help. */
#include "compiler/cli/command.h"

extern const Command command_check, command_run, command_build, command_emit, command_show, command_steady,
    command_linearize, command_sweep, command_fit, command_plot, command_test;

const Command *const commands[] = {
    &command_check,     &command_run,   &command_build, &command_emit, &command_show, &command_steady,
    &command_linearize, &command_sweep, &command_fit,   &command_plot, &command_test, NULL,
};

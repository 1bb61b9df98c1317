#include "compiler/cli/command.h"

extern const Command command_check, command_run, command_show;

const Command *const commands[] = {
    &command_check,
    &command_run,
    &command_show,
    NULL,
};

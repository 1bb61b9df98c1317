#!/bin/sh
# manual.sh PROGRAM: writes the man page. Commands and options come from the program's own help.
set -eu
program=$1
escape() { sed 's/\\/\\e/g; s/-/\\-/g'; }

printf '.TH SIMCC 1 "" "%s"\n' "$("$program" --version)"
cat <<'END'
.SH NAME
simcc \- compile Modelica models to C, and simulate them
.SH SYNOPSIS
.B simcc
.I COMMAND MODEL
.RI [ OPTION ...]
.SH DESCRIPTION
simcc checks the units of a model, sorts its equations into explicit state form, and runs the result at once or builds
it into a standalone executable or an FMU.
.PP
.I MODEL
is any number of paths (a .mo file, a package folder, an .xmile or .stmx file) and at most one class name.
Results go to standard output, and everything else to standard error.
.SH COMMANDS
END
for command in $("$program" --help | sed -n 's/^  simcc \([a-z]*\) .*/\1/p'); do
    "$program" "$command" --help | escape |
        sed -E '1s/^Usage: /.SS /; 2s/.*/\u&./; /^(Options:)?$/d; s/^  (\\-[^ ]*( [^ ]+)?) +(.*)/.TP\n.B \1\n\3/'
done
cat <<'END'
.SH ENVIRONMENT
.TP
.B MODELICAPATH
Folders with libraries, separated by colons. They are searched after those of \-L, and before
~/.openmodelica/libraries and simcc's own library.
.TP
.B CC
The C compiler, in place of cc.
.TP
.B XDG_CACHE_HOME
Where compiled external C code is kept. Deleting it changes no result.
.TP
.B NO_COLOR
Turns colour off.
.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
The model is wrong, or past a stated limit.
.TP
.B 2
The command is wrong, or a file cannot be read, understood or written.
.TP
.B 3
The computation failed.
.TP
.B 4
The model is legal Modelica that simcc does not support yet.
.TP
.B 70
A bug in simcc.
.SH EXAMPLES
.EX
simcc run Tank.mo \-p 'A=300 cm2' \-\-stop 2min \-o tank.csv \-o tank.html
simcc build Tank.mo \-o tank
.EE
.SH SEE ALSO
The manual and the example models, in share/doc/simcc under the prefix of the installation.
END

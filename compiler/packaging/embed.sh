#!/bin/sh
# embed.sh VERSION NAME=FILE...: writes the assembly text that defines what compiler/base/embedded.h declares.
set -eu
version=$1
shift
printf '.section .note.GNU-stack,"",%%progbits\n'
printf '.section .rodata\n.globl simcc_version\nsimcc_version: .asciz "%s"\n' "$version"
printf '.section .data.rel.ro,"aw"\n.balign 8\n.globl embedded_files\nembedded_files:\n'
for pair in "$@"; do
    printf '.quad 1f, 2f, 3f - 2f\n'
    printf '.pushsection .rodata\n1: .asciz "%s"\n.popsection\n' "${pair%%=*}"
    printf '.pushsection .rodata.embedded,"a"\n2: .incbin "%s"\n3: .byte 0\n.popsection\n' "${pair#*=}"
done
printf '.quad 0, 0, 0\n'

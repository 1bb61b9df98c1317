model Library "The C interface and its examples, on models/embedding/ControlledTank.mo"
end Library;
// shell: simcc emit "$ROOT/models/embedding/ControlledTank.mo" -p Rh=10 -o tank && make -s -C tank CFLAGS=-O0 libmodel.a libmodel.so >&2 && python3 "$ROOT/models/embedding/fill.py" tank/libmodel.so
// always: h = 4 - 3*exp(-time/20)
// shell: cc -Itank "$ROOT/models/embedding/control.c" tank/libmodel.a -lm -o control && ./control
// final: h = 1.5
// final: inflow = 0.15
// shell: cc -Itank "$HERE/data/allocations.c" tank/libmodel.a -lm -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc -o count && ./count
// final: before >= 1
// final: during = 0
// final: failures = 0
// final: first = 0.5*0.95^3 within 1e-14
// final: second = 0.5*0.95^3 + 0.5*0.95 + 1 within 1e-14
// expect: cannot set A: only inputs can be set after initialization
// shell: simcc emit "$HERE/Unset.mo" -o tank && make -s -C tank CFLAGS=-O0 libmodel.a >&2 && cc -Itank "$HERE/data/unset.c" tank/libmodel.a -lm -o unset && ./unset
// expect: the parameter 'k' has no value; give it one with simcc_set

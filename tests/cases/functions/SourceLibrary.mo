model SourceLibrary "A library that comes as C source is compiled, cached, and compiled again when it changes"
  extends Lib.Use;
end SourceLibrary;
// shell: cp -r "$HERE/data/Lib" . && for i in 1 2 3; do simcc run "$CASE" Lib SourceLibrary > $i.csv & done; wait; cmp 1.csv 2.csv && cmp 1.csv 3.csv && cat 1.csv
// always: y = 3*time
// shell: for file in $(find "$XDG_CACHE_HOME/simcc" -type f); do truncate -s 100 $file; done; simcc run "$CASE" Lib SourceLibrary
// always: y = 3*time
// shell: CC=/nonexistent simcc run "$CASE" Lib SourceLibrary
// always: y = 3*time
// shell: CC=false simcc run "$CASE" Lib SourceLibrary
// always: y = 3*time
// shell: touch file && XDG_CACHE_HOME=$PWD/file simcc run "$CASE" Lib SourceLibrary
// always: y = 3*time
// shell: sed -i 's/x + y/x + y + 1/' Lib/Resources/Source/deep/add.c && simcc run "$CASE" Lib SourceLibrary
// always: y = 3*time + 2
// shell: simcc build "$CASE" Lib SourceLibrary -o program && simcc emit "$CASE" Lib SourceLibrary -o sources && rm -r Lib "$XDG_CACHE_HOME/simcc" && ./program
// always: y = 3*time + 2
// shell: make -s -j2 -C sources CFLAGS=-O0 >&2 && sources/model
// always: y = 3*time + 2

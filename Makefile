# Everything generated goes under build/, one folder per variant. A new source file needs no edit here.

VERSION := 1.1.0
VARIANT ?= release
BUILD   := build/$(VARIANT)
CFLAGS  ?= -O2 -g
PREFIX  ?= /usr/local

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

INSTRUMENT_sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
INSTRUMENT_threads  := -fsanitize=thread
INSTRUMENT_coverage := --coverage
INSTRUMENT_fuzz     := -fsanitize=fuzzer-no-link $(INSTRUMENT_sanitize)
INSTRUMENT          := $(INSTRUMENT_$(VARIANT))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wvla -Wformat=2 -Werror
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -I. -I$(BUILD) -isystem /usr/include/suitesparse \
            -isystem /usr/include/cminpack-1
SECTIONS := -ffunction-sections -fdata-sections
COMPILE   = $(CC) $(LANGUAGE) $(WARNINGS) $(SECTIONS) $(CPPFLAGS) $(CFLAGS) -MMD -MP

# Each shared library would add to the start-up time of every run. LAPACK and cminpack are loaded when needed.
RUNTIME_LIBRARIES  := sundials_cvode klu btf cxsparse suitesparseconfig csv
COMPILER_LIBRARIES := tcc expat minizip z yajl_s
LIBRARIES := -Wl,--gc-sections -Wl,-Bstatic $(addprefix -l,$(COMPILER_LIBRARIES) $(RUNTIME_LIBRARIES)) -Wl,-Bdynamic \
             -lm -ldl -pthread
# Generated code finds the runtime by name.
EXPORTS   := '-Wl,--export-dynamic-symbol=sim_*' '-Wl,--export-dynamic-symbol=Modelica*'
LINK       = $(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS) $(EXPORTS)

PACKAGES := gcc libc6-dev flex bison libtcc-dev libcunit1-dev libsundials-dev libsuitesparse-dev liblapack3 \
            libcminpack-dev libexpat1-dev libminizip-dev zlib1g-dev libyajl-dev libcsv-dev libopenmpi-dev openmpi-bin \
            python3 tcc
LINT_PACKAGES := clang clang-format clang-tidy libclang-rt-dev

files_under = $(sort $(shell find $(1) -type f $(2) 2>/dev/null))

MAIN             := compiler/cli/main.c
COMPILER_SOURCES := $(filter-out $(MAIN) compiler/packaging/%,$(call files_under,compiler,-name '*.c'))
RUNTIME_SOURCES  := $(call files_under,runtime,-name '*.c')
ALL_CODE         := $(call files_under,compiler runtime tests models,-name '*.[ch]')
PARSERS          := $(patsubst %.y,$(BUILD)/%.c,$(wildcard grammar/*.y))
SCANNERS         := $(patsubst %.l,$(BUILD)/%.c,$(wildcard grammar/*.l))
RUNTIME_TABLES   := runtime/io/powers_of_ten.inc $(addsuffix .inc,$(wildcard runtime/*/assets/*))
GENERATED        := $(PARSERS:.c=.h) $(addprefix $(BUILD)/,$(RUNTIME_TABLES))

objects_of = $(1:%.c=$(BUILD)/%.o)
OBJECTS := $(call objects_of,$(COMPILER_SOURCES)) $(PARSERS:.c=.o) $(SCANNERS:.c=.o) $(BUILD)/embedded.o
SIMCC   := $(call objects_of,$(filter-out runtime/program/main.c runtime/fmi/%,$(RUNTIME_SOURCES))) $(BUILD)/libsimcc.a
PROGRAM := $(if $(filter release,$(VARIANT)),build,$(BUILD))/simcc

.PHONY: all setup setup-lint demo test sanitize sanitize-threads coverage lint format bench fuzz install uninstall deb dist clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAM)

# ---- The program ----

$(PROGRAM): $(call objects_of,$(MAIN)) $(SIMCC)
	$(LINK) $^ $(LIBRARIES) -o $@.new && mv $@.new $@

$(BUILD)/libsimcc.a: $(OBJECTS) $(BUILD)/files.list
	@rm -f $@
	$(AR) qcsT $@ $(OBJECTS)

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(INSTRUMENT) -c $< -o $@

# The runtime also goes into shared libraries and FMUs.
$(BUILD)/runtime/%.o $(BUILD)/plain/%.o: SECTIONS += -fPIC -fno-semantic-interposition -ftree-vectorize

$(BUILD)/grammar/%.c $(BUILD)/grammar/%.h: grammar/%.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(@D)/$*.h -o $(@D)/$*.c $<

$(BUILD)/grammar/%.c: grammar/%.l
	@mkdir -p $(@D)
	flex -Cf -8 -o $@ $<

# The warnings left out are about the skeletons of flex and bison.
$(BUILD)/grammar/%.o: $(BUILD)/grammar/%.c | $(GENERATED)
	$(COMPILE) $(INSTRUMENT) -Wno-unused-parameter -Wno-unused-function -Wno-unused-but-set-variable -Wno-sign-compare \
	    -Wno-missing-prototypes -c $< -o $@

$(BUILD)/runtime/io/powers_of_ten.inc: compiler/packaging/powers_of_ten.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $< -o $(@:.inc=) && $(@:.inc=) > $@

# A file's bytes as the initializer of an array.
$(BUILD)/runtime/%.inc: runtime/%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

# ---- Files carried inside the program; see compiler/base/embedded.h ----

# Users link this archive with their own compiler, so it is never instrumented.
ARCHIVE_OBJECTS := $(RUNTIME_SOURCES:%.c=$(BUILD)/$(if $(INSTRUMENT),plain/)%.o)

$(BUILD)/plain/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/libsimrt.a: $(ARCHIVE_OBJECTS) $(BUILD)/files.list
	@rm -f $@
	$(AR) qcD $@ $(ARCHIVE_OBJECTS) && strip -g -D $@ && ranlib -D $@

EMBEDDED_SOURCES := $(call files_under,runtime models) $(wildcard compiler/*/assets/*)
EMBEDDED := $(foreach file,$(EMBEDDED_SOURCES),$(file)=$(file)) lib/libsimrt.a=$(BUILD)/libsimrt.a \
            $(foreach file,$(RUNTIME_TABLES),$(file)=$(BUILD)/$(file))

# What emitted sources need of the runtime's libraries.
LIBRARY_HEADERS = $(sort $(filter $(addprefix /usr/include/,csv.h cvode/% nvector/% sun% suitesparse/%), \
    $(shell grep -h '^.include <' $(RUNTIME_SOURCES) | sort -u | $(CC) $(LANGUAGE) -M -x c -)))

$(BUILD)/embedded.s: compiler/packaging/embed.sh $(BUILD)/files.list Makefile
	@sh $< $(VERSION) $(EMBEDDED) $(foreach name,$(RUNTIME_LIBRARIES), \
	    lib/lib$(name).a=$(shell $(CC) -print-file-name=lib$(name).a)) \
	    $(foreach header,$(LIBRARY_HEADERS),$(header:/usr/%=%)=$(header)) > $@

$(BUILD)/embedded.o: $(BUILD)/embedded.s $(EMBEDDED_SOURCES) $(BUILD)/libsimrt.a
	$(AS) $< -o $@

# Changes only when a file is added or removed.
$(BUILD)/files.list: FORCE
	@mkdir -p $(@D)
	@echo $(COMPILER_SOURCES) $(EMBEDDED_SOURCES) > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# ---- Tests ----

include tests/tests.mk

sanitize:
	$(MAKE) VARIANT=sanitize CFLAGS='-O1 -g' test

sanitize-threads:
	$(MAKE) VARIANT=threads CFLAGS='-O1 -g' test

# Counts start afresh. Code that runs only in built programs and FMUs is not instrumented there, and counts as missed.
COVERED := $(patsubst %.c,build/coverage/%.o,$(MAIN) $(COMPILER_SOURCES) $(RUNTIME_SOURCES))

coverage:
	rm -f $(call files_under,build/coverage,-name '*.gcda')
	$(MAKE) VARIANT=coverage CFLAGS='-O0 -g' test $(COVERED)
	@gcov -n -r $(COVERED) 2>/dev/null | awk -f tests/coverage.awk

# ---- Lint ----

TIDY_STAMPS := $(patsubst %.c,build/lint/%.tidy,$(filter %.c,$(ALL_CODE)))

lint: $(TIDY_STAMPS)
	clang-format --dry-run --Werror $(ALL_CODE)

build/lint/%.tidy: %.c .clang-tidy | $(GENERATED)
	@mkdir -p $(@D)
	@clang $(LANGUAGE) $(WARNINGS) -fsyntax-only -MMD -MP -MT $@ -MF $(@:.tidy=.d) $<
	@clang-tidy --quiet $< -- $(LANGUAGE) 2>$@.log || { cat $@.log; exit 1; }
	@mv $@.log $@

format:
	clang-format -i $(ALL_CODE)

# ---- Packages ----

SHARE = $(DESTDIR)$(PREFIX)/share

$(BUILD)/simcc.1: compiler/packaging/manual.sh $(PROGRAM)
	sh $< $(PROGRAM) > $@

install: $(PROGRAM) $(BUILD)/simcc.1
	install -D -s $(PROGRAM) '$(DESTDIR)$(PREFIX)/bin/simcc'
	install -D -m 644 $(BUILD)/simcc.1 '$(SHARE)/man/man1/simcc.1'
	install -D -m 644 compiler/packaging/completion.bash '$(SHARE)/bash-completion/completions/simcc'
	install -D -m 644 -t '$(SHARE)/doc/simcc' README.md
	install -D -m 644 -t '$(SHARE)/doc/simcc/docs' $(wildcard docs/*.md)
	install -D -m 644 -t '$(SHARE)/doc/simcc/examples' $(wildcard models/examples/*.*)
	install -D -m 644 -t '$(SHARE)/doc/simcc/examples/stockflow' $(wildcard models/examples/stockflow/*)

uninstall:
	rm -rf '$(DESTDIR)$(PREFIX)/bin/simcc' '$(SHARE)/man/man1/simcc.1' '$(SHARE)/bash-completion/completions/simcc' \
	    '$(SHARE)/doc/simcc'

deb: $(PROGRAM) $(BUILD)/simcc.1
	rm -rf build/deb
	$(MAKE) install DESTDIR=build/deb PREFIX=/usr
	gzip -9n build/deb/usr/share/man/man1/simcc.1
	install -d build/deb/DEBIAN
	sed "s/@VERSION@/$(VERSION)/; s/@ARCHITECTURE@/$$(dpkg --print-architecture)/; \
	    s/@LIBC@/$$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)/" compiler/packaging/control > build/deb/DEBIAN/control
	dpkg-deb --root-owner-group --build build/deb build

dist:
	@mkdir -p build
	tar -czf build/simcc-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	    --transform 's,^,simcc-$(VERSION)/,S' Makefile README.md .ci .clang-format .clang-tidy .gitignore \
	    compiler docs grammar models runtime tests

# ---- A fresh machine ----

setup:
	@sh compiler/packaging/setup.sh $(PACKAGES)

setup-lint:
	@sh compiler/packaging/setup.sh $(PACKAGES) $(LINT_PACKAGES)

# With `make setup test`, nothing may start before the packages are there.
ifneq ($(filter setup setup-lint,$(MAKECMDGOALS)),)
$(GENERATED) $(PARSERS) $(SCANNERS) $(BUILD)/files.list: | $(filter setup%,$(MAKECMDGOALS))
endif

demo: $(PROGRAM)
	$(PROGRAM) run models/examples/Tank.mo

clean:
	rm -rf build

-include $(call files_under,$(BUILD) build/lint,-name '*.d')

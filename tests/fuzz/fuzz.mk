# `make fuzz` runs each target for RUNS executions, from our own seeds; see docs/fuzzing.md.
TARGETS ?= modelica check xmile units options table
RUNS    ?= 1000000

# Only gcc defines the macro that makes arenas poison their unused space. Tracing comparisons would take a third of the
# time, and the dictionaries stand in for it.
ifeq ($(VARIANT),fuzz)
INSTRUMENT += -D__SANITIZE_ADDRESS__ -fno-sanitize-coverage=trace-cmp,stack-depth
$(BUILD)/runtime/functions/state.o: CPPFLAGS += -DMOST_WORK=100000
endif

fuzz:
	$(MAKE) VARIANT=fuzz CC=clang CFLAGS='-O1 -g' $(addprefix fuzz-,$(TARGETS))

SEEDS_modelica = $(call files_under,tests/cases models,-name '*.mo')
SEEDS_check    = $(SEEDS_modelica)
SEEDS_xmile    = $(call files_under,tests/cases models,-name '*.xmile')
LENGTH_xmile   := 2400
LENGTH_table   := 512
LENGTH_options := 128
LENGTH_units   := 64
WORDS_modelica := modelica
WORDS_check    := modelica
WORDS_xmile    := xmile

$(BUILD)/fuzzers/%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/fuzz.o $(SIMCC)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -Wl,--wrap=mmap $^ $(LIBRARIES) -o $@

$(BUILD)/fuzzers/check $(BUILD)/fuzzers/xmile: $(call objects_of,tests/fuzz/words.c tests/support/random.c)

# The stack is as large as the one that simcc gives itself. A small quarantine saves page faults, and the entropic
# schedule would take half the time.
fuzz-%: $(BUILD)/fuzzers/%
	@mkdir -p $(BUILD)/corpus/$* $(BUILD)/findings/$*
	@cp --backup=numbered -u $(or $(SEEDS_$*),tests/fuzz/seeds/$*/*) $(BUILD)/corpus/$*
	cd $(BUILD)/findings/$* && ulimit -s 122880 && env -u MODELICAPATH HOME=$$PWD XDG_CACHE_HOME=$$PWD \
	    ASAN_OPTIONS=quarantine_size_mb=8:malloc_context_size=2 \
	    $(abspath $<) -runs=$(RUNS) -max_len=$(or $(LENGTH_$*),1200) -entropic=0 -timeout=60 -rss_limit_mb=8192 -close_fd_mask=3 \
	    $(if $(WORDS_$*),-dict=$(CURDIR)/tests/fuzz/seeds/$(WORDS_$*).dict) $(FUZZ_OPTIONS) $(abspath $(BUILD)/corpus/$*)


CFLAGS ?= -O2 -ftree-vectorize
MAKEFLAGS += -j$(shell nproc)
COMPILE = $(CC) -D_GNU_SOURCE -fPIC -ffunction-sections -fdata-sections $(CPPFLAGS) $(CFLAGS)

RUNTIME_OBJECTS := $(RUNTIME:.c=.o)
MODEL_OBJECTS := model.o image.o $(EXTERNAL_OBJECTS)
LINKED = $(EXTERNAL_LIBRARIES) libsimrt.a $(ARCHIVES) $(LDLIBS) -lm
COMMA := ,
# Drops the code that is never called. TinyCC's linker cannot.
PRUNE := $(if $(findstring tcc,$(CC)),,-Wl$(COMMA)--gc-sections)

model: $(MODEL_OBJECTS) runtime/program/main.o libsimrt.a
	$(CC) $(CFLAGS) $(LDFLAGS) $(PRUNE) $(MODEL_OBJECTS) runtime/program/main.o $(LINKED) -o $@

# One object with all that the interface needs. Its other names are local, so they cannot clash with the host's.
libmodel.o: $(MODEL_OBJECTS) defaults.o libsimrt.a
	$(LD) -r -u simcc_create $(MODEL_OBJECTS) defaults.o --start-group $(filter %.a,$(LINKED)) --end-group -o $@
	objcopy --wildcard --keep-global-symbol='simcc_*' $@

libmodel.a: libmodel.o
	rm -f $@
	$(AR) qcs $@ $<

libmodel.so: libmodel.o
	$(CC) -shared $(LDFLAGS) $(PRUNE) $< $(filter-out %.a,$(LINKED)) -o $@

defaults.o: defaults.c
	$(COMPILE) -c $< -o $@

model.o: model.c
	$(COMPILE) $(EXACT) -c $< -o $@

image.o: image.s model.dat
	$(AS) $< -o $@

libsimrt.a: $(RUNTIME_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

runtime/%.o: runtime/%.c
	@echo $(CC) $<
	@$(COMPILE) -std=c11 -ffp-contract=off -I. -isystem include -isystem include/suitesparse -c $< -o $@

$(RUNTIME_OBJECTS) runtime/program/main.o: $(wildcard runtime/*.h runtime/*/*.h)

# As new as the newest file of external code, whose names make could not always spell.
external.stamp: FORCE
	@test -e $@ && test -z "$$(find . -path './external/*' -newer $@)" || touch $@

.PHONY: clean FORCE
clean:
	rm -f model libsimrt.a libmodel.a libmodel.so libmodel.o defaults.o external.stamp $(MODEL_OBJECTS) runtime/*/*.o

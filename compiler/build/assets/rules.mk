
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

.PHONY: clean
clean:
	rm -f model libsimrt.a libmodel.a libmodel.so $(MODEL_OBJECTS) runtime/*/*.o

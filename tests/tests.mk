# The test programs; see docs/testing.md. T selects: `make unit T=sort`, `make cases T=tests/cases/events`.
TEST_SUPPORT   := $(call objects_of,$(wildcard tests/support/*.c))
UNIT_OBJECTS   := $(call objects_of,$(sort tests/unit/main.c $(wildcard $(patsubst %,tests/unit/%*.c,$(or $(T),*)))))
RUNNER_OBJECTS := $(call objects_of,$(wildcard tests/runner/*.c) compiler/base/arena.c compiler/base/text.c)
UNIT_PROGRAM   := $(BUILD)/run-unit$(subst $() ,-,$(notdir $(T)))
CASE_PROGRAM   := $(BUILD)/run-cases
ALL_CASES      := tests/cases models

.PHONY: unit cases

test: $(PROGRAM) $(UNIT_PROGRAM) $(CASE_PROGRAM)
	export SIMCC=$(PROGRAM); $(UNIT_PROGRAM); unit=$$?; $(CASE_PROGRAM) $(ALL_CASES) && exit $$unit

unit: $(PROGRAM) $(UNIT_PROGRAM)
	SIMCC=$(PROGRAM) $(UNIT_PROGRAM)

cases: $(PROGRAM) $(CASE_PROGRAM)
	SIMCC=$(PROGRAM) $(CASE_PROGRAM) $(or $(T),$(ALL_CASES))

$(UNIT_PROGRAM): $(UNIT_OBJECTS) $(TEST_SUPPORT) $(SIMCC)
	$(LINK) $^ -lcunit $(LIBRARIES) -o $@

$(CASE_PROGRAM): $(RUNNER_OBJECTS) $(TEST_SUPPORT)
	$(LINK) $^ $(LIBRARIES) -o $@

include $(wildcard tests/*/*.mk)

BUILD    ?= build/release
CFLAGS   ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wvla -Wformat=2 -Werror
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -I. -I$(BUILD) -isystem /usr/include/suitesparse
SOURCES  := $(sort $(wildcard compiler/*/*.c compiler/*/*/*.c runtime/*.c runtime/*/*.c))
OBJECTS  := $(SOURCES:%.c=$(BUILD)/%.o)

all: $(OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)

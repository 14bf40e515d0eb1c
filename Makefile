MAKEFLAGS += --no-builtin-rules
BUILD ?= build
CFLAGS ?= -O2 -g

# After the user's flags, so that none of those can change a bit of the results.
EXACT_FLAGS := -std=c17 -ffp-contract=off -fno-tree-vectorize -fno-math-errno
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
PREPROCESS = $(CPPFLAGS) -D_XOPEN_SOURCE=700 -Isrc
COMPILE = $(CC) $(PREPROCESS) $(CFLAGS) $(EXACT_FLAGS) -pthread -MMD -MP
LIBRARIES := -lcjson -lxxhash -lz -lm -pthread

# Every file in kernels/ is compiled once for each instruction set of the target.
TARGET := $(shell $(CC) $(CFLAGS) -dumpmachine)
SIMD_SETS := scalar $(if $(filter x86_64%,$(TARGET)),sse2 avx2) \
             $(if $(filter aarch64% arm64%,$(TARGET)),neon)
SIMD_FLAGS_scalar := -DSIMD_SCALAR
SIMD_FLAGS_sse2 := -DSIMD_SSE2
SIMD_FLAGS_avx2 := -DSIMD_AVX2 -mavx2
SIMD_FLAGS_neon := -DSIMD_NEON

KERNEL_SOURCES := $(sort $(shell find src -path 'src/engine/kernels/*.c'))
SOURCES := $(filter-out $(KERNEL_SOURCES),$(sort $(shell find src -name '*.c')))
TEST_SOURCES := $(sort $(shell find tests -name '*.c' -not -path 'tests/fuzz/*'))

KERNEL_OBJECTS := $(foreach set,$(SIMD_SETS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(set).o))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(KERNEL_OBJECTS) $(BUILD)/embedded_files.o
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)
MAIN_OBJECT := $(BUILD)/src/cli/main.o

.PHONY: all test clean
all: $(BUILD)/phys2dsim

$(BUILD)/phys2dsim: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/run-tests: $(TEST_OBJECTS) $(filter-out $(MAIN_OBJECT),$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs check) $(LIBRARIES) -o $@

test: $(BUILD)/phys2dsim $(BUILD)/run-tests
	PHYS2DSIM=$(abspath $(BUILD)/phys2dsim) $(BUILD)/run-tests

$(BUILD)/src/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c $< -o $@

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(COMPILE) -Itests -Wall -c $< -o $@

define kernel_rule
$(BUILD)/src/%.$(1).o: src/%.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(WARNINGS) $$(SIMD_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach set,$(SIMD_SETS),$(eval $(call kernel_rule,$(set))))

EMBEDDED_FILES := $(sort $(wildcard scenarios/*.json) \
                  $(shell find src -name '*.html' -o -name '*.css' -o -name '*.js'))

# The folders are listed so that a removed file is noticed too.
$(BUILD)/embedded_files.o: tools/embed src/base/embedded.h $(EMBEDDED_FILES) $(dir $(EMBEDDED_FILES))
	@mkdir -p $(@D)
	tools/embed $(EMBEDDED_FILES) >$(@:.o=.c)
	$(COMPILE) -c $(@:.o=.c) -o $@

include tools/make/lint.mk

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)

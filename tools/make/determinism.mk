# `make determinism` builds the program in many ways, and tools/determinism/compare runs them all.

VARIANTS := $(BUILD)/determinism
ARM64_ROOT ?= $(VARIANTS)/arm64-libraries
ARM64_LIBRARIES = $(abspath $(ARM64_ROOT))/usr/lib/aarch64-linux-gnu

VARIANT_gcc-O0 = all CC=gcc CFLAGS=-O0
VARIANT_gcc-O3-native = all CC=gcc CFLAGS='-O3 -march=native'
VARIANT_clang-O0 = all CC=clang CFLAGS=-O0
VARIANT_clang-O3-native = all CC=clang CFLAGS='-O3 -march=native'
VARIANT_aarch64 = all CC=aarch64-linux-gnu-gcc CFLAGS='-O2 -march=armv8.3-a' \
    CPPFLAGS='-idirafter $(ARM64_ROOT)/usr/include -idirafter /usr/include' \
    LDFLAGS='-L$(ARM64_LIBRARIES) -Wl,-rpath,$(ARM64_LIBRARIES)'
VARIANT_wasm32 = $(VARIANTS)/wasm32/replay CC='clang --target=wasm32-wasi --sysroot=/usr' \
    CFLAGS=-O2 CPPFLAGS='-idirafter /usr/include' LDFLAGS=-Wl,-z,stack-size=1048576 THREAD_FLAGS=

.PHONY: determinism determinism-tools
determinism: $(PROGRAM) $(BUILD)/freeze \
    $(addprefix variant/,aarch64 gcc-O3-native clang-O3-native gcc-O0 clang-O0 wasm32)
	tools/determinism/compare $(BUILD) $(VARIANTS)

determinism-tools:
	@tools/packages require build determinism node

variant/%: determinism-tools
	@echo 'build $(VARIANTS)/$*'
	@$(MAKE) BUILD=$(VARIANTS)/$* $(VARIANT_$*) >/dev/null

variant/aarch64: | $(ARM64_ROOT)
$(ARM64_ROOT):
	tools/determinism/fetch-arm64 $@

# wasm32 has no cJSON: there `replay` steps a scene that `freeze` has loaded here.
FROZEN_SCENE := $(BUILD)/tools/determinism/frozen_scene.o

$(BUILD)/freeze: $(BUILD)/tools/determinism/freeze.o $(FROZEN_SCENE) $(SHARED_OBJECTS)
	$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/replay: $(BUILD)/tools/determinism/replay.o $(FROZEN_SCENE) $(ENGINE_OBJECTS)
	$(LINK) $^ -lm -o $@

# `make lint` checks everything; `make lint FILES="src/a.c src/a.h"` checks a few files.

FILES ?= $(sort $(shell find $(wildcard src tests tools examples .ci) -name node_modules -prune -o -type f -print))
LINT_C = $(filter %.c %.h,$(FILES))
LINT_SHELL = $(shell grep -lsE '^.!.*[/ ](ba)?sh$$' $(filter-out %.c %.h,$(FILES)) /dev/null)
LINT_FLAGS = $(PREPROCESS) -Itests -Isrc/engine -std=c17 \
             $(if $(filter $(KERNEL_SOURCES),$*),$(SIMD_FLAGS_$(lastword $(SIMD_SETS))))

.PHONY: lint lint-format lint-shell format
lint: lint-format lint-shell $(addprefix lint/,$(filter %.c,$(FILES)))

lint-format:
	$(if $(LINT_C),@clang-format --dry-run --Werror $(LINT_C))

lint-shell:
	$(if $(LINT_SHELL),@shellcheck -x $(LINT_SHELL))

lint/%: %
	@echo "lint $<"
	@$(CC) $(LINT_FLAGS) $(if $(filter tests/%,$<),-Wall,$(WARNINGS)) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics $(if $(filter src/%,$<),$(WARNINGS) -Werror)

format:
	clang-format -i $(LINT_C)

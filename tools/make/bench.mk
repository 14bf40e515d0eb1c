# `make bench`: tools/bench/run times one driver an engine. BOX2D_PREFIX adds Box2D v3.

BENCH_ENGINES := phys2d chipmunk $(if $(BOX2D_PREFIX),box2d)
BENCH_LIBRARIES_chipmunk := -lchipmunk
BENCH_LIBRARIES_box2d := $(foreach folder,lib lib64,-L$(BOX2D_PREFIX)/$(folder) \
                             -Wl,-rpath,$(abspath $(BOX2D_PREFIX)/$(folder))) -lbox2d
BOX2D_INCLUDE := $(if $(BOX2D_PREFIX),-isystem $(BOX2D_PREFIX)/include)

.PHONY: bench bench-drivers bench-tools FORCE

bench: $(PROGRAM) bench-drivers
	@tools/bench/run $(BUILD) '$(BENCH_ENGINES)'

bench-drivers: $(BENCH_ENGINES:%=$(BUILD)/bench-%)

bench-tools:
	@tools/packages require build bench

BENCH_OBJECTS := $(addprefix $(BUILD)/tools/bench/,$(BENCH_ENGINES:=.o) stopwatch.o)
$(BENCH_OBJECTS): | bench-tools

# Always rebuilt, since BOX2D_PREFIX may name another Box2D than last time.
$(BUILD)/tools/bench/box2d.o: tools/bench/box2d.c FORCE
	$(COMPILE) $(BOX2D_INCLUDE) $(WARNINGS) -c $< -o $@

$(BUILD)/bench-%: $(BUILD)/tools/bench/%.o $(BUILD)/tools/bench/stopwatch.o $(SHARED_OBJECTS)
	$(LINK) $^ $(BENCH_LIBRARIES_$*) $(LIBRARIES) -o $@

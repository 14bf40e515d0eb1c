/* The ranges that numbers in a scenario must lie in. */
#include "base/number.h"
#include "scenario/format/table.h"

#define HUGE_VALUE 1e18

const Bounds coordinate_bounds = {.low = -PHYS2D_MAX_COORDINATE, .high = PHYS2D_MAX_COORDINATE};
const Bounds dt_bounds = {.low = 1e-9, .high = 1e6};
const Bounds any_bounds = {.low = -HUGE_VALUE, .high = HUGE_VALUE};
const Bounds amount_bounds = {.low = 0, .high = HUGE_VALUE};
const Bounds positive_bounds = {.low = 0, .high = HUGE_VALUE, .above_low = true};
const Bounds distance_bounds = {.low = 0, .high = PHYS2D_MAX_COORDINATE};
const Bounds size_bounds = {.low = 0, .high = PHYS2D_MAX_COORDINATE, .above_low = true};
const Bounds velocity_bounds = {.low = -PHYS2D_MAX_SPEED, .high = PHYS2D_MAX_SPEED};
const Bounds speed_bounds = {.low = 0, .high = PHYS2D_MAX_SPEED};
const Bounds fraction_bounds = {.low = 0, .high = 1};
const Bounds below_one_bounds = {.low = 0, .high = 1, .below_high = true};
const Bounds bits_bounds = {.low = INT32_MIN, .high = UINT32_MAX};
const Bounds integer_bounds = {.low = INT32_MIN, .high = INT32_MAX};
const Bounds counting_bounds = {.low = 1, .high = INT32_MAX};
const Bounds copies_bounds = {.low = 0, .high = PHYS2D_MAX_BODIES};
const Bounds iterations_bounds = {.low = 1, .high = PHYS2D_MAX_ITERATIONS};
const Bounds decimals_bounds = {.low = 0, .high = NUMBER_MAX_DECIMALS};

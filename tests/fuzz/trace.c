/* libFuzzer on the trace readers and diff. */
#include "fuzz/trace_exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    exercise_trace((const char *)bytes, length);
    return 0;
}

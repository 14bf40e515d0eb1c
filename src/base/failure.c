#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(Failure *failure, const char *format, ...) {
    size_t used = strlen(failure->text);
    failure->count++;
    if (used > 0) {
        if (used + 2 >= sizeof failure->text) return false;
        failure->text[used++] = '\n';
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure->text + used, sizeof failure->text - used, format, arguments);
    va_end(arguments);
    return false;
}

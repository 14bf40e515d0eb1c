/* A sweep's runs, or their summary by setting, for people or for programs. */
#ifndef SWEEP_REPORT_H
#define SWEEP_REPORT_H

#include "sweep/settings.h"

typedef enum { REPORT_TABLE, REPORT_CSV, REPORT_JSON } ReportFormat;

typedef struct {
    ReportFormat format;
    bool summary; /* a row a setting, not a row a run */
    bool whole;   /* every run is there, so the cheapest setting is known */
    bool colour;
    size_t width; /* of the terminal; 0 for no bound */
} ReportStyle;

void report_write(const Settings *settings, ReportStyle style, Text *text);

#endif

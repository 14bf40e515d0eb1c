/* Measures as a table for people, and as JSON. */
#ifndef ANALYSIS_MEASURE_REPORT_H
#define ANALYSIS_MEASURE_REPORT_H

#include "analysis/measures.h"
#include "base/json_writer.h"

/* "box_3", "ball and wall" or "joint hip"; nothing for a measure with no worst body. */
void measure_describe_place(const Scenario *scenario, const Measure *measure, Text *text);

/* A row a measure, with its worst body and frame, and its limit judged. */
void measures_report(const Scenario *scenario, const Measures *measures, bool colour, Text *text);
/* Both runs side by side, with what changed picked out. */
void measures_report_change(const Measures *before, const Measures *after, bool colour, Text *text);

/* Each adds members to the open object: a plain number or null for each measure; and `worst`,
 * `reasons` and `notes`. */
void measures_json_values(const Measures *measures, JsonWriter *json);
void measures_json_details(const Scenario *scenario, const Measures *measures, JsonWriter *json);

#endif

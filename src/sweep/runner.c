#include "sweep/runner.h"

#include "base/jobs.h"
#include "base/progress.h"
#include "sweep/results_file.h"
#include "sweep/trial.h"

#include <stdlib.h>

typedef struct {
    size_t run;
    TrialEnd end;
    Row row;
    Text reason;
    size_t place; /* among the results' rows, once `recorded` */
    bool recorded;
} Task;

typedef struct {
    const Plan *plan;
    Results *results;
    RowSinks sinks;
    const atomic_int *stop;
    Failure *failure;
    bool failed;
    Task *tasks;
    size_t task_count, finished, streamed;
    Progress progress;
} Runner;

static void list_tasks(Runner *runner) {
    const Results *results = runner->results;
    for (size_t i = 0, done = 0; i < plan_run_count(runner->plan); i++) {
        size_t run = plan_run_at(runner->plan, i);
        if (done < results->rows.count && results->rows.items[done].run == run)
            done++;
        else
            runner->tasks[runner->task_count++].run = run;
    }
}

static void run_task(void *context, size_t index) {
    Runner *runner = context;
    Task *task = &runner->tasks[index];
    task->end = trial_run(runner->plan, task->run, runner->stop, &task->row, &task->reason);
}

/* Streams rows up to the first that is not there yet; or, `past_gaps`, all that are. */
static void stream_rows(Runner *runner, bool past_gaps) {
    if (!runner->sinks.stream) return;
    Text text = {0};
    for (; runner->streamed < runner->task_count; runner->streamed++) {
        const Task *task = &runner->tasks[runner->streamed];
        if (task->recorded)
            results_csv_row(runner->results, &runner->results->rows.items[task->place], &text);
        else if (!past_gaps)
            break;
    }
    output_text(runner->sinks.stream, &text);
    output_flush(runner->sinks.stream);
    text_free(&text);
}

static bool record_task(Runner *runner, Task *task) {
    Results *results = runner->results;
    const char *values[SWEEP_MAX_AXES];
    grid_values(&runner->plan->grid, task->run, values);
    if (task->end == TRIAL_OUT_OF_MEMORY || !results_add(results, task->row, values))
        return fail(runner->failure, "out of memory in run %zu; fewer --jobs need less", task->run);
    task->place = results->rows.count - 1;
    task->recorded = true;
    return !runner->sinks.journal ||
           journal_append(runner->sinks.journal, results, &results->rows.items[task->place],
                          runner->failure);
}

static bool finish_task(void *context, size_t index) {
    Runner *runner = context;
    Task *task = &runner->tasks[index];
    if (task->end != TRIAL_STOPPED && !runner->failed) runner->failed = !record_task(runner, task);
    text_free(&task->reason);
    stream_rows(runner, false);
    progress_update(&runner->progress, (int64_t)++runner->finished);
    return !runner->failed && !*runner->stop &&
           !(runner->sinks.stream && output_failed(runner->sinks.stream));
}

bool runner_complete(const Plan *plan, Results *results, RowSinks sinks, const atomic_int *stop,
                     Failure *failure) {
    Runner runner = {
        .plan = plan, .results = results, .sinks = sinks, .stop = stop, .failure = failure};
    runner.tasks = calloc(plan_run_count(plan) + 1, sizeof *runner.tasks);
    if (!runner.tasks) return fail_out_of_memory(failure);
    list_tasks(&runner);
    if (sinks.stream) {
        Text header = {0};
        results_csv_header(results, &header);
        output_text(sinks.stream, &header);
        text_free(&header);
    }

    runner.progress = progress_start("runs", (int64_t)runner.task_count);
    (void)jobs_run(&(Jobs){.count = runner.task_count,
                           .threads = plan->jobs,
                           .context = &runner,
                           .work = run_task,
                           .finished = finish_task});
    progress_clear(&runner.progress);
    stream_rows(&runner, true);
    free(runner.tasks);
    results_sort(results);
    return !runner.failed;
}

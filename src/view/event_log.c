#include "view/event_log.h"

enum { MAX_HITS = 8000, MAX_OTHERS = 20000 };

/* Raises the bar to the mean impulse. Even of equal hits, that leaves room for more. */
static void drop_soft_hits(EventLog *log) {
    double sum = 0;
    for (size_t i = 0; i < log->hits.count; i++) sum += log->hits.items[i].event.impulse;
    log->least_impulse = sum / (double)log->hits.count;
    size_t kept = 0;
    for (size_t i = 0; i < log->hits.count && kept < MAX_HITS * 3 / 4; i++)
        if (log->hits.items[i].event.impulse >= log->least_impulse)
            log->hits.items[kept++] = log->hits.items[i];
    log->dropped += log->hits.count - kept;
    log->hits.count = kept;
}

static bool add_event(EventLog *log, LoggedEvent logged) {
    switch (logged.event.type) {
    case PHYS2D_CONTACT_BEGIN:
        if (log->hits.count == MAX_HITS) drop_soft_hits(log);
        if (logged.event.impulse >= log->least_impulse) return array_push(&log->hits, logged);
        break;
    case PHYS2D_TRIGGER_ENTER:
    case PHYS2D_TRIGGER_EXIT:
    case PHYS2D_JOINT_BREAK:
        if (log->others.count < MAX_OTHERS) return array_push(&log->others, logged);
        break;
    default: return true;
    }
    log->dropped++;
    return true;
}

bool event_log_add(EventLog *log, const phys2d_world *world) {
    size_t count = 0;
    const phys2d_event *events = phys2d_events(world, &count);
    for (size_t i = 0; i < count; i++)
        if (!add_event(log, (LoggedEvent){phys2d_frame(world), events[i]})) return false;
    return true;
}

void event_log_free(EventLog *log) {
    array_free(&log->hits);
    array_free(&log->others);
}
